/* SPDX-License-Identifier: MIT */
/* What the queries give, and what they refuse. */
#include "support/process.h"
#include "support/record.h"

#include <math.h>

static void work(void)
{
	REPEAT (WARM)
		AROUND("work", PROF_FLOPS(repeats_left), PROF_BYTES(8); PAIR("work"); PAIR("leaf"));
}

static bool is_zeroed(const void *memory, size_t size)
{
	const unsigned char *bytes = memory;

	return bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0;
}

ISOLATED_TEST(an_event_with_no_calls_has_no_minimum_or_quantiles)
{
	struct prof_perf_info info = info_of("unused");

	assert_int_equal(info.calls, 0);
	assert_int_equal(info.threads, 0);
	assert_int_equal(info.flags, 0);
	assert_real_equal(info.time_s, 0);
	assert_real_equal(info.flops, 0);
	assert_true(isnan(info.min_s) && isnan(info.max_s) && isnan(info.stddev_s));
	assert_true(isnan(info.p50_s) && isnan(info.p90_s) && isnan(info.p99_s));
}

ISOLATED_TEST(an_open_call_is_flagged_and_not_counted)
{
	AROUND("solve", PROF_FLOPS(1));
	PROF_START("solve");
	PROF_FLOPS(10);
	assert_calls("solve", 1);
	assert_real_equal(info_of("solve").flops, 1);
	assert_int_equal(info_of("solve").flags, PROF_INFO_OPEN);
	PROF_STOP("solve");
	assert_real_equal(info_of("solve").flops, 11);
	assert_int_equal(info_of("solve").flags, 0);
}

#define ASSERT_SAME_COUNT(key) assert_int_equal(count_of(row, #key), info.key)
#define ASSERT_SAME_REAL(key) assert_near(real_of(row, #key), info.key, 1e-9)

/* Not on the counter, which each snapshot calibrates anew. */
ISOLATED_TEST(a_query_and_the_profile_agree, "PROF_CLOCK=monotonic")
{
	struct prof_perf_info info;
	json_t *row;

	on_threads(3, work);
	info = info_of("work");
	row = event_row(profile_now(), "main", "work");
	ASSERT_SAME_COUNT(ranks);
	ASSERT_SAME_COUNT(threads);
	ASSERT_SAME_COUNT(calls);
	ASSERT_SAME_COUNT(reentries);
	ASSERT_SAME_COUNT(bytes);
	ASSERT_SAME_REAL(time_s);
	ASSERT_SAME_REAL(self_s);
	ASSERT_SAME_REAL(max_thread_s);
	ASSERT_SAME_REAL(min_thread_s);
	ASSERT_SAME_REAL(min_s);
	ASSERT_SAME_REAL(max_s);
	ASSERT_SAME_REAL(stddev_s);
	ASSERT_SAME_REAL(p50_s);
	ASSERT_SAME_REAL(p90_s);
	ASSERT_SAME_REAL(p99_s);
	ASSERT_SAME_REAL(flops);
	ASSERT_SAME_REAL(flops_stddev);
}

static int64_t counter(prof_stage_t stage, const char *name)
{
	int64_t value = -1;

	assert_int_equal(prof_get_counter(stage, prof_event("work"), name, &value), 0);
	return value;
}

ISOLATED_TEST(a_counter_is_any_count_of_an_events_row)
{
	static const char *const others[] = {"time_s", "flops", "PAPI_TOT_INS", "Calls", ""};

	work();
	IN_STAGE("other", work(), work());
	assert_int_equal(counter(PROF_STAGE_CURRENT, "calls"), WARM);
	assert_int_equal(counter(prof_stage("other"), "reentries"), 2 * WARM);
	assert_int_equal(counter(PROF_STAGE_ALL, "bytes"), 24 * WARM);
	assert_int_equal(counter(PROF_STAGE_CURRENT, "threads"), 1);
	assert_int_equal(counter(PROF_STAGE_ALL, "messages_sent"), 0);
	for (size_t i = 0; i < LENGTH(others); i++) {
		int64_t value = -1;

		assert_int_equal(
			prof_get_counter(PROF_STAGE_ALL, prof_event("work"), others[i], &value),
			-ENOENT);
		assert_int_equal(value, 0);
	}
}

ISOLATED_TEST(a_null_output_is_refused)
{
	prof_event_t event = prof_event("work");
	int64_t value;

	assert_int_equal(prof_get_flops(event, NULL), -EINVAL);
	assert_int_equal(prof_get_perf_info(PROF_STAGE_ALL, event, NULL), -EINVAL);
	assert_int_equal(prof_get_thread_info(PROF_STAGE_ALL, event, NULL), -EINVAL);
	assert_int_equal(prof_get_stage_info(PROF_STAGE_ALL, NULL), -EINVAL);
	assert_int_equal(prof_get_counter(PROF_STAGE_ALL, event, "calls", NULL), -EINVAL);
	assert_int_equal(prof_get_counter(PROF_STAGE_ALL, event, NULL, &value), -EINVAL);
	assert_int_equal(prof_walk(NULL, NULL), -EINVAL);
}

#define ASSERT_REFUSED(call, output, error)                        \
	do {                                                       \
		memset(&(output), 0xff, sizeof(output));           \
		assert_int_equal(call, error);                     \
		assert_true(is_zeroed(&(output), sizeof(output))); \
	} while (0)

static void assert_event_queries_refused(prof_stage_t stage, prof_event_t event, int error)
{
	struct prof_perf_info info;
	int64_t count;

	ASSERT_REFUSED(prof_get_perf_info(stage, event, &info), info, error);
	ASSERT_REFUSED(prof_get_thread_info(stage, event, &info), info, error);
	ASSERT_REFUSED(prof_get_counter(stage, event, "calls", &count), count, error);
}

SCENARIO(query_bad_handles)
{
	static const int32_t handles[] = {0, -3, 1000, INT32_MAX};
	struct prof_perf_info info;
	double flops;

	work();
	for (size_t i = 0; i < LENGTH(handles); i++) {
		assert_event_queries_refused(PROF_STAGE_ALL, handles[i], -EINVAL);
		assert_event_queries_refused(handles[i], prof_event("work"), -EINVAL);
		ASSERT_REFUSED(prof_get_stage_info(handles[i], &info), info, -EINVAL);
		ASSERT_REFUSED(prof_get_flops(handles[i], &flops), flops, -EINVAL);
		assert_int_equal(prof_zero_flops(handles[i]), -EINVAL);
	}
	assert_problems(profile_now(), "bad_handle:=36");
	for (size_t i = 0; i < LENGTH(handles); i++)
		assert_null(prof_event_name(handles[i]));
}

TEST(a_bad_handle_zeroes_the_output_and_is_a_problem)
{
	assert_warnings(run_profiled(query_bad_handles).run, 1);
}

ISOLATED_TEST(the_struct_may_be_smaller_or_larger_than_the_librarys)
{
	const size_t old_size = offsetof(struct prof_perf_info, time_s);
	prof_event_t event = prof_event("work");
	struct prof_perf_info infos[2];

	work();
	memset(infos, 0xff, sizeof infos);
	assert_int_equal(prof_get_perf_info_sized(PROF_STAGE_ALL, event, infos, old_size), 0);
	assert_int_equal(infos[0].calls, WARM);
	assert_true(isnan(infos[0].time_s));
	assert_int_equal(prof_get_perf_info_sized(PROF_STAGE_ALL, event, infos, sizeof infos), 0);
	assert_int_equal(infos[0].bytes, 8 * WARM);
	assert_true(is_zeroed(&infos[1], sizeof infos[1]));
}

static int list_row(const char *stage, const char *name, const struct prof_perf_info *info,
		    void *arg)
{
	const char **list = arg;

	*list = format("%s[%s %s %d]", *list, stage, name, (int)info->calls);
	/* No lock is held, and the walk is over a snapshot. */
	PAIR(format("made by %s", name));
	assert_true(info_in(stage, name).calls >= info->calls);
	return 0;
}

ISOLATED_TEST(a_walk_visits_each_row_once_and_may_call_prof)
{
	const char *list = "";

	prof_event("unused");
	on_threads(2, work);
	IN_STAGE("other", PAIR("leaf"));
	assert_int_equal(prof_walk(list_row, (void *)&list), 0);
	assert_occurs(list, "[", 3);
	assert_contains(list, format("[main work %d]", 2 * WARM));
	assert_contains(list, format("[main leaf %d]", 2 * WARM));
	assert_contains(list, "[other leaf 1]");
}

static int give_up(const char *stage, const char *name, const struct prof_perf_info *info,
		   void *arg)
{
	(void)stage, (void)name, (void)info;
	++*(int *)arg;
	return 42;
}

ISOLATED_TEST(a_walk_ends_at_the_first_result_that_is_not_zero)
{
	int visits = 0;

	assert_int_equal(prof_walk(give_up, &visits), 0);
	work();
	assert_int_equal(prof_walk(give_up, &visits), 42);
	assert_int_equal(visits, 1);
}

ISOLATED_TEST(queries_are_unsupported_when_prof_is_off, "PROF_ENABLE=0")
{
	prof_event_t event = prof_event("work");
	struct prof_perf_info info;
	int visits = 0;
	double flops;

	assert_event_queries_refused(PROF_STAGE_ALL, event, -ENOTSUP);
	work();
	ASSERT_REFUSED(prof_get_stage_info(PROF_STAGE_ALL, &info), info, -ENOTSUP);
	ASSERT_REFUSED(prof_get_flops(event, &flops), flops, -ENOTSUP);
	assert_int_equal(prof_walk(give_up, &visits), -ENOTSUP);
	assert_int_equal(visits, 0);
}
