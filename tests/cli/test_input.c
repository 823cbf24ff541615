/* SPDX-License-Identifier: MIT */
/* Reading JSON profiles, good and bad. */
#include <fcntl.h>
#include <unistd.h>

#include "cli/inputs.h"
#include "mpi/launch.h"
#include "profile/pack.h"
#include "read/input.h"
#include "read/json/document.h"
#include "read/json/read.h"
#include "support/process.h"
#include "support/record.h"

#define HOSTILE "=<b>\"a,b;\\x41\n\033[31m\xff\xc3\xa9 12345678.5 [{"
#define EVERY_FORMAT "PROF_OUTPUT=run.json,run.txt,run.csv,run.folded,run.html"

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
	reported("run.html");
	assert_same_file("run.json", "out.json");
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

static uint64_t ns_outside_mpi(const char *text)
{
	return profi_profile_find_row(parsed(text), PROFI_ROW_EVENT, "main", "a")
		->values[PROFI_WORK]
		.count;
}

TEST(the_time_outside_mpi_is_read_as_it_would_be_written)
{
	/* A sum without its maximum is dropped, and that of a single process is worked out. */
	assert_int_equal(ns_outside_mpi(OF_RUNS("\"calls\": 1, \"sum_outside_mpi_s\": 2")), 0);
	assert_int_equal(
		ns_outside_mpi(HEAD "\"runs\": [], \"events\": [{" FIGURES ", \"calls\": 1}]}"),
		1000000000);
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
