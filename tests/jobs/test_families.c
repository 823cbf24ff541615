/* SPDX-License-Identifier: MIT */
/* A parent with its children, and the programs of a script under prof run. */
#include "jobs.h"

#define RUN PROF " run --prof-output=x.json "

static void run_script(const char *options, const char *script)
{
	write_file("script", script);
	assert_quiet(run_shell(RUN "%s sh script", options));
}

static double wall_of_solve(const json_t *profile)
{
	double wall_s = real_of(event_row(profile, "main", "solve"), "wall_s");

	assert_real_equal(real_of(tree_node(profile, "main", "solve"), "wall_s"), wall_s);
	return wall_s;
}

TEST(a_parent_and_its_children_are_one_run)
{
	json_t *profile;

	assert_quiet(run_shell("PROF_OUTPUT=x.json " WORKER " meet 0 fork 4"));
	assert_int_equal(files_like("x*.json").count, 5);
	profile = joined("x*.json");
	assert_shape(profile, 1, 1, 4);
	assert_real_equal(real_of(profile, "elapsed_s"), files_like("x.json").elapsed_s);
	assert_real_equal(wall_of_solve(profile), files_like("x*.json").longest_wall_s);
	assert_int_equal(count_of(event_row(profile, "main", "solve"), "ranks"), 1);
	assert_int_equal(count_of(event_row(profile, "main", "solve"), "threads"), 4);
	assert_real_equal(real_of(totals(profile), "flops"), 4);
	assert_string_equal(assert_success(run_shell(PROF " diff x*.json --vs x*.json"))->err, "");
}

TEST(so_they_are_in_a_live_folder_however_late_a_child_first_records)
{
	json_t *profile;

	assert_quiet(run_shell("PROF_OUTPUT=x.json PROF_LIVE=live " WORKER " meet 0 pool 4"));
	profile = joined("live");
	assert_shape(profile, 1, 1, 4);
	assert_near(real_of(profile, "elapsed_s"), files_like("x.json").elapsed_s, 0.25);
	assert_near(wall_of_solve(profile), files_like("x*.json").longest_wall_s, 0.02);
}

TEST(children_that_take_turns_add_their_wall_times)
{
	json_t *profile;

	assert_quiet(run_shell("PROF_OUTPUT=x.json " WORKER " meet 0 fork 1 fork 1 fork 1"));
	profile = joined("x*.json");
	assert_shape(profile, 1, 1, 3);
	assert_real_equal(real_of(profile, "elapsed_s"), files_like("x.json").elapsed_s);
	assert_near(wall_of_solve(profile), files_like("x*.json").wall_s, 1e-9);
	assert_false(has_flag(event_row(profile, "main", "solve"), "bounded"));
}

TEST(a_wall_time_that_the_files_cannot_give_is_marked)
{
	assert_quiet(run_shell("PROF_OUTPUT=x.json " WORKER " 1 fork 1 fork 1"));
	assert_true(has_flag(event_row(joined("x*.json"), "main", "solve"), "bounded"));
}

TEST(children_that_were_forked_before_prof_started_are_of_the_run_too)
{
	json_t *profile;

	assert_quiet(run_shell("PROF_OUTPUT=x.json " WORKER " fork 2 1"));
	profile = joined("x*.json");
	assert_shape(profile, 1, 1, 3);
	assert_true(real_of(profile, "elapsed_s") < files_like("x*.json").elapsed_s);
	assert_true(real_of(profile, "elapsed_s") > files_like("x*.json").longest_s);
}

TEST(no_process_of_a_family_counts_twice)
{
	assert_quiet(run_shell("PROF_OUTPUT=x.json " WORKER
			       " 1 report fork 1 && cp x.*.json copy.json"));
	assert_refused("x*.json x.json", "given twice");
	assert_refused("x*.json copy.json", "same run");
	assert_refused("x.json mid.json", "same run");
	joined("x*.json");
	assert_refused("all.json copy.json", "same run");
	assert_refused("all.json x.json", "same run");
}

TEST(a_script_keeps_the_files_of_each_program)
{
	json_t *profile;

	run_script("--prof-trace=t.json", WORKER " 1; exec " WORKER " 2 report");
	assert_int_equal(calls_in(load_profile("x.json"), "main", "solve"), 1);
	assert_int_equal(files_like("x.*.json").count, 1);
	assert_string_equal(run_shell("grep -l solve t.json t.*.json | wc -l")->out, "2\n");
	profile = joined("x*.json");
	assert_shape(profile, 2, 1, 3);
	assert_near(real_of(profile, "elapsed_s"), files_like("x*.json").elapsed_s, 1e-9);
}

TEST(programs_side_by_side_keep_their_files_and_are_one_run)
{
	json_t *profile;

	write_file("x.json", "an earlier run");
	run_script("--prof-trace=t.txt --prof-live=live",
		   "for i in 1 2 3 4 5 6 7 8; do " WORKER " 1 meet 8 & done; wait");
	assert_int_equal(files_like("x*.json").count, 8);
	assert_string_equal(run_shell("grep -l solve t*.txt | wc -l")->out, "8\n");
	profile = joined("x*.json");
	assert_shape(profile, 1, 1, 8);
	assert_true(real_of(profile, "elapsed_s") < files_like("x*.json").elapsed_s);
	assert_real_equal(wall_of_solve(profile), files_like("x*.json").longest_wall_s);
	assert_shape(joined("live"), 1, 1, 8);
}

TEST(different_programs_of_a_script_are_one_run_with_stages_of_their_own)
{
	json_t *profile;

	assert_quiet(run_shell("cp " WORKER " mesh"));
	run_script("", "./mesh 1; " PROF " run " WORKER " 2");
	profile = joined("x*.json");
	assert_int_equal(length_of(profile, "runs"), 1);
	assert_int_equal(calls_in(profile, "mesh/main", "solve"), 1);
	assert_int_equal(calls_in(profile, "worker/main", "solve"), 2);
	assert_near(real_of(profile, "elapsed_s"), files_like("x*.json").elapsed_s, 1e-3);
}

TEST(each_prof_run_replaces_the_files_of_the_last)
{
	assert_quiet(run_shell("for i in 1 2 3 4 5 6 7 8; do " RUN WORKER " meet 0 1 report; done; "
			       "for i in 1 2; do " RUN "--prof-trace=t.json sh -c \"" WORKER
			       " 3; true\"; done"));
	assert_string_equal(run_shell("ls -A | grep -v '^m' | xargs")->out, "t.json x.json\n");
	assert_int_equal(calls_in(load_profile("x.json"), "main", "solve"), 3);
}

TEST(programs_that_end_within_a_tick_of_the_start_are_kept_too)
{
	for (int i = 0; i < 10; i++) {
		assert_quiet(run_shell("rm -f x*; " RUN WORKER " meet 0 report"));
		assert_quiet(run_shell("rm mid.json; " RUN "sh -c \"" WORKER " report; " WORKER
				       " report\""));
		assert_int_equal(files_like("x*.json").count, 2);
	}
}

TEST(a_path_that_is_the_programs_stream_is_shared)
{
	write_file("script", "echo begun; " WORKER " 1; " WORKER " 1");
	assert_quiet(run_shell(PROF " run --prof-output=log.txt sh script >log.txt"));
	assert_string_equal(list_folder("."), "log.txt script");
	assert_occurs(read_file("log.txt"), "Profile of", 2);
}
