/* SPDX-License-Identifier: MIT */
/* The figures that the model expects. */
#ifndef TESTS_MODEL_FIGURES_H
#define TESTS_MODEL_FIGURES_H

#include "model/model.h"

enum place {
	IN_EVENT = 1,
	IN_STAGE = 2,
	IN_TREE = 4,
	IN_ROWS = IN_EVENT | IN_STAGE,
	IN_ALL = IN_ROWS | IN_TREE,
};

/* X(key in JSON and member of struct prof_perf_info, places) */
/* clang-format off */
#define FIGURES(X) \
	X(calls, IN_ALL) \
	X(reentries, IN_EVENT | IN_TREE) \
	X(threads, IN_ALL) \
	X(ranks, IN_ROWS) \
	X(flops, IN_ALL) \
	X(flops_stddev, IN_EVENT) \
	X(bytes, IN_ALL) \
	X(time_s, IN_ALL) \
	X(self_s, IN_ALL) \
	X(max_thread_s, IN_ALL) \
	X(min_thread_s, IN_EVENT) \
	X(min_s, IN_EVENT) \
	X(max_s, IN_EVENT) \
	X(stddev_s, IN_EVENT) \
	X(p50_s, IN_EVENT) \
	X(p90_s, IN_EVENT) \
	X(p99_s, IN_EVENT)
/* clang-format on */

/* Times are in nanoseconds. Both ends are NaN for a figure that is undefined. */
struct range {
	double low, high;
};

struct figures {
#define FIGURE_MEMBER(key, places) struct range key;
	FIGURES(FIGURE_MEMBER)
#undef FIGURE_MEMBER
	uint64_t flags;
	struct range first_s;
	double outside_flops, outside_bytes;
};

/* Each of the first three may be ANY. */
struct selection {
	int stage, event, life;
	const char *path;     /* the names from a root of the stage's tree, or NULL for all */
	bool cuts_open_calls; /* as a report does; a query leaves them out */
};

static inline struct range exactly(double value)
{
	return (struct range){value, value};
}

struct figures expected_of_calls(struct selection selection);
struct figures expected_of_stage(int stage);

#endif
