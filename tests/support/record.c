/* SPDX-License-Identifier: MIT */
#include "support/record.h"

static struct prof_perf_info query(prof_stage_t stage, const char *name)
{
	struct prof_perf_info info;

	assert_int_equal(prof_get_perf_info(stage, prof_event(name), &info), 0);
	return info;
}

struct prof_perf_info info_of(const char *name)
{
	return query(PROF_STAGE_ALL, name);
}

struct prof_perf_info info_in(const char *stage, const char *name)
{
	return query(prof_stage(stage), name);
}

static struct prof_perf_info query_stage(prof_stage_t stage)
{
	struct prof_perf_info info;

	assert_int_equal(prof_get_stage_info(stage, &info), 0);
	return info;
}

struct prof_perf_info stage_info(const char *stage)
{
	return query_stage(prof_stage(stage));
}

struct prof_perf_info run_info(void)
{
	return query_stage(PROF_STAGE_ALL);
}

struct profiled run_profiled_with(struct run_options options)
{
	struct profiled result;
	size_t used = 0;

	while (options.env[used])
		assert_true(++used < LENGTH(options.env));
	options.env[used] = "PROF_OUTPUT=run.json";
	remove("run.json");
	result.run = assert_success(run_with(&options));
	result.profile = load_profile("run.json");
	return result;
}
