/* SPDX-License-Identifier: MIT */
/* What prof report makes of several profiles. */
#include "cli/inputs.h"
#include "mpi/launch.h"

/* Writes RUN-RANK.json, in which "solve" spans the rank's time at 1 Gflop/s. */
static void save_rank(uint32_t run, uint32_t rank, uint64_t seconds)
{
	struct profi_profile *profile = new_profile(seconds * SECOND, 1);

	add_calls(profile, "main", ROOT, "solve", .ns = seconds * SECOND,
		  .flops = (double)seconds * 1e9);
	profi_row_seal_rank(profi_profile_row(profile, PROFI_ROW_EVENT, "main", "solve"), rank);
	assert_int_equal(profi_profile_join_runs(profile, (uint32_t[3]){run}), 0);
	assert_int_equal(profi_profile_add_metadata(profile, "host", "node", rank), 0);
	save(profile, format("%u-%u.json", run, rank));
}

TEST(runs_follow_one_another_however_their_files_are_grouped)
{
	json_t *profile, *row;

	for (uint32_t run = 1; run <= 5; run++) {
		save_rank(run, 0, 1);
		save_rank(run, 1, 3);
	}
	profile = reported("?-1.json ?-0.json -o all.json -o all.txt");
	row = event_row(profile, "main", "solve");
	assert_real_equal(real_of(profile, "elapsed_s"), 15);
	assert_real_equal(real_of(row, "max_thread_s"), 15);
	assert_real_equal(real_of(tree_node(profile, "main", "solve"), "max_thread_s"), 15);
	assert_real_equal(real_of(row, "min_rank_s"), 5);
	assert_real_equal(real_of(row, "imbalance"), 1.5);
	assert_int_equal(count_of(row, "ranks"), 2);
	assert_int_equal(count_of(row, "threads"), 2);
	assert_int_equal(count_of(row, "slowest_rank"), 1);
	assert_contains(read_file("all.txt"), " 100.0% ");
	reported("[14]-?.json -o a.json");
	reported("[35]-?.json -o b.json");
	row = event_row(reported("2-1.json b.json a.json 2-0.json"), "main", "solve");
	/* A deviation merges to rounding. */
	assert_near(real_of(row, "stddev_s"), 1, 1e-12);
	assert_quiet(run_shell("sed -i -E 's/\"(flops_)?stddev[^,]*,//g' all.json out.json"));
	assert_same_file("all.json", "out.json");
}

TEST(runs_of_different_sizes_keep_their_balance)
{
	json_t *row;

	save_rank(1, 2, 2);
	save_rank(2, 0, 1);
	save_rank(2, 1, 1);
	assert_quiet(run_shell(PROF " report ?-?.json -o run.json -o run.txt -o run.csv "
				    "-o run.folded -o run.html"));
	row = event_row(load_profile("run.json"), "main", "solve");
	assert_real_equal(real_of(row, "mean_rank_s"), 3);
	assert_real_equal(real_of(row, "imbalance"), 1);
	assert_true(json_is_null(member(row, "slowest_rank")));
	assert_round_trip();
}

TEST(ranks_below_the_last_are_missed)
{
	for (uint32_t rank = 0; rank < 5; rank++)
		save_rank(1, rank, 1);
	assert_contains(assert_success(run_shell(PROF " report 1-[034].json -o a.json"))->err,
			"no input holds ranks 1-2 of the run of 1-0.json");
	assert_problems(load_profile("a.json"), "rank_missing:=2");
	assert_contains(assert_success(run_shell(PROF " report 1-[234].json -o a.json"))->err,
			"no input holds ranks 0-1 ");
	assert_problems(reported("a.json 1-[01].json"), "");
}

TEST(nothing_is_counted_twice)
{
	save_rank(1, 0, 1);
	save_rank(1, 1, 2);
	save_rank(2, 0, 1);
	assert_refused("1-0.json 2-0.json 1-0.json", "1-0.json: it is given twice");
	assert_refused("1-1.json ./1-1.json", "ranks overlap");
	reported("1-0.json 1-1.json");
	assert_refused("out.json 1-1.json", "1-1.json: it holds the same run as out.json");
	reported("1-0.json 2-0.json");
	assert_refused("out.json 1-1.json", "merged with other runs");
}

TEST(progress_shows_on_a_terminal_only)
{
	const char *shown;

	require_command("script");
	for (uint32_t run = 0; run < 60; run++)
		save_rank(run, 0, 1);
	assert_int_equal(calls_in(reported("*-0.json"), "main", "solve"), 60);
	shown = assert_success(run_shell("TERM=xterm script -qec \"" PROF
					 " report *-0.json -o a.json\" /dev/null </dev/null"))
			->out;
	assert_contains(shown, "read 60 of 60 inputs\r\033[K");
}
