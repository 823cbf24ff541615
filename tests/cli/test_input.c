/* SPDX-License-Identifier: MIT */
/* Reading JSON profiles, and what prof report makes of several. */
#include <fcntl.h>
#include <unistd.h>

#include "mpi/launch.h"
#include "profile/pack.h"
#include "read/input.h"
#include "read/json/document.h"
#include "read/json/read.h"
#include "report/profiles.h"
#include "support/process.h"
#include "support/record.h"

#define PROF "'" BUILD_DIR "/bin/prof'"
#define HOSTILE "=<b>\"a,b;\\x41\n\033[31m\xff\xc3\xa9 12345678.5 [{"
#define EVERY_FORMAT "PROF_OUTPUT=run.json,run.txt,run.csv,run.folded,run.html"

static void assert_same_file(const char *a, const char *b)
{
	assert_quiet(run_shell("diff %s %s", a, b));
}

static void assert_round_trip(void)
{
	assert_quiet(run_shell(PROF " report run.json -o b.json -o b.txt -o b.csv -o b.folded "
				    "-o b.html && for x in json txt csv folded html; do "
				    "diff run.$x b.$x || exit; done"));
}

static json_t *reported(const char *arguments)
{
	assert_quiet(run_shell(PROF " report -o out.json %s", arguments));
	return load_profile("out.json");
}

static void assert_refused(const char *arguments, const char *message)
{
	const struct run *run = assert_status(run_shell(PROF " report %s", arguments), 2);

	assert_string_equal(run->out, "");
	assert_occurs(run->err, "\n", 1);
	assert_contains(warnings(run), message);
}

static void work(void)
{
	IN_STAGE(HOSTILE, REPEAT (WARM) AROUND("outer", AROUND(HOSTILE, PROF_FLOPS(0.1))));
}

SCENARIO(rich_job)
{
	prof_set_metadata(HOSTILE, HOSTILE);
	prof_set_class(prof_event("outer"), HOSTILE);
	prof_set_gauge(HOSTILE, -2.5);
	on_threads(3, work);
	PROF_FLOPS(7);
	AROUND("again", AROUND("again", usleep(20000)));
	AROUND("enqueue", prof_device_record("kernel", 1000, 5000, 1e9, 64));
	PROF_STOP("stray");
	PROF_START("open");
}

TEST(a_rich_run_gives_the_same_bytes_in_every_format)
{
	json_t *profile;

	assert_success(
		run_scenario(rich_job, .env = {EVERY_FORMAT, "PROF_SAMPLE_HZ=1000", "PROF_MEMORY=1",
					       "PROF_PAPI=perf::PAGE-FAULTS,no\\\xff"}));
	profile = load_profile("run.json");
	member(json_array_get(member(profile, "runs"), 0), "series");
	member(event_row(profile, "main", "again"), "memory_peak_bytes");
	assert_round_trip();
}

/* Its launcher and the programs that it starts are not built for the sanitizers. */
#if !SANITIZED
MPI_TEST_ON(the_files_of_ranks_merge_as_their_jobs_would, openmpi)
{
	json_t *whole, *merged, *row;

	assert_quiet(mpi_compile(mpi, "mpicc", "'" SOURCE_DIR "/examples/mpi_cg.c' -o cg -lprof"));
	assert_success(mpi_run(mpi, 2, EVERY_FORMAT " PROF_SAMPLE_HZ=1000 ./cg 9"));
	assert_round_trip();
	assert_success(mpi_run(mpi, 2, "PROF_MPI_MERGE=0 PROF_OUTPUT=part%r.json ./cg 9"));
	whole = load_profile("run.json");
	merged = reported("part1.json run.json part0.json");
	row = event_row(merged, "solve", "matvec");
	assert_int_equal(length_of(merged, "runs"), 2);
	assert_int_equal(count_of(merged, "ranks"), 2);
	assert_int_equal(count_of(row, "ranks"), 2);
	assert_int_equal(count_of(row, "calls"), 2 * calls_in(whole, "solve", "matvec"));
	assert_int_equal(count_of(totals(merged), "bytes_sent"),
			 2 * count_of(totals(whole), "bytes_sent"));
}

TEST(device_work_gives_the_same_bytes_in_every_format)
{
	if (!file_exists(BUILD_DIR "/examples/opencl_fem"))
		skip_for_lack_of("OpenCL");
	assert_success(run_shell(EVERY_FORMAT " POCL_CACHE_DIR='" BUILD_DIR
					      "/tests/opencl/pocl-cache' '" BUILD_DIR
					      "/examples/opencl_fem'"));
	assert_round_trip();
}
#endif

static void save(const struct profi_profile *profile, const char *path)
{
	assert_int_equal(profi_report_to_path(profile, path), 0);
}

static struct profi_profile *parsed(const char *text)
{
	struct profi_profile *profile = keep(calloc(1, sizeof *profile), release_profile);
	struct profi_phrase why;

	if (!profi_read_json(profile, text, strlen(text), &why))
		fail_with("%s", why.text);
	return profile;
}

TEST(large_counts_and_long_times_read_back_exactly)
{
	static const uint64_t numbers[] = {1,
					   999999999999999,
					   1000000000000001,
					   (UINT64_C(1) << 53) + 1,
					   10000000100000000,
					   INT64_MAX,
					   (uint64_t)INT64_MAX + 2,
					   UINT64_MAX};

	for (size_t i = 0; i < LENGTH(numbers); i++) {
		uint64_t n = numbers[i];
		struct profi_profile *before = new_profile(n, 1), *after;
		const struct profi_row *row;

		add_calls(before, "main", ROOT, "a", .ns = n, .bytes = n, .flops = (double)n / 3);
		assert_int_equal(profi_profile_add_peak(before, HOSTILE, n), 0);
		assert_int_equal(profi_profile_list_counter(before, HOSTILE), 0);
		assert_int_equal(profi_profile_add_counter(before, "main", "a", HOSTILE,
							   (struct profi_counter_sum){n, 1}),
				 0);
		save(before, "a.json");
		after = parsed(read_file("a.json"));
		row = profi_profile_find_row(after, PROFI_ROW_EVENT, "main", "a");
		assert_int_equal(row->values[PROFI_TIME].count, n);
		assert_int_equal(row->values[PROFI_BYTES].count, n);
		save(after, "b.json");
		assert_string_equal(read_file("b.json"), read_file("a.json"));
	}
}

static void reverse(json_t *array)
{
	for (size_t i = 1; i < json_array_size(array); i++) {
		json_array_insert(array, 0, json_array_get(array, i));
		json_array_remove(array, i + 1);
	}
}

TEST(layout_order_and_unknown_keys_change_nothing)
{
	static const char *const arrays[] = {"events", "stages", "tree", "metadata", "problems"};
	json_t *profile = run_profiled(rich_job).profile, *tree = member(profile, "tree"), *node;
	size_t i;

	for (i = 0; i < LENGTH(arrays); i++)
		reverse(member(profile, arrays[i]));
	json_array_foreach(tree, i, node)
	{
		json_t *parent = member(node, "parent");

		if (json_is_integer(parent))
			json_integer_set(parent, (json_int_t)json_array_size(tree) - 1 -
							 json_integer_value(parent));
		json_object_set_new(node, "later", json_pack("[{s:f}]", "x", -1e300));
	}
	assert_int_equal(json_dump_file(profile, "a.json", JSON_INDENT(4) | JSON_SORT_KEYS), 0);
	assert_quiet(run_shell("{ printf '\\357\\273\\277'; sed 's/$/\\r/' a.json; } | " PROF
			       " report /dev/stdin -o b.json"));
	assert_same_file("run.json", "b.json");
}

#define HEAD "{\"format\": \"prof\", \"version\": 1, \"elapsed_s\": 2, "
#define FIGURES \
	"\"stage\": \"main\", \"name\": \"a\", \"time_s\": 1, \"self_s\": 1, \"max_thread_s\": 1"
#define EVENT(members) HEAD "\"events\": [{" FIGURES ", " members "}]}"
#define PATH(members) HEAD "\"events\": [], \"tree\": [{" FIGURES ", \"calls\": 1, " members "}]}"
#define PROGRAMS(elements) HEAD "\"events\": [], \"programs\": [" elements "]}"
#define SERIES(members) HEAD "\"events\": [], \"series\": {\"bin_s\": 1e-9, " members "}}"

TEST(bad_input_gets_one_line_with_the_file_and_the_cause)
{
	static const char *const cases[][2] = {
		{" \r\n", "it is empty"},
		{"Profile of ./cg", "it is not a JSON profile"},
		{"\xff\xfe{", "it is not a JSON profile in UTF-8"},
		{"{\"traceEvents\": []}", "it is not a profile"},
		{"{\"format\": \"prof\", \"version\": 2}", "its format version, 2, is newer"},
		{HEAD "\"events\": [nu", "it is truncated"},
		{HEAD "\n\"events\": [,]}", "it is not valid JSON: line 2"},
		{HEAD "\"events\": {}}", "\"events\" is not an array"},
		{EVENT("\"flops\": 1"), "\"calls\" of events[0] is missing"},
		{EVENT("\"calls\": -1"), "\"calls\" of events[0] is not a whole"},
		{EVENT("\"calls\": 1.5"), "\"calls\" of events[0] is not a whole"},
		{EVENT("\"calls\": \"1\""), "\"calls\" of events[0] is not a whole"},
		{EVENT("\"calls\": 18446744073709551616"), "\"calls\" of events[0] is not a whole"},
		{EVENT("\"calls\": 1, \"max_s\": 18446744073.709551616"), "\"max_s\" of events[0]"},
		{EVENT("\"calls\": 1, \"name_hex\": \"4100\""), "\"name_hex\" of events[0]"},
		{EVENT("\"calls\": 1, \"time_error_s\": -1"),
		 "\"time_error_s\" of events[0] is neg"},
		{EVENT("\"calls\": 1, \"counters\": {\"A\": 1, \"\\\\x41\": 2}"),
		 "\"counters\" of events[0] names one twice"},
		{EVENT("\"calls\": 1, \"counters\": {\"A\": 1}, \"counter_calls\": {\"A\": 2}"),
		 "\"counter_calls\" of events[0] is more than calls"},
		{SERIES("\"samples\": 1"), "\"samples\" does not agree"},
		{SERIES("\"first_s\": 0, \"last_s\": 1e-9"), "\"samples\" does not agree"},
		{EVENT("\"calls\": 1}, {" FIGURES), "\"name\" of events[1] repeats"},
		{HEAD "\"stages\": [], \"events\": [{" FIGURES "}]}",
		 "\"stage\" of events[0] is not"},
		{PROGRAMS("{\"name\": \"a/b\"}"), "\"name\" of programs[0] has a slash"},
		{PROGRAMS("{\"name\": \"a\"}, {\"name\": \"a\", \"file\": \"b\"}"),
		 "\"name\" of programs[1] repeats"},
		{PROGRAMS("{\"name\": \"a\", \"rank_ranges\": [[2, 1]]}"),
		 "\"rank_ranges\" of programs[0] is not"},
		{PATH("\"parent\": 0"), "\"parent\" of tree[0] leads round"},
		{PATH("\"parent\": 1"), "\"parent\" of tree[0] is not in the tree"},
	};

	for (size_t i = 0; i < LENGTH(cases); i++) {
		write_file("bad.json", cases[i][0]);
		assert_refused("bad.json", format("bad.json: %s", cases[i][1]));
	}
	write_file("good.json", EVENT("\"calls\": 3.0"));
	assert_int_equal(calls_in(reported("good.json"), "main", "a"), 3);
	assert_refused("good.json none.json -o b.json", "none.json: No such file");
	assert_false(file_exists("b.json"));
	write_file("bad.json", format("{\"a\": %s", repeated('[', PROFI_JSON_MOST_NESTING)));
	assert_refused("bad.json", "deeper than the limit of 64");
	assert_return_code(truncate("bad.json", ((off_t)PROFI_INPUT_MOST_MIB << 20) + 1), errno);
	assert_refused("bad.json", "larger than the limit of 512 MiB");
}

#define HISTORY(members) EVENT("\"calls\": 2, \"history\": {" members "}")
#define ONE_BIN "\"calls\": [2], \"time_s\": [1]"
#define BY_RANK(width, bin) \
	EVENT("\"calls\": 1, \"by_rank\": {\"bin_ranks\": " width ", \"bins\": [" bin "]}")
#define SAMPLE(members) PATH("\"wait_samples\": [{\"role\": \"send\", " members "}]")

TEST(a_bad_history_or_rank_or_sample_is_refused_by_its_key)
{
	static const char *const cases[][2] = {
		{EVENT("\"calls\": 1, \"history\": []"),
		 "\"history\" of events[0] is not an object"},
		{HISTORY("\"bin_s\": 1e-9, \"calls\": [1, 1], \"time_s\": [1]"),
		 "\"history\" of events[0] has too many bins, or not a time for each"},
		{HISTORY(ONE_BIN), "\"bin_s\" of events[0] is not a power of two"},
		{HISTORY("\"bin_s\": 3e-9, " ONE_BIN),
		 "\"bin_s\" of events[0] is not a power of two"},
		{HISTORY("\"bin_s\": 1e-9, \"calls\": 2"),
		 "\"calls\" of events[0] is not an array"},
		{HISTORY("\"bin_s\": 1e-9, \"calls\": [\"2\"], \"time_s\": [1]"),
		 "\"calls\" of events[0] is not a number"},
		{HISTORY("\"bin_s\": 1e-9, \"calls\": [2], \"time_s\": [-1]"),
		 "\"time_s\" of events[0] is not"},
		{EVENT("\"calls\": 1, \"by_rank\": []"),
		 "\"by_rank\" of events[0] is not an object"},
		{EVENT("\"calls\": 1, \"by_rank\": {\"bins\": 1}"),
		 "\"bins\" of events[0] is not an array"},
		{BY_RANK("3", "{\"rank\": 0}"), "\"bin_ranks\" of events[0] is not a power of two"},
		{BY_RANK("1", "{\"rank\": 1024}"), "\"by_rank\" of events[0] has a rank beyond"},
		{BY_RANK("1", "{\"rank\": -1}"), "\"rank\" of events[0] is not"},
		{BY_RANK("1", "{\"rank\": 0, \"outside_mpi_s\": \"1\"}"),
		 "\"outside_mpi_s\" of events[0] is not"},
		{BY_RANK("1", "{\"rank\": 0, \"host\": 5}"), "\"host\" of events[0] is not"},
		{PATH("\"wait_samples\": {}"), "\"wait_samples\" of tree[0] is not an array"},
		{PATH("\"wait_samples\": [{\"role\": 1}]"), "\"role\" of tree[0] is not"},
		{SAMPLE("\"size_class\": -1"), "\"size_class\" of tree[0] is not a whole"},
		{SAMPLE("\"lengths_s\": 1"), "\"lengths_s\" of tree[0] is not an array"},
		{SAMPLE("\"lengths_s\": [null, -1]"), "\"lengths_s\" of tree[0] is not"},
	};

	for (size_t i = 0; i < LENGTH(cases); i++) {
		write_file("bad.json", cases[i][0]);
		assert_refused("bad.json", format("bad.json: %s", cases[i][1]));
	}
}

static const char *history_of_bins(size_t count)
{
	const char *ones = "1";

	while (--count)
		ones = format("%s, 1", ones);
	return format(HISTORY("\"bin_s\": 1e-9, \"calls\": [%s], \"time_s\": [%s]"), ones, ones);
}

TEST(a_history_may_have_64_bins_and_no_more)
{
	write_file("a.json", history_of_bins(64));
	assert_int_equal(
		length_of(member(event_row(reported("a.json"), "main", "a"), "history"), "calls"),
		64);
	write_file("a.json", history_of_bins(65));
	assert_refused("a.json", "\"history\" of events[0] has too many bins");
}

#define RUN(digit) "{\"id\": \"00000000000000000000000" digit "\", \"elapsed_s\": 1, \"ranks\": 3}"
#define OF_RUNS(members) \
	HEAD "\"runs\": [" RUN("1") ", " RUN("2") "], \"events\": [{" FIGURES ", " members "}]}"
#define TRACK(sum) "{\"kind\": \"power_w\", \"bins\": [[0, " sum ", 1]]}"

TEST(odd_figures_that_are_accepted_pack_and_read_back_as_they_were_written)
{
	static const char *const cases[] = {
		EVENT("\"calls\": 1, \"time_error_s\": -0.0"),
		EVENT("\"calls\": 1, \"histogram\": [[5, 18446744073709551615], [5, 1]]"),
		OF_RUNS("\"calls\": 1, \"ranks\": 0, \"sum_rank_s\": 2"),
		OF_RUNS("\"calls\": 1, \"ranks\": 3, \"sum_rank_s\": 2"),
		SERIES("\"samples\": 9223372036854775808, \"first_s\": 0, \"last_s\": 1e-9, "
		       "\"tracks\": [" TRACK("-1e308") ", " TRACK("-1e308") ", " TRACK("null") "]"),
	};

	for (size_t i = 0; i < LENGTH(cases); i++) {
		struct profi_profile *profile = parsed(cases[i]), unpacked = {0};
		void *packed;
		size_t size;

		save(profile, "a.json");
		save(parsed(read_file("a.json")), "b.json");
		assert_string_equal(read_file("b.json"), read_file("a.json"));
		assert_int_equal(profi_profile_merge(profile, parsed(cases[i])), 0);
		assert_int_equal(profi_profile_pack(profile, &packed, &size), 0);
		assert_int_equal(profi_profile_unpack(&unpacked, keep(packed, free), size), 0);
		profi_profile_free(&unpacked);
	}
}

TEST(damaged_text_is_refused_or_gives_a_profile_that_can_be_written)
{
	static const char *const formats[] = {".txt", ".json", ".csv", ".folded", ".html"};
	int null = open("/dev/null", O_WRONLY | O_CLOEXEC), read_count = 0;
	unsigned seed = 1;
	char *text;
	size_t size;

	run_profiled(rich_job, .env = {"PROF_SAMPLE_HZ=100"});
	text = read_file("run.json");
	size = strlen(text);
	for (int i = 0; i < 600; i++) {
		size_t at = (size_t)rand_r(&seed) % (size - 1);
		struct profi_profile profile = {0};
		struct profi_phrase why;
		char original = text[at];

		if (i % 4 == 0) {
			assert_false(
				profi_read_json(&profile, text, at + 1 - (at + 2 == size), &why));
			assert_contains(why.text, "truncated");
		}
		text[at] = "0179-.e\"\\[},x"[rand_r(&seed) % 13];
		if (profi_read_json(&profile, text, size, &why))
			assert_int_equal(
				profi_report_to_fd(
					&profile, profi_format_of(formats[read_count++ % 5]), null),
				0);
		profi_profile_free(&profile);
		text[at] = original;
	}
	close(null);
	assert_in_range(read_count, 1, 599);
}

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
