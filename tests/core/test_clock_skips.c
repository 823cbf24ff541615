/* SPDX-License-Identifier: MIT */
/* A call whose STOP was skipped ends where its parent did, once it starts again. */
#include "support/fake_clock.h"
#include "support/process.h"
#include "support/record.h"

/* One flop and one byte to each microsecond. */
static void work(int64_t us)
{
	spend(us * US);
	PROF_FLOPS(us);
	PROF_BYTES(us);
}

static void assert_figures(const json_t *row, uint64_t calls, int64_t total_us, int64_t self_us)
{
	assert_int_equal(count_of(row, "calls"), calls);
	assert_int_equal(count_of(row, "reentries"), 0);
	assert_ns(real_of(row, "time_s"), total_us * US);
	assert_ns(real_of(row, "self_s"), self_us * US);
	assert_real_equal(real_of(row, "flops"), (double)total_us);
	assert_int_equal(count_of(row, "bytes"), total_us);
}

#define assert_path(profile, path, ...) \
	assert_figures(tree_node(profile, "main", path), __VA_ARGS__)

static void save(bool returns_early)
{
	PROF_START("save");
	work(1);
	AROUND("sum", work(2));
	if (!returns_early)
		PROF_STOP("save");
}

static void step(bool returns_early)
{
	AROUND("step", {
		AROUND("output", save(returns_early));
		work(4);
		AROUND("solve", AROUND("sum", work(8)));
		AROUND("sum", work(16));
	});
	work(32);
}

static void assert_steps(const json_t *profile)
{
	assert_tree(profile, "main", "step(output(save(sum)) solve(sum) sum)");
	assert_path(profile, "step", WARM, 31 * WARM, 4 * WARM);
	assert_path(profile, "step/output", WARM, 3 * WARM, 0);
	assert_path(profile, "step/output/save", WARM, 3 * WARM, WARM);
	assert_path(profile, "step/output/save/sum", WARM, 2 * WARM, 2 * WARM);
	assert_path(profile, "step/solve", WARM, 8 * WARM, 0);
	assert_path(profile, "step/sum", WARM, 16 * WARM, 16 * WARM);
	assert_figures(event_row(profile, "main", "save"), WARM, 3 * WARM, WARM);
	assert_ns(real_of(event_row(profile, "main", "save"), "max_s"), 3 * US);
	assert_ns(real_of(stage_row(profile, "main"), "self_s"), 32 * WARM * US);
	assert_real_equal(real_of(outside_events(profile, "main"), "flops"), 32 * WARM);
}

SCENARIO(skip_once)
{
	for (int i = 0; i < WARM; i++)
		step(i == WARM / 2);
}

CLOCK_TEST(one_skipped_stop_leaves_every_figure_as_it_would_have_been)
{
	json_t *profile = run_profiled(skip_once).profile;

	assert_steps(profile);
	assert_problems(profile, "left_open:save=1 overlap:output=1 overlap:step=1");
}

SCENARIO(skip_all_but_the_last)
{
	for (int i = 0; i < WARM; i++)
		step(i < WARM - 1);
}

CLOCK_TEST(so_do_many_from_the_first_call_on)
{
	assert_steps(run_profiled(skip_all_but_the_last).profile);
}

static void jump_out(bool jumps)
{
	PROF_START("outer");
	work(1);
	PROF_START("inner");
	work(2);
	if (jumps)
		return;
	PROF_STOP("inner");
	PROF_STOP("outer");
}

SCENARIO(skip_two_at_once)
{
	IN_STAGE("setup", AROUND("try", jump_out(true)); work(4));
	AROUND("solve", work(8); jump_out(false));
}

CLOCK_TEST(calls_that_were_left_together_end_together)
{
	json_t *profile = run_profiled(skip_two_at_once).profile;

	assert_tree(profile, "setup", "try(outer(inner))");
	assert_tree(profile, "main", "solve(outer(inner))");
	assert_figures(event_row(profile, "setup", "outer"), 1, 3, 1);
	assert_figures(event_row(profile, "setup", "inner"), 1, 2, 2);
	assert_ns(real_of(stage_row(profile, "setup"), "self_s"), 4 * US);
	assert_path(profile, "solve", 1, 11, 8);
}

static void skip_in_the_setup(void)
{
	AROUND("setup", save(true));
	REPEAT (WARM)
		AROUND("solve", work(8));
}

SCENARIO(skip_on_a_thread)
{
	on_threads(1, skip_in_the_setup);
}

CLOCK_TEST(a_call_that_never_starts_again_is_ended_so_by_its_threads_exit)
{
	json_t *profile = run_profiled(skip_on_a_thread).profile;

	assert_tree(profile, "main", "setup(save(sum)) solve");
	assert_path(profile, "setup/save", 1, 3, 1);
	assert_problems(profile, "left_open:save=1 overlap:setup=1");
}

SCENARIO(skip_inside_an_overlap)
{
	PROF_START("a");
	PROF_START("b");
	PROF_STOP("a");
	for (int i = 0; i < WARM; i++)
		step(i == 2);
	PROF_STOP("b");
}

CLOCK_TEST(a_true_overlap_around_a_skipped_stop_keeps_its_time)
{
	json_t *profile = run_profiled(skip_inside_an_overlap).profile;

	assert_path(profile, "a/b", 1, 63 * WARM, 32 * WARM);
	assert_path(profile, "a/b/step/solve", WARM, 8 * WARM, 0);
}

SCENARIO(skip_for_ever)
{
	long before = 0;

	for (int i = 0; i < 20000; i++) {
		if (i == 100)
			before = resident_kib();
		AROUND("read", save(true));
		AROUND("write", save(true));
	}
	save(false);
	assert_no_growth_since(before);
}

TEST(a_stop_that_is_always_skipped_takes_bounded_memory)
{
	json_t *profile = run_profiled(skip_for_ever).profile;

	assert_tree(profile, "main", "read(save(sum)) save(sum) write(save(sum))");
	assert_path(profile, "write/save", 20000, 60000, 20000);
}

SCENARIO(skip_once_and_go_on_to_the_end)
{
	AROUND("output", PROF_START("put"); spend(MS));
	AROUND("compute", spend(200 * MS));
}

TEST(a_call_that_is_still_left_behind_at_exit_ends_where_its_parent_did)
{
	json_t *profile = run_profiled(skip_once_and_go_on_to_the_end).profile;

	assert_tree(profile, "main", "compute output(put)");
	assert_ns(real_of(event_row(profile, "main", "put"), "time_s"), MS);
}
