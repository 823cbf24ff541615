/* SPDX-License-Identifier: MIT */
/* Hot spots and callers in a merge, and in every format. */
#include "analysis/filter.h"
#include "base/heap.h"
#include "profile/pack.h"
#include "report/sampled.h"

static const struct profi_spot *spot_of(const struct profi_profile *profile, const char *function)
{
	PROFI_EACH_ITEM (const struct profi_spot, spot, profile->hot_spots)
		if (spot->function == profi_strings_find(&profile->strings, function))
			return spot;
	fail_with("there is no %s", function);
}

TEST(the_text_lists_the_leading_functions_under_each_event)
{
	const char *text = report_as(sampled_profile(), "r.txt");

	assert_contains(
		text,
		"  hot spots                          samples    ~time  ~share  where\n"
		"  outside events                         420   3.00 s\n"
		"    grid::smooth(int)                    300   1.50 s   50.0%  grid.cpp:12\n"
		"    (not running, or in the kernel)            900 ms   30.0%\n"
		"    libblas.so                           111   555 ms   18.5%  libblas.so+0x1a2b\n"
		"    rare                                   9  45.0 ms          app\n"
		"  solve                                  200   1.00 s\n"
		"    dot                                  200   1.00 s  100.0%  app\n");
	assert_contains(text, "~time: sampled");
	assert_contains(text, "The samples there are in grid::smooth(int)\n    (~71%)");
	assert_lacks(text, "For most of that");
	assert_lacks(text, "rare (");
}

TEST(long_names_lose_their_parameters_and_outer_scopes_first)
{
	struct profi_profile *p = sampled_profile();

	add_spot(p, "solve",
		 "a::b::c::Operator<std::vector<double, std::allocator<double> >, 3>::"
		 "apply_to_the_whole_of_the_domain(std::vector<double> const&, int) const",
		 "app", 100);
	assert_contains(report_as(p, "r.txt"),
			" b::c::Operator<>::apply_to_the_whole_of_the_domain ");
}

TEST(folded_stacks_divide_each_events_own_time)
{
	assert_string_equal(report_as(sampled_profile(), "r.folded"),
			    "main;grid::smooth(int) (sampled) 1500000000\n"
			    "main;(not running, or in the kernel) (sampled) 900000000\n"
			    "main;libblas.so (sampled) 555000000\n"
			    "main;rare (sampled) 45000000\n"
			    "main;solve;dot (sampled) 1000000000\n");
}

TEST(an_estimated_frame_is_not_divided)
{
	struct profi_profile *p = sampled_profile();

	((struct profi_path *)p->paths.items)->flags = PROF_INFO_ESTIMATED;
	assert_contains(report_as(p, "r.folded"), "\nmain;solve (estimated) 1000000000\n");
}

TEST(the_imbalance_counts_the_events_threads_that_had_no_samples)
{
	struct profi_profile *p = sampled_profile();

	values_of(p, PROFI_ROW_EVENT, "main", "solve")[PROFI_THREADS].count = 4;
	assert_contains(report_as(p, "r.txt"), "100.0%    4.00  app\n");
}

TEST(json_has_null_for_what_is_not_known)
{
	const json_t *spots =
		member(parse_profile(report_as(sampled_profile(), "r.json")), "hotspots");
	const json_t *unnamed = json_array_get(spots, 2);

	assert_int_equal(json_array_size(spots), 5);
	assert_true(
		json_is_null(member(unnamed, "event")) && json_is_null(member(unnamed, "line")) &&
		json_is_null(member(unnamed, "function")) && json_is_null(member(unnamed, "file")));
	assert_int_equal(count_of(unnamed, "offset"), 0x1a2b);
	assert_int_equal(count_of(unnamed, "samples"), 111);
	assert_real_equal(real_of(unnamed, "time_s"), 0.555);
}

TEST(ranks_merge_by_name_in_either_order_and_runs_add)
{
	for (int turn = 0; turn < 2; turn++) {
		struct profi_profile *parts[] = {sampled_profile(), new_profile(SECOND, 1)};
		struct profi_named_spot other = named_spot(NULL, "grid::smooth(int)", "app", 400);
		const struct profi_spot *sum;

		other.file = "grid.cpp";
		other.figures.line = 20;
		assert_int_equal(profi_profile_add_spot(parts[1], PROFI_HOT_SPOT, &other, false),
				 0);
		assert_int_equal(profi_profile_merge(parts[turn], parts[!turn]), 0);
		sum = spot_of(parts[turn], "grid::smooth(int)");
		assert_int_equal(sum->figures.count, 700);
		assert_int_equal(sum->figures.ranks, 2);
		assert_int_equal(sum->figures.min_rank_ns, 1500 * MS);
		assert_int_equal(sum->figures.max_rank_ns, 2000 * MS);
		assert_int_equal(sum->figures.line, 20);
		assert_int_equal(profi_spots_merge(parts[turn], sampled_profile(), true), 0);
		assert_int_equal(sum->figures.ranks, 2);
		assert_int_equal(sum->figures.max_rank_ns, 3500 * MS);
	}
}

TEST(any_name_survives_packing_and_json_and_stays_text)
{
	struct profi_profile *p = sampled_profile(), *copy = new_profile(0, 0);
	const char *json;
	void *data;
	size_t size;

	for (size_t i = 0; i < LENGTH(hostile_names); i++) {
		struct profi_named_spot spot =
			named_spot("solve", hostile_names[i], hostile_names[i], 100 + i);

		spot.file = hostile_names[i];
		spot.figures.line = 1;
		assert_int_equal(profi_profile_add_spot(p, PROFI_HOT_SPOT, &spot, false), 0);
		spot.figures.line_count = 0;
		assert_int_equal(profi_profile_add_spot(p, PROFI_CALLER, &spot, false), 0);
	}
	assert_lacks(report_as(p, "r.txt"), "\x1b");
	assert_occurs(report_as(p, "r.folded"), "\n", 5 + LENGTH(hostile_names));
	json = report_as(p, "r.json");
	profi_profile_free(copy);
	assert_int_equal(profi_profile_pack(p, &data, &size), 0);
	assert_int_equal(profi_profile_unpack(copy, keep(data, profi_free), size), 0);
	assert_string_equal(report_as(copy, "copy.json"), json);
	assert_quiet(
		run_shell("$TEST_EMULATOR '" BUILD_DIR "/bin/prof' report r.json -o again.json"));
	assert_string_equal(read_file("again.json"), json);
}

TEST(a_filter_keeps_the_spots_of_the_events_that_it_keeps)
{
	struct profi_profile *p = sampled_profile();
	const struct profi_filter filter = {(const char *[]){NULL}, (const char *[]){"solve", NULL},
					    0};

	assert_int_equal(profi_filter_apply(p, &filter), 0);
	assert_int_equal(p->hot_spots.count, 1);
	assert_int_equal(spot_of(p, "dot")->figures.count, 200);
}

TEST(a_diff_names_the_function_that_changed_beyond_chance_and_never_fails_by_one)
{
	const char *diff = "$TEST_EMULATOR '" BUILD_DIR
			   "/bin/prof' diff %s new.json --fail-above 10%% | grep %s";
	struct profi_profile *p = sampled_profile();

	report_as(p, "old.json");
	report_as(solver_profile(1), "unsampled.json");
	add_spot(p, NULL, "grid::smooth(int)", "renamed", 300);
	add_spot(p, "solve", "dot", "app", 20);
	report_as(p, "new.json");
	assert_contains(run_shell(diff, "old.json", "'smooth(int) (sampled)'")->out,
			"+100.0%  slower");
	assert_contains(run_shell(diff, "old.json", "'dot (sampled)'")->out, "+10.0%\n");
	assert_contains(run_shell(diff, "old.json", "PASS")->out, "PASS: 0 of 2");
	assert_status(run_shell(diff, "old.json", "rare"), 1);
	assert_status(run_shell(diff, "unsampled.json", "sampled"), 1);
}
