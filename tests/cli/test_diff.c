/* SPDX-License-Identifier: MIT */
/* prof diff, on profiles with known figures. */
#include <unistd.h>

#include "cli/sides.h"

TEST(two_runs_are_compared_by_stage_and_event_with_the_largest_change_first)
{
	struct profi_profile *old = new_run(1000), *new = new_run(1000);

	add_calls(old, "main", ROOT, "read", .ns = 400 * MS);
	add_calls(new, "main", ROOT, "read", .ns = 300 * MS);
	add_calls(old, "main", ROOT, "steady", .ns = 100 * MS);
	add_calls(new, "main", ROOT, "steady", .ns = 101 * MS, .flags = PROF_INFO_ESTIMATED);
	add_calls(old, "solve", ROOT, "read", .ns = 200 * MS, .count = 10, .flops = 2e9);
	add_calls(new, "solve", ROOT, "read", .ns = 500 * MS, .count = 20, .flops = 3e9);
	values_of(new, PROFI_ROW_EVENT, "solve", "read")[PROFI_BYTES_SENT].count = 64;
	add_calls(old, "main", ROOT, "before", .ns = 50 * MS);
	add_calls(new, "main", ROOT, "after", .ns = 20 * MS, .count = 3);
	save(old, "old.json");
	save(new, "new.json");
	assert_contains(
		shown("old.json new.json", 0),
		"the noise is unknown with one run a side\n\n"
		"event stage old new change\n"
		"(whole run) 1.00 s 1.00 s +0.0%\n"
		"read solve 200 ms 500 ms +150.0% slower\n"
		"calls 10 -> 20 (+100.0%), flops 2.00 G -> 3.00 G (+50.0%), bytes_sent 0 -> 64\n"
		"read main 400 ms 300 ms -25.0% faster\n"
		"before main 50.0 ms - gone\ncalls 1\n"
		"after main - 20.0 ms new\ncalls 3\n"
		"steady main 100 ms 101 ms +1.0% ~\n");
}

TEST(one_run_a_side_is_held_to_the_limit_alone)
{
	save(run_with_event("solve", 1000, 1000), "old.json");
	save(run_with_event("solve", 1100, 1000), "at.json");
	save(run_with_event("solve", 1110, 1000), "above.json");
	assert_contains(shown("old.json at.json" GATE, 0), "PASS: 0 of 2 rows");
	assert_contains(shown("old.json above.json" GATE, 1),
			"\"solve\": 1.00 s -> 1.11 s +11.0%, 52.6% of the run\n");
	diff("above.json old.json" GATE, 0);
}

TEST(a_slowdown_fails_through_slow_phases)
{
	SAVE_RUNS("new", 0, 1300, 1310, 1305, 1820, 1830);
	SAVE_RUNS("steady", 0, STEADY);
	SAVE_RUNS("phases", 0, 1000, 1010, 1400, 1410, 1405);
	assert_contains(shown("phases new" GATE, 1),
			"the whole run: 1.41 s -> 1.82 s +29.5%, noise");
	diff("steady/*.json --vs new/*.json" GATE, 1);
	diff("steady new", 0);
}

TEST(equal_programs_pass_through_outliers_and_slow_phases)
{
	SAVE_RUNS("old", 0, 1000, 1010, 1005, 1400, 1410);
	SAVE_RUNS("phase", 0, 1000, 1010, 1405, 1400, 1410);
	SAVE_RUNS("outlier", 0, 1000, 1010, 1005, 1400, 9000);
	diff("old phase" GATE, 0);
	diff("old outlier" GATE, 0);
}

TEST(a_change_within_the_noise_passes_as_unclear)
{
	SAVE_RUNS("old", 0, 700, 850, 1000, 1150, 1300);
	SAVE_RUNS("new", 0, 850, 1000, 1150, 1300, 1450);
	assert_contains(shown("old new" GATE, 0), "2 unclear");
}

TEST(the_quickest_calls_decide_what_the_noise_leaves_unclear)
{
	static const struct {
		const char *name;
		uint64_t more_ms, quickest_us;
	} sides[] = {{"old", 0, 6000}, {"busy", 150, 6000}, {"slower", 150, 7000}};

	for (size_t s = 0; s < LENGTH(sides); s++) {
		for (uint64_t i = 0; i < 5; i++) {
			struct profi_profile *p = new_run(2000);

			add_calls(p, "main", ROOT, "solve", .ns = sides[s].quickest_us * US);
			add_calls(p, "main", ROOT, "solve", .count = 99,
				  .ns = (700 + 150 * i + sides[s].more_ms) * MS);
			save(p, format("%s%d.json", sides[s].name, (int)i));
		}
	}
	assert_contains(shown("old*.json --vs busy*.json" GATE, 0), "1 unclear");
	assert_contains(shown("old*.json --vs slower*.json" GATE, 1),
			"but +16.7% even at the pace of its quickest call");
}

/* Five runs of 100 calls, all but one of which are kept waiting, and longer in each run. */
static void save_paced(const char *side, const uint64_t call_us[5], uint64_t waits_ms)
{
	for (uint64_t i = 0; i < 5; i++) {
		struct profi_profile *p = new_run(3000);

		add_calls(p, "main", ROOT, "solve", .ns = call_us[i] * US);
		add_calls(p, "main", ROOT, "solve", .count = 99,
			  .ns = 99 * call_us[i] * US + (waits_ms + 150 * i) * MS);
		save(p, format("%s%d.json", side, (int)i));
	}
}
#define SAVE_PACED(side, waits_ms, ...) save_paced(side, (uint64_t[]){__VA_ARGS__}, waits_ms)

TEST(the_quickest_calls_show_a_slowdown_that_the_noise_hides)
{
	SAVE_PACED("old", 300, 5000, 5000, 5000, 5000, 5000);
	SAVE_PACED("new", 150, 6500, 6500, 6500, 6500, 6500);
	assert_contains(shown("old*.json --vs new*.json" GATE, 1), "but +30.0% even at the pace");
}

TEST(a_call_far_quicker_than_the_rest_does_not_speak_for_them)
{
	SAVE_PACED("old", 500, 10, 10, 10, 10, 10);
	SAVE_PACED("new", 500, 20, 20, 20, 20, 20);
	diff("old*.json --vs new*.json" GATE, 0);
}

TEST(the_ends_decide_if_a_slow_phase_caught_more_runs_of_one_side)
{
	SAVE_PACED("old", 0, 5000, 8000, 8000, 8000, 8000);
	SAVE_PACED("slower", 0, 6500, 6500, 6500, 6500, 10400);
	SAVE_PACED("equal", 0, 8000, 8000, 8000, 8000, 8000);
	diff("old*.json --vs slower*.json" GATE, 1);
	diff("old*.json --vs equal*.json" GATE, 0);
}

TEST(long_calls_at_an_unchanged_pace_fail_only_if_every_run_has_them)
{
	SAVE_PACED("old", 3000, 5000, 5000, 5000, 5000, 50000);
	SAVE_PACED("steady", 3000, 5000, 5000, 5000, 5000, 5000);
	SAVE_PACED("new", 6000, 5000, 5000, 5000, 5000, 5000);
	assert_contains(shown("old*.json --vs new*.json" GATE, 0), "1 unclear");
	diff("steady*.json --vs new*.json" GATE, 1);
}

TEST(scattered_quickest_calls_are_held_to_the_noise_of_steady_times)
{
	static const uint64_t ms[] = {1000, 1010, 1005, 995, 1400};

	for (uint64_t i = 0; i < 10; i++) {
		struct profi_profile *p = new_run(3000);
		uint64_t tenths = i < 5 ? 10 : 13;

		add_calls(p, "main", ROOT, "solve", .ns = (4 + i % 5) * tenths * 100 * US);
		add_calls(p, "main", ROOT, "solve", .count = 99,
			  .ns = ms[i % 5] * tenths * 100 * US);
		save(p, format("%s%d.json", i < 5 ? "old" : "new", (int)i));
	}
	assert_contains(shown("old*.json --vs new*.json" GATE, 1), "but +30.0% even at the pace");
}

TEST(a_change_of_a_few_time_slices_fails_only_if_every_run_has_it)
{
	SAVE_RUNS("old", 100, 3, 3, 3, 3, 7);
	SAVE_RUNS("steady", 100, 3, 3, 3, 3, 3);
	SAVE_RUNS("new", 100, 4, 7, 7, 7, 7);
	assert_contains(shown("old new" GATE, 0), "1 unclear");
	diff("steady new" GATE, 1);
}

TEST(a_side_whose_fastest_run_is_no_slower_is_unclear)
{
	SAVE_RUNS("old", 0, STEADY);
	SAVE_RUNS("new", 0, 1000, 1400, 1405, 1410, 1415);
	assert_contains(shown("old new" GATE, 0), "2 unclear");
}

TEST(the_margin_for_noise_grows_with_the_number_of_rows)
{
	static const uint64_t ms[] = {940, 970, 1000, 1030, 1060};

	for (int events = 1; events <= 40; events += 39) {
		for (int i = 0; i < 10; i++) {
			struct profi_profile *p = new_run(40 * ms[i % 5]);

			for (int e = 0; e < events; e++)
				add_calls(p, "main", ROOT, format("e%d", e),
					  .ns = ms[i % 5] * (i >= 5 && !e ? 1140 : 1000) * US);
			save(p, format("%s%d.json", i < 5 ? "old" : "new", i));
		}
		diff("old*.json --vs new*.json" GATE, events == 1);
	}
}

TEST(a_small_event_fails_only_if_the_least_share_is_lowered)
{
	save(run_with_event("small", 5, 1000), "old.json");
	save(run_with_event("small", 10, 1000), "new.json");
	diff("old.json new.json" GATE, 0);
	diff("old.json new.json --min-share 0.5%" GATE, 1);
}

TEST(time_outside_events_fails_the_whole_run)
{
	SAVE_RUNS("old", 100, STEADY);
	SAVE_RUNS("new", 400, STEADY);
	assert_contains(shown("old new" GATE, 1), "FAIL: 1 of 2 rows");
}

TEST(a_large_new_event_fails_unless_the_run_is_no_slower)
{
	save(run_with_event("a", 300, 700), "old.json");
	save(run_with_event("b", 300, 700), "renamed.json");
	save(run_with_event("b", 380, 700), "added.json");
	diff("old.json renamed.json" GATE, 0);
	assert_contains(shown("old.json added.json" GATE, 1),
			"\"b\": new, in a run that changed by +8.0%, 35.2% of the run\n");
}

TEST(device_time_is_a_row_of_its_own)
{
	for (uint64_t i = 1; i <= 2; i++) {
		struct profi_profile *p = new_run(1000);
		union profi_value *values = values_of(p, PROFI_ROW_EVENT, "main", "kernel");

		values[PROFI_RANKS].count = values[PROFI_THREADS].count = 1;
		values[PROFI_DEVICE_CALLS].count = 1;
		values[PROFI_DEVICE_TIME].count = i * 100 * MS;
		save(p, i == 1 ? "old.json" : "new.json");
	}
	assert_contains(shown("old.json new.json" GATE, 1),
			"kernel (device) 100 ms 200 ms +100.0% FAILS\n");
}

TEST(the_files_of_ranks_are_one_run_and_unlike_ranks_are_warned_of)
{
	for (uint32_t rank = 0; rank < 2; rank++) {
		struct profi_profile *p = new_profile(SECOND, 1);

		add_calls(p, "main", ROOT, "solve", .ns = (rank + 1) * 400 * MS);
		values_of(p, PROFI_ROW_EVENT, "main", "solve")[PROFI_BUSIEST_RANK].count = rank;
		save(p, format("new.%u.json", rank));
	}
	save(run_with_event("solve", 800, 200), "old.json");
	assert_contains(shown("old.json --vs new.*.json", 0),
			"1 old run of 1 rank with 1 thread against 1 new run of 2 ranks");
	assert_contains(shown("old.json --vs new.*.json", 0), "solve 800 ms 800 ms +0.0%\n\n");
	assert_contains(shown("old.json --vs new.*.json --all", 0), "+0.0%\ncalls 1 -> 2");
	assert_contains(diff("old.json --vs new.*.json", 0)->err,
			"prof: warning: the sides differ in size: the old has 1 rank with 1 "
			"thread, the new 2 ranks; prof scale ");
}

TEST(merged_runs_count_as_their_mean)
{
	save(run_with_event("solve", 400, 600), "a.json");
	save(run_with_event("solve", 600, 400), "b.json");
	assert_quiet(run_shell(PROF " report a.json b.json -o old.json"));
	save(run_with_event("solve", 500, 500), "new.json");
	assert_contains(shown("old.json new.json" GATE, 0), "solve 500 ms 500 ms +0.0%\n\n");
	assert_contains(diff("old.json new.json", 0)->err, "the old side has runs merged");
}

SCENARIO(job_that_dies)
{
	PROF_START("solve");
	_exit(0);
}

TEST(a_live_folder_is_a_side_and_an_unfinished_run_is_warned_of)
{
	const struct run *run;

	assert_quiet(run_scenario(job_that_dies, .env = {"PROF_LIVE=live"}));
	save(run_with_event("solve", 1000, 0), "old.json");
	run = diff("old.json live", 0);
	assert_contains(run->err, "the new side has an unfinished run");
	assert_contains(run->out, "> open");
}

TEST(many_events_fit_on_a_page)
{
	struct profi_profile *old = new_run(100000), *new = new_run(100000);
	const char *text;

	for (uint64_t i = 0; i < 2000; i++) {
		add_calls(old, "main", ROOT, format("e%d", (int)i), .ns = MS);
		add_calls(new, "main", ROOT, format("e%d", (int)i),
			  .ns = (i % 10 ? 1 : 200 + i) * MS);
	}
	save(old, "old.json");
	save(new, "new.json");
	text = shown("old.json new.json --min-share 0%" GATE, 1);
	assert_in_range(occurrences(text, "\n"), 30, 50);
	assert_contains(text, "+0.0%\ne1990 ");
	assert_contains(text, "200 slower, 1,801 about as long as before; --all shows the other");
	assert_contains(text, "(190 more)\n");
}

TEST(hostile_names_stay_text)
{
	struct profi_profile *p = hostile_profile();

	add_calls(p, repeated('s', 300), ROOT, repeated('e', 300), .ns = 30 * SECOND);
	save(new_run(1000), "old.json");
	save(p, "new.json");
	assert_contains(shown("old.json new.json --all --min-share 0% --fail-above 0%", 1),
			"\\x1b[31mred");
}

TEST(colour_is_for_a_terminal_that_does_not_refuse_it)
{
	const char *command =
		"script -qec \"" PROF " diff old.json new.json\" /dev/null </dev/null";

	save(run_with_event("solve", 1000, 0), "old.json");
	save(run_with_event("solve", 2000, 0), "new.json");
	assert_contains(assert_success(run_shell("TERM=xterm NO_COLOR= %s", command))->out,
			"\033[31mslower\033[0m");
	assert_lacks(assert_success(run_shell("TERM=xterm NO_COLOR=1 %s", command))->out, "\033");
}

TEST(bad_usage_and_input_get_one_line_and_status_2)
{
	static const char *const cases[][2] = {
		{"", "no old run"},
		{"a.json", "no new run"},
		{"--vs a.json", "no old run"},
		{"a.json a.json a.json", "need --vs"},
		{"a.json --vs a.json --vs a.json", "twice"},
		{"a.json a.json --fail-above 0.1", "needs a percentage"},
		{"a.json a.json --fail-above nan%", "needs a percentage"},
		{"a.json a.json --fail-above -5%", "needs a percentage"},
		{"a.json a.json --min-share 101%", "at most 100%"},
		{"a.json missing.json", "missing.json"},
		{"a.json bad", "bad/cut.json"},
		{"a.json empty", "empty"},
		{"a.json a.json --vs a.json", "a.json"},
		{"a.json a.json -o a.folded", "ends in .txt, .csv, .json, .md or .html"},
		{"a.json a.json >/dev/full", "cannot write"},
	};

	save(new_run(1000), "a.json");
	mkdir("empty", 0700);
	mkdir("bad", 0700);
	write_file("bad/cut.json", "{\"format\": \"prof\"");
	for (size_t i = 0; i < LENGTH(cases); i++) {
		const struct run *run = diff(cases[i][0], 2);

		assert_contains(run->err, cases[i][1]);
		assert_occurs(run->err, "\n", 1);
		assert_string_equal(run->out, "");
	}
}

/* Each of 100 threads runs the kernel once, and none beside another. */
static struct profi_profile *run_in_steps(uint64_t ms, uint32_t flags)
{
	struct profi_profile *p = new_run(1000);

	add_calls(p, "main", ROOT, "kernel", .ns = ms * MS, .threads = 100, .wall_ns = ms * MS,
		  .flags = flags);
	return p;
}

TEST(rows_go_by_wall_time_unless_a_run_was_stored_without_it)
{
	save(run_in_steps(500, 0), "old.json");
	save(run_in_steps(500, PROFI_LACKS_WALL), "stored.json");
	save(run_in_steps(800, 0), "new.json");
	assert_contains(shown("old.json new.json" GATE, 1),
			"\nkernel 500 ms 800 ms +60.0% FAILS\n");
	assert_contains(shown("stored.json old.json" GATE, 0), "\nkernel 5.00 ms 5.00 ms +0.0%\n");
}
