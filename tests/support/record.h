/* SPDX-License-Identifier: MIT */
/* Shorthand for scenarios that record and query. A query that fails here fails the scenario. */
#ifndef TESTS_RECORD_H
#define TESTS_RECORD_H

#include "support/json_details.h"
#include "support/test.h"

#include <prof.h>

/* The first calls at a site take the slow path. This many are sure to reach the inline one too. */
enum {
	WARM = 20
};

#define REPEAT(count) for (int64_t repeats_left = (count); repeats_left > 0; repeats_left--)

/* Macros, so that a literal stays one and each use is a site of its own. */
#define PAIR(name) AROUND(name, (void)0)
#define AROUND(name, ...)         \
	do {                      \
		PROF_START(name); \
		__VA_ARGS__;      \
		PROF_STOP(name);  \
	} while (0)
#define IN_STAGE(name, ...)            \
	do {                           \
		PROF_STAGE_PUSH(name); \
		__VA_ARGS__;           \
		PROF_STAGE_POP();      \
	} while (0)

/* An event's figures over all stages, or in one. */
struct prof_perf_info info_of(const char *name);
struct prof_perf_info info_in(const char *stage, const char *name);
#define assert_calls(name, count) assert_int_equal(info_of(name).calls, count)

struct prof_perf_info stage_info(const char *stage);
struct prof_perf_info run_info(void);

/* Runs a scenario that must succeed, with PROF_OUTPUT=run.json, and loads what it wrote. */
struct profiled {
	const struct run *run;
	json_t *profile;
};
#define run_profiled(...) run_profiled_with((struct run_options){.scenario = __VA_ARGS__})
struct profiled run_profiled_with(struct run_options options);

#endif
