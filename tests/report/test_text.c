/* SPDX-License-Identifier: MIT */
#include "base/escape.h"
#include "report/words.h"

/* In the first tree, whose rows must have no marks and no empty last cell. */
static void assert_rows_end_with_the_titles(const struct profi_profile *profile, size_t rows)
{
	char *text = strstr(report_as(profile, "r.txt"), "  event ");
	size_t width;

	assert_non_null(text);
	width = terminal_columns(next_line(&text), "");
	while (rows--)
		assert_int_equal(terminal_columns(next_line(&text), ""), width);
}

TEST(a_serial_run_in_full)
{
	assert_string_equal(
		report_as(solver_profile(1), "r.txt"),
		"Profile of ./cg 512: 2.00 s elapsed, 1 thread\n"
		"4.00 Gflop at 2.00 Gflop/s, 24.0 GB at 12.0 GB/s; clock tsc; prof's overhead "
		"about 150 us (<0.1%)\n"
		"\n"
		"Stage main: 400 ms, 20.0% of the run, 50.0 ms outside events\n"
		"  event     calls     time  of run     self\n"
		"  assemble      1   350 ms   17.5%   350 ms\n"
		"\n"
		"Stage solve: 1.60 s, 80.0% of the run, 100 ms outside events\n"
		"  Work: 4.00 Gflop at 2.50 Gflop/s, 24.0 GB at 15.0 GB/s\n"
		"  event     calls     time  of run     self  Gflop/s  GB/s\n"
		"  cg            1  1.50 s    75.0%   300 ms     2.67\n"
		"    spmv    1,000  1.00 s    50.0%  1.00 s      3.00  24.0\n"
		"    dot     2,000   200 ms   10.0%   200 ms     5.00\n"
		"\n"
		"Top events by self time (times per call include nested events)\n"
		"  event     stage  calls     self  share  per call      p50      p99      max\n"
		"  spmv      solve  1,000  1.00 s   50.0%   1.00 ms  1.00 ms  1.00 ms  1.00 ms\n"
		"  assemble  main       1   350 ms  17.5%    350 ms\n"
		"  cg        solve      1   300 ms  15.0%   1.50 s\n"
		"  dot       solve  2,000   200 ms  10.0%    100 us   100 us   100 us   100 us\n");
}

TEST(the_sum_and_the_wall_time_are_separate_and_labelled)
{
	struct profi_profile *p = new_profile(100 * MS, 8);
	const char *words;

	add_calls(p, "main", ROOT, "work", .ns = 800 * MS, .count = 8, .threads = 8, .flops = 1e9);
	words = words_of(p);
	assert_contains(words, "event calls threads time sum wall of run imbal self sum Gflop/s\n"
			       "work 8 8 800 ms 100 ms 100.0% 1.00 800 ms 10.0\n");
	assert_contains(words, "wall: the time with at least one thread in it");
}

TEST(the_heading_tells_of_ranks_and_pauses)
{
	struct profi_profile *p = new_profile(SECOND, 4);
	struct profi_run *run = p->runs.items;

	run->ranks = 4;
	run->paused_ns = 250 * MS;
	assert_contains(words_of(p), "Profile: 1.00 s elapsed (250 ms paused), 4 ranks\n");
}

TEST(an_empty_profile_says_so)
{
	struct profi_profile *p = new_profile(999600, 1);

	add_stage(p, "main", 0, .ns = 999600);
	assert_string_equal(words_of(p),
			    "Profile: 1.00 ms elapsed, 1 thread\n\nNo events were recorded.\n");
	assert_string_equal(words_of(&(struct profi_profile){0}),
			    "Profile\n\nNo events were recorded.\n");
}

TEST(work_outside_events_comes_with_the_fix)
{
	struct profi_profile *p = solver_profile(4);
	const char *words;

	assert_lacks(words_of(p), "same thread");
	values_of(p, PROFI_ROW_OUTSIDE, "main", NULL)[PROFI_FLOPS].real = 1500;
	values_of(p, PROFI_ROW_OUTSIDE, "solve", NULL)[PROFI_BYTES].count = 64;
	values_of(p, PROFI_ROW_OUTSIDE, "solve", NULL)[PROFI_DEVICE_TIME].count = 3 * MS;
	values_of(p, PROFI_ROW_OUTSIDE, "solve", NULL)[PROFI_DEVICE_CALLS].count = 1;
	words = words_of(p);
	assert_contains(words, "Logged outside events: 1.50 kflop\n");
	assert_contains(words, "Logged outside events: 64 B\n");
	assert_contains(words, "Device work outside events: 1 call in 3.00 ms\n");
	assert_occurs(words, "inside an event started on the same thread", 1);
}

TEST(only_the_marks_in_use_are_explained)
{
	struct profi_profile *p = new_profile(SECOND, 1);
	const char *words;

	add_calls(p, "main", ROOT, "a", .ns = MS, .reentries = 3, .flags = PROF_INFO_OPEN);
	words = words_of(p);
	assert_contains(words, "\na 1 1.00 ms 0.1% 1.00 ms >@\n");
	assert_contains(words, "\n> open");
	assert_contains(words, "\n@ re-entered");
	assert_lacks(words, "misused");
	add_calls(p, "main", ROOT, "b", .ns = 1,
		  .flags = PROF_INFO_MISUSED | PROF_INFO_ESTIMATED | PROF_INFO_TORN);
	words = words_of(p);
	assert_contains(words, "\nb 1 1 ns <0.1% 1 ns !~?\n");
	assert_contains(words, "\n! misused");
	assert_contains(words, "\n~ estimated");
	assert_contains(words, "\n? torn");
}

TEST(what_is_unavailable_is_not_shown_as_zero)
{
	struct profi_profile *p = new_profile(SECOND, 1);
	const char *words;

	assert_non_null(profi_profile_path(p, "main", "outer", ROOT));
	add_calls(p, "main", 0, "inner", .ns = SECOND, .flops = 10);
	add_calls(p, "main", 0, "instant", .flops = 10);
	words = words_of(p);
	assert_contains(words, "\nouter 0 - - -\n");
	assert_contains(words, "\ninner 1 1.00 s 100.0% 1.00 s <0.001\n");
	assert_contains(words, "\ninstant 1 0 ns 0.0% 0 ns -\n");
}

TEST(an_event_that_the_tree_lacks_is_still_listed)
{
	struct profi_profile *p = solver_profile(1);

	fill_values(values_of(p, PROFI_ROW_EVENT, "main", "dot"), (struct calls){.ns = 20 * MS});
	assert_contains(words_of(p), "\ndot 1 20.0 ms 1.0% 20.0 ms +\n");
}

TEST(a_small_profile_shows_every_row)
{
	struct profi_profile *p = new_profile(SECOND, 1);

	for (int i = 0; i < 70; i++)
		add_calls(p, "main", ROOT, format("tiny%d", i), .ns = 1);
	assert_occurs(words_of(p), " 1 1 ns <0.1% 1 ns\n", 70);
}

TEST(trivial_rows_fold_and_flagged_ones_stay)
{
	struct profi_profile *p = new_profile(SECOND, 1);
	uint32_t last = ROOT;
	const char *words;

	for (int i = 0; i < 20; i++)
		add_calls(p, "main", ROOT, format("long%d", i), .ns = 10 * MS);
	for (int i = 0; i < 1001; i++)
		last = add_calls(p, "main", ROOT, format("tiny%d", i), .ns = US);
	add_calls(p, "main", last, "leak", .ns = 1, .flags = PROF_INFO_MISUSED);
	words = words_of(p);
	assert_occurs(words, " 1 10.0 ms 1.0% 10.0 ms\n", 20);
	assert_occurs(words, "tiny", 1);
	assert_contains(words, "\ntiny1000 1 1.00 us <0.1% 1.00 us\n"
			       "leak 1 1 ns <0.1% 1 ns !\n"
			       "(1,000 more) 1.00 ms 0.1% 1.00 ms\n");
}

TEST(many_names_stages_and_problems_leave_it_short)
{
	struct profi_profile *p = new_profile(10 * SECOND, 1);
	const char *words;

	for (uint64_t i = 0; i < 20000; i++) {
		const char *name = format("n%u", (unsigned)i);

		add_stage(p, name, i, .ns = 100 * US + i);
		add_calls(p, name, ROOT, "work", .ns = 50 * US, .flags = i ? 0 : PROF_INFO_MISUSED);
		add_calls(p, "n19999", ROOT, name, .ns = 1);
		add_problem(p, "overlap", name, "at a.c:1", 2);
	}
	add_problem(p, "stray_stop", "io", "at b.c:2", 1);
	words = words_of(p);
	assert_in_range(occurrences(words, "\n"), 20, 120);
	assert_contains(words, "Stage n0:");
	assert_contains(words, "Stage n19999:");
	assert_contains(words, "\n19,987 shorter stages: ");
	assert_contains(words, "\noverlap \"n0\" (2 times): at a.c:1\n");
	assert_contains(words, "\nstray_stop \"io\": at b.c:2\n(19,995 more;");
}

TEST(deep_rows_show_their_level)
{
	struct profi_profile *p = new_profile(SECOND, 1);
	uint32_t parent = ROOT;
	const char *words;

	for (int i = 1; i <= 1000; i++)
		parent = add_calls(p, "main", parent, format("f%d", i), .ns = SECOND, .self_ns = MS,
				   .flags = i == 900 ? PROF_INFO_MISUSED : 0);
	words = words_of(p);
	assert_contains(words, "\n[60] f60 1 ");
	assert_contains(words, "\n[900] f900 1 ");
	assert_contains(words, "(100 more)");
	assert_contains(words, "(839 more)");
}

TEST(hostile_names_stay_text_and_aligned)
{
	struct profi_profile *p = hostile_profile();
	const char *words = words_of(p);

	assert_contains(words, "\ntwo\\x0alines 1 ");
	assert_contains(words, "\nr\xc3\xa9sum\xc3\xa9 1 ");
	assert_contains(words, "\n%s%n 1 ");
	assert_rows_end_with_the_titles(p, LENGTH(hostile_names));
}

TEST(long_names_of_any_script_keep_both_ends_and_stay_aligned)
{
	const char *units[] = {"x",        "\xe8\xa1\x8c", "e\xcc\x81",
			       "\xcc\x81", "\xff",         "\xf0\x9f\x9a\x80"};
	struct profi_profile *p = new_profile(SECOND, 1);
	uint32_t parent = ROOT;
	const char *name = "";

	for (size_t i = 0; i < 2 * LENGTH(units); i++) {
		name = "";
		for (int j = 0; j < 500; j++)
			name = format("%s%s", name, units[i / 2]);
		name = format("%sA%sZ", i % 2 ? "-" : "", name);
		parent = add_calls(p, "main", parent, name, .ns = MS);
		add_calls(p, name, ROOT, name, .ns = 2 * MS, .count = 2);
		add_problem(p, name, name, name, 1);
	}
	add_stage(p, "main", 0, .ns = SECOND);
	add_metadata(p, "command", name);
	assert_contains(words_of(p), "xxx...xxx");
	assert_contains(words_of(p), "xxxZ 1 ");
	assert_rows_end_with_the_titles(p, 2 * LENGTH(units));
}

TEST(the_largest_figures_fit_the_page)
{
	struct profi_profile *p = new_profile(1, UINT64_MAX);
	struct calls huge = {UINT64_MAX, UINT64_MAX, UINT64_MAX, 2, 1, UINT64_MAX, 1e300, 15, 0, 0};
	uint32_t parent = ROOT;

	add_stage_with(p, "main", 0, huge);
	for (int i = 0; i < 12; i++)
		parent = add_calls_with(p, "main", parent, repeated('a', 90 + (size_t)i), huge);
	add_calls_with(p, repeated('a', 90), ROOT, "b", huge);
	assert_contains(words_of(p), " 18,446,744,073,709,551,615 ");
}

TEST(printable_text_fits_any_buffer)
{
	const char *text = "a\x1b\xe8\xa1\x8c\xff-0123456789";
	char out[32];

	assert_string_equal(profi_printable(out, 24, text), "a\\x1b\xe8\xa1\x8c\\xff-0123456789");
	assert_string_equal(profi_printable(out, 14, text), "a\\x1b...56789");
	for (size_t size = 1; size < sizeof out; size++) {
		char *exact = keep(malloc(size), free);

		assert_in_range(strlen(profi_printable(exact, size, text)), 0, size - 1);
		terminal_columns(exact, "");
	}
}
