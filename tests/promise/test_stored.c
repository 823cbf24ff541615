/* SPDX-License-Identifier: MIT */
/* What the first release stored, and the program that it was stored from; see the script store. */
#include "lists.h"
#include "mpi/launch.h"
#include "profile/metrics.h"

#define STORED SOURCE_DIR "/tests/promise/stored/0.1.0/"

static void assert_setup(const json_t *profile)
{
	json_t *element = event_row(profile, "setup", "element");
	json_t *peak = json_array_get(member(profile, "peaks"), 0);

	assert_tree(profile, "setup",
		    "allocate in Host assemble(element) file=caf\xef\xbf\xbd(read)");
	assert_int_equal(count_of(element, "calls"), 40);
	assert_int_equal(count_of(element, "threads"), 4);
	assert_int_equal(count_of(element, "ranks"), 2);
	assert_int_equal(count_of(element, "bytes"), 2560);
	assert_real_equal(real_of(event_row(profile, "setup", "assemble"), "flops"), 4000);
	assert_real_equal(real_of(outside_events(profile, "setup"), "flops"), 1);
	assert_int_equal(count_of(event_row(profile, "setup", "read"), "reentries"), 2);
	assert_string_equal(
		text_of(event_row(profile, "setup", "file=caf\xef\xbf\xbd"), "name_hex"),
		"66696c653d636166e9");
	assert_string_equal(text_of(peak, "name"), "Kokkos Host");
	assert_int_equal(count_of(peak, "bytes"), 3000);
}

static void assert_solve(const json_t *profile)
{
	static const struct {
		const char *key;
		double value;
	} work[] = {
		{"messages_sent", 6},        {"bytes_sent", 3600},   {"messages_received", 6},
		{"bytes_received", 3600},    {"reductions", 2},      {"collectives", 2},
		{"collective_bytes", 32},    {"rma_calls", 2},       {"rma_bytes", 64},
		{"io_bytes_written", 160},   {"io_bytes_read", 80},  {"device_calls", 4},
		{"device_time_s", 12e-6},    {"device_flops", 4000}, {"device_bytes", 1024},
		{"device_transfer_s", 2e-6},
	};
	json_t *step = event_row(profile, "solve", "step");
	json_t *pair = json_array_get(member(profile, "peers"), 0);

	for (size_t i = 0; i < LENGTH(work); i++) {
		assert_near(real_of(step, work[i].key), work[i].value, 1e-12);
		assert_near(real_of(totals(profile), work[i].key), work[i].value, 1e-12);
	}
	assert_true(has_flag(step, "open"));
	assert_int_equal(
		count_of(tree_node(profile, "solve", "step/exchange/MPI_Sendrecv"), "calls"), 6);
	assert_int_equal(calls_in(profile, "solve", "tiny"), 200000);
	assert_int_equal(count_of(pair, "to"), 1);
	assert_int_equal(count_of(pair, "bytes"), 2400);
}

/* These follow from the program's text. */
static void assert_figures(const json_t *profile)
{
	json_t *switched = event_row(profile, "main", "switched");

	assert_int_equal(count_of(profile, "ranks"), 2);
	assert_int_equal(count_of(profile, "threads"), 6);
	assert_string_equal(metadata_of(profile, "host"), "node");
	assert_string_equal(metadata_of(profile, "mesh"), "cube \xef\xbf\xbd");
	assert_int_equal(problem_count(profile, "stray_stop", "never started"), 2);
	assert_int_equal(count_of(switched, "calls"), 2);
	assert_real_equal(real_of(switched, "flops"), 0);
	assert_string_equal(text_of(switched, "class"), "kernels");
	assert_setup(profile);
	assert_solve(profile);
}

/* One rank had a budget, and the other had a counter and measured memory. */
static void assert_settings_show(const json_t *profile)
{
	json_t *tiny = event_row(profile, "solve", "tiny");
	json_t *assemble = event_row(profile, "setup", "assemble");

	assert_true(has_flag(tiny, "estimated"));
	assert_in_range(count_of(tiny, "untimed_calls"), 100000, 199999);
	assert_true(real_of(tiny, "time_error_s") > 0);
	assert_true(json_is_null(member(member(tiny, "counters"), "perf::PAGE-FAULTS")));
	assert_int_equal(count_of(member(assemble, "counter_calls"), "perf::PAGE-FAULTS"), 2);
	assert_true(count_of(assemble, "memory_peak_bytes") > 1 << 20);
}

/* These are a reader's own words, and its own choice among the ranks. */
static bool is_judged(const char *key)
{
	return strcmp(key, "message") == 0 || strcmp(key, "slowest_rank") == 0;
}

/* Later versions may add keys, and round differently. */
static void assert_within(json_t *old, json_t *now, const char *path)
{
	const char *key;
	json_t *value;
	size_t i;

	if (json_is_object(old) && json_is_object(now)) {
		json_object_foreach(old, key, value) if (!is_judged(key))
			assert_within(value, json_object_get(now, key), format("%s.%s", path, key));
	} else if (json_is_array(old) && json_array_size(old) == json_array_size(now)) {
		json_array_foreach(old, i, value)
			assert_within(value, json_array_get(now, i), format("%s[%zu]", path, i));
	} else if (json_is_real(old) && json_is_number(now)) {
		/* A deviation is the root of a small difference between large numbers. */
		double tolerance = strstr(path, "stddev_s") ? 1e-6 : 1e-9;

		assert_near_at(json_number_value(now), json_real_value(old), tolerance, path,
			       __FILE__, __LINE__);
	} else if (!json_equal(old, now)) {
		fail_with("%s is not what was stored", path);
	}
}

static json_t *read_whole(const char *input, const char *expected)
{
	json_t *profile;

	require_part("bin/prof");
	assert_quiet(run_shell(PROF " report '" STORED
				    "%s' -o a.json -o a.txt -o a.csv -o a.folded "
				    "-o a.html",
			       input));
	profile = load_profile("a.json");
	assert_within(load_profile(format(STORED "%s", expected)), profile, input);
	assert_figures(profile);
	assert_settings_show(profile);
	assert_contains(read_file("a.folded"), "\nsolve;step;exchange;MPI_Sendrecv ");
	return profile;
}

TEST(the_stored_profile_is_read_whole)
{
	json_t *profile = read_whole("profile.json", "profile.json");
	json_t *run = json_array_get(member(profile, "runs"), 0);

	assert_problems(profile, "over_budget:tiny=1 stray_stop:never started=2");
	assert_true(count_of(member(run, "series"), "samples") > 0);
	assert_contains(read_file("a.txt"), "Means of gauges: block 64");
}

TEST(the_stored_page_is_read_whole)
{
	assert_problems(read_whole("profile.html", "profile.json"),
			"over_budget:tiny=1 stray_stop:never started=2");
}

TEST(what_was_stored_without_wall_times_gains_none)
{
	read_whole("profile.json", "profile.json");
	assert_lacks(read_file("a.json"), "wall_s");
	assert_lacks(read_file("a.txt"), "wall");
	assert_string_equal(run_shell("awk -F, 'NR == 1 { while ($++i != \"wall_s\"); } "
				      "{ printf \"%%s\", $i }' a.csv")
				    ->out,
			    "wall_s");
}

TEST(the_stored_live_folder_is_read_whole)
{
	json_t *profile = read_whole("live", "live.json");
	const char *top = assert_success(run_shell(PROF " top '" STORED "live'"))->out;

	assert_problems(profile, "over_budget:tiny=1 stray_stop:never started=2 unfinished:=2 "
				 "unfinished:step=2");
	assert_contains(text_of(find_problem(profile, "stray_stop", NULL), "message"), "solver.c:");
	assert_contains(top, "Dead: ranks 0-1");
	assert_contains(top, "step (at least ");
}

MPI_TEST_ON(the_program_of_the_first_release_builds_and_counts_the_same, openmpi)
{
	assert_success(mpi_compile(mpi, "mpicc",
				   PROMISE "programs/first_release.c -lprof " BUILT
					   "prof/libprof-kokkos.so"));
	assert_success(mpi_run(mpi, 2, "./a.out"));
	assert_figures(load_profile("profile.json"));
}

static void find_keys(json_t *value, const char *path)
{
	bool has_names = strstr(path, ".events.counter");
	const char *key;
	json_t *inner;
	size_t i;

	json_array_foreach(value, i, inner) find_keys(inner, path);
	json_object_foreach(value, key, inner)
	{
		const char *longer = format("%s.%s", path, key);

		if (!has_names && !strstr(key, "_hex"))
			FOUND("%s", longer);
		find_keys(inner, longer);
	}
}

#define BIN                                                                               \
	"{\"rank\": 0, \"host\": \"a\", \"ranks\": 2, \"time_s\": 2, \"max_time_s\": 1, " \
	"\"outside_mpi_s\": 1, \"max_outside_mpi_s\": 1}"
#define BY_RANK "\"by_rank\": {\"bin_ranks\": 2, \"bins\": [" BIN "]}"
#define FIGURES                                                                           \
	"\"calls\": 9, \"time_s\": 2, \"self_s\": 2, \"max_thread_s\": 1, \"ranks\": 2, " \
	"\"sum_outside_mpi_s\": 1, \"max_outside_mpi_s\": 1, " BY_RANK
#define EVENT "\"stage\": \"main\", \"name\": \"a\", " FIGURES
#define SPOT "{\"stage\": \"main\", \"offset\": 1}"

/* Two ranks of a large job, with threads: what the first release did not keep. */
static const char part_of_a_job[] =
	"{\"format\": \"prof\", \"version\": 1, \"elapsed_s\": 1, " BY_RANK ", "
	"\"runs\": [{\"id\": \"000000000000000000000001\", \"elapsed_s\": 1, \"ranks\": 2, "
	"\"job_ranks\": 2048}], "
	"\"stages\": [{\"name\": \"main\", " FIGURES
	", \"team_time_s\": 1, \"team_threads_s\": 4, \"team_work_s\": 2}], "
	"\"events\": [{" EVENT
	", \"history\": {\"bin_s\": 1e-9, \"calls\": [9], \"time_s\": [2]}}], "
	"\"hotspots\": [" SPOT "], \"mpi_callers\": [" SPOT "], "
	"\"tree\": [{" EVENT ", \"wait_samples\": [{\"role\": \"send\"}]}]}";

/* The keys that the stored run has no figures for are those of metrics, and of ratios. */
TEST(json_has_the_promised_keys)
{
	static const struct {
		unsigned place;
		const char *path;
	} places[] = {{PROFI_IN_EVENT, "events"},
		      {PROFI_IN_STAGE, "stages"},
		      {PROFI_IN_TREE, "tree"},
		      {PROFI_IN_TOTALS, "totals"},
		      {PROFI_IN_TOTALS, "stages.outside"}};

	require_part("bin/prof");
	assert_quiet(run_shell(
		"sed 's/^ \"counters\": \\[/&\"PAPI_TOT_INS\", \"PAPI_TOT_CYC\", \"PAPI_BR_MSP\", "
		"\"PAPI_BR_CN\", \"PAPI_L1_TCM\", \"PAPI_L1_TCA\", \"PAPI_L2_TCM\", "
		"\"PAPI_L2_TCA\", "
		"\"PAPI_L3_TCM\", \"PAPI_L3_TCA\", \"perf::LLC-LOADS\", \"perf::LLC-LOAD-MISSES\", "
		"/' '" STORED "profile.json' | " PROF " report /dev/stdin -o a.json && " PROF
		" report '" STORED "live' -o b.json"));
	assert_success(
		run_shell("sed 's/^ \"runs\": /\"programs\": [{\"name\": \"a#2\", \"file\": \"a\", "
			  "\"fingerprint\": 5, \"rank_ranges\": [[0, 1]]}], &/; "
			  "s/\"series\": /\"start_date_us\": 1, \"end_date_us\": 2, \"pid\": 3, "
			  "\"forked\": true, \"job_ranks\": 4, &/' '" STORED "profile.json' | " PROF
			  " report /dev/stdin -o c.json"));
	write_file("part.json", part_of_a_job);
	assert_success(run_shell(PROF " report part.json -o d.json"));
	find_keys(load_profile("d.json"), "");
	find_keys(load_profile("a.json"), "");
	find_keys(load_profile("c.json"), "");
	find_keys(load_profile("b.json"), "");
	for (size_t i = 0; i < LENGTH(places); i++)
		for (enum profi_metric_id id = 0; id < PROFI_METRIC_COUNT; id++)
			if (profi_metrics[id].places & places[i].place)
				FOUND(".%s.%s", places[i].path, profi_metrics[id].key);
	assert_promised("json-keys");
	assert_documented("sed 's/.*\\.//' found", "prof-profile.5");
}

TEST(csv_has_the_promised_columns)
{
	require_part("bin/prof");
	assert_quiet(run_shell(PROF " report '" STORED "profile.json' -o a.csv && "
				    "head -n 1 a.csv | tr -d '\\r' | tr , '\\n' >found"));
	assert_promised("csv-columns");
}
