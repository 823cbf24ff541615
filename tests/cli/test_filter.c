/* SPDX-License-Identifier: MIT */
/* The options of prof report that sort, filter and annotate. */
#include "cli/inputs.h"
#include "support/json_details.h"

static void save_solver(void)
{
	struct profi_profile *profile = new_profile(10 * SECOND, 1);
	uint32_t cg = add_calls(profile, "solve", ROOT, "cg", .ns = 8 * SECOND, .self_ns = SECOND);

	add_calls(profile, "solve", cg, "spmv", .ns = 6 * SECOND, .count = 10);
	add_calls(profile, "solve", cg, "dot[i]", .ns = SECOND, .count = 20);
	add_calls(profile, "setup", ROOT, "mesh", .ns = 2 * SECOND);
	values_of(profile, PROFI_ROW_STAGE, "setup", NULL)[PROFI_FLOPS].real = 5;
	save(profile, "a.json");
}

static const char *csv_names(const char *options)
{
	return assert_success(run_shell(PROF " report a.json -o a.csv %s && "
					     "sed 1d a.csv | cut -d, -f2 | xargs",
					options))
		->out;
}

TEST(sorting_and_filters_choose_the_rows)
{
	save_solver();
	assert_string_equal(csv_names(""), "mesh cg spmv dot[i]\n");
	assert_string_equal(csv_names("--sort name"), "mesh cg dot[i] spmv\n");
	assert_string_equal(csv_names("--sort calls"), "mesh dot[i] spmv cg\n");
	assert_string_equal(csv_names("--sort self --stage 'so*'"), "spmv cg dot[i]\n");
	assert_string_equal(csv_names("--name 'dot[i]' --name 'm*'"), "mesh dot[i]\n");
	assert_string_equal(csv_names("--min-share 20%"), "mesh cg spmv\n");
	assert_refused("a.json --name none", "no event passes");
	assert_refused("a.json --min-share 0.5", "--min-share takes");
	assert_refused("a.json --sort colour", "--sort takes");
	assert_refused("a.json --set key", "--set takes");
}

TEST(a_filtered_report_says_so_and_keeps_the_totals)
{
	const struct run *run;
	json_t *profile;

	save_solver();
	run = assert_success(run_shell(PROF " report a.json --name spmv -o run.json -o run.txt "
					    "-o run.folded"));
	profile = load_profile("run.json");
	assert_contains(run->err, "run.folded is filtered: only 1 of 4 events");
	assert_string_equal(read_file("run.folded"),
			    "solve;cg 1000000000\nsolve;cg;spmv 6000000000\n");
	assert_problems(profile, "filtered:=1");
	assert_real_equal(real_of(totals(profile), "flops"), 5);
	assert_contains(read_file("run.txt"), "Filtered profile: 10.0 s elapsed");
	assert_contains(read_file("run.txt"), "only 1 of 4 events");
	assert_contains(strstr(read_file("run.txt"), "Top events"), " 60.0% ");
	assert_string_equal(run_shell(PROF " report run.json")->out, read_file("run.txt"));
}

TEST(the_flat_view_is_for_text_and_metadata_can_be_set)
{
	json_t *profile;

	save_solver();
	assert_contains(run_shell(PROF " report a.json")->out, "\n    spmv ");
	profile = reported("a.json --flat -o a.txt --set peak_flops=1 --set peak_flops=a=b");
	assert_lacks(read_file("a.txt"), "\n    spmv ");
	assert_contains(read_file("a.txt"), "\n  spmv ");
	assert_tree(profile, "solve", "cg(dot[i] spmv)");
	assert_string_equal(metadata_of(profile, "peak_flops"), "a=b");
}

TEST(a_large_report_shows_the_rows_that_lead_its_sorting)
{
	struct profi_profile *profile = new_profile(200 * SECOND, 1);

	for (int i = 0; i < 100; i++)
		add_calls(profile, format("s%d", i % 20), ROOT, format("e%d", i), .ns = SECOND);
	add_calls(profile, "brief",
		  add_calls(profile, "brief", ROOT, "loop", .ns = 2 * MS, .self_ns = MS), "busy",
		  .ns = MS, .count = 1000);
	save(profile, "a.json");
	assert_lacks(run_shell(PROF " report a.json")->out, "busy");
	assert_lacks(run_shell(PROF " report a.json --sort name")->out, "busy");
	assert_contains(run_shell(PROF " report a.json --sort calls")->out, "\n    busy ");
	assert_contains(run_shell(PROF " report a.json --sort calls --flat")->out, "\n  busy ");
}

TEST(rows_folded_in_the_flat_view_add_only_their_self_times)
{
	struct profi_profile *profile = new_profile(100 * SECOND, 1);
	uint32_t parent = ROOT;
	const char *fold;

	for (uint64_t left = 100; left; left--)
		parent = add_calls(profile, "main", parent, format("e%d", (int)left),
				   .ns = left * SECOND, .self_ns = SECOND);
	save(profile, "a.json");
	fold = assert_success(run_shell(PROF " report a.json --flat | grep '(40 more)'"))->out;
	assert_contains(fold, " 40.0 s");
	assert_occurs(fold, " s", 1);
	assert_lacks(fold, "%");
}
