/* SPDX-License-Identifier: MIT */
/* prof scale, on jobs with known figures. */
#include "cli/study.h"
#include "report/sampled.h"
#include "report/studies.h"
#include "support/json_details.h"

#define CLOSE 0.01

static void assert_figure(const json_t *result, const char *name, size_t size, const char *key,
			  double expected)
{
	double actual = real_of(cell(result, name, size), key);

	if (actual > expected * (1 + CLOSE) + 1e-3 || actual < expected * (1 - CLOSE) - 1e-3)
		fail_with("%s of %s at size %zu is %g, and not %g", key, name, size, actual,
			  expected);
}

static void assert_missing(const json_t *result, const char *name, size_t size, const char *key)
{
	assert_true(json_is_null(member(cell(result, name, size), key)));
}

/* Checks that the events' losses add up to the run's, which is its time beyond the ideal. */
static json_t *study_to_4_ranks(program run)
{
	double events_s = 0;
	json_t *result;

	save_sizes(run, 1, 4);
	result = study("runs");
	for (size_t i = 2; i < length_of(result, "rows"); i++) {
		json_t *last = json_array_get(
			member(json_array_get(member(result, "rows"), i), "sizes"), 2);

		events_s += real_of(last, "lost_s");
	}
	assert_figure(result, "run", 2, "lost_s", events_s);
	assert_figure(result, "run", 2, "lost_s",
		      real_of(cell(result, "run", 2), "wall_s") -
			      real_of(cell(result, "run", 0), "wall_s") / 4);
	return result;
}

static const char *titles(const json_t *result)
{
	const char *list = "";

	for (size_t i = 0; i < length_of(result, "sizes"); i++)
		list = format("%s%s;", list,
			      text_of(json_array_get(member(result, "sizes"), i), "title"));
	return list;
}

/* One process, whose threads share the event "work". */
static struct profi_profile *process(uint64_t ms, uint64_t threads, const char *n)
{
	struct profi_profile *p = new_profile(ms * MS, threads);

	add_stage(p, "main", 0, .ns = ms * MS, .self_ns = 1);
	add_calls(p, "main", ROOT, "work", .ns = threads * ms * MS, .threads = threads);
	if (n)
		add_metadata(p, "n", n);
	return p;
}

static void assert_refused(const char *arguments, const char *cause)
{
	const struct run *run = assert_status(run_shell(SCALE "%s", arguments), 2);

	assert_string_equal(run->out, "");
	assert_occurs(run->err, "\n", 1);
	assert_contains(run->err, cause);
}

TEST(work_on_one_rank_is_serial_and_neither_its_caller_nor_the_call_that_waits_is_named)
{
	json_t *result = study_to_4_ranks(amdahl);

	assert_string_equal(culprits(result), "alone:serial");
	assert_figure(result, "run", 1, "speedup", 50.0 / 30);
	assert_figure(result, "run", 2, "efficiency", 50.0 / 20 / 4);
	assert_figure(result, "shared", 2, "speedup", 4);
	assert_figure(result, "alone", 2, "serial_s", 0.15);
	assert_figure(result, "output", 2, "lost_s", 0);
	assert_figure(result, "MPI_Allreduce", 2, "lost_s", 0);
	assert_true(json_is_null(cell(result, "MPI_Allreduce", 0)));
	assert_missing(result, "MPI_Allreduce", 2, "speedup");
	assert_missing(result, "run", 2, "min_wall_s");
}

static void uneven(uint32_t rank, int step)
{
	double unit_ms = 80 / (job_ranks * (job_ranks + 1));

	(void)step;
	CALL("replicated", 1);
	CALL("uneven", unit_ms * (rank + 1), .stage = "solve", .parent = "outer");
	meet(unit_ms * (rank + 1), unit_ms * job_ranks);
}

TEST(uneven_work_is_imbalance_though_the_waiting_is_in_another_stage)
{
	json_t *result;

	save_sizes(uneven, 1, 4);
	result = study("runs");
	assert_string_equal(culprits(result), "uneven:imbalance replicated:serial");
	assert_figure(result, "uneven", 2, "imbalance_s", 0.12);
	assert_figure(result, "uneven", 2, "serial_s", 0);
	assert_figure(result, "replicated", 2, "serial_s", 0.015);
	assert_figure(result, "stage", 2, "lost_s", 0.12);
}

static void takes_turns(uint32_t rank, int step)
{
	double longest = job_ranks > 1 ? 25 : 40;
	double ms = rank == (uint32_t)step % (uint32_t)job_ranks ? longest : 15 / (job_ranks - 1);

	CALL("moving", ms);
	meet(ms, longest);
}

TEST(imbalance_that_moves_among_ranks_is_its_events_too)
{
	json_t *result = study_to_4_ranks(takes_turns);

	assert_string_equal(culprits(result), "moving:imbalance");
	assert_near(real_of(cell(result, "moving", 2), "imbalance_s"), 0.3, 0.05);
}

static void pipeline(uint32_t rank, int step)
{
	(void)step;
	CALL("MPI_Barrier", 0.02 + rank * 40 / job_ranks, PROFI_ROLE_COLLECTIVE,
	     .parent = "upwind");
	CALL("sweep", 40 / job_ranks);
	meet((rank + 1) * 40 / job_ranks, 40);
}

TEST(ranks_that_work_in_turn_lose_to_waiting)
{
	json_t *result = study_to_4_ranks(pipeline);

	assert_figure(result, "run", 2, "waiting_s", 0.6);
	assert_figure(result, "sweep", 2, "lost_s", 0);
	assert_contains(culprits(result), "MPI_Barrier:waiting");
	assert_contains(read_file("study.json"), "MPI_Barrier\\\", mostly in \\\"upwind");
}

/* Each rank has work of a kind that no other has, which makes none wait. */
static void exchanges(uint32_t rank, int step)
{
	(void)step;
	for (uint32_t task = rank; task < 4; task += (uint32_t)job_ranks)
		CALL(format("task %u", task), 10);
	if (job_ranks > 1)
		CALL("MPI_Alltoall", 5, PROFI_ROLE_COLLECTIVE, 1 << 20);
}

TEST(messages_that_take_long_on_every_rank_lose_to_transfer)
{
	json_t *result = study_to_4_ranks(exchanges);

	assert_string_equal(culprits(result), "MPI_Alltoall:transfer");
	assert_figure(result, "run", 2, "transfer_s", 0.1);
}

static void ends_alone(uint32_t rank, int step)
{
	CALL("shared", 40 / job_ranks);
	if (rank == 0 && step == STEPS - 1)
		CALL("save", 200);
}

TEST(work_that_goes_on_after_the_other_ranks_have_ended_is_serial)
{
	json_t *result = study_to_4_ranks(ends_alone);

	assert_string_equal(culprits(result), "save:serial");
	assert_figure(result, "save", 2, "lost_s", 0.15);
}

TEST(the_baseline_is_the_smallest_size_whatever_that_is)
{
	json_t *result;

	save_sizes(amdahl, 2, 8);
	result = study("runs");
	assert_figure(result, "run", 2, "speedup", 2);
	assert_figure(result, "run", 2, "efficiency", 0.5);
	assert_figure(result, "alone", 2, "serial_s", 0.15);
	assert_figure(result, "alone", 0, "lost_s", 0);
}

TEST(waiting_that_was_not_estimated_is_missing)
{
	json_t *result;

	save_sizes(exchanges, 1, 2);
	assert_quiet(run_shell("sed -i 's/, \"mpi_wait_s\": [0-9.]*//' runs/*"));
	result = study("runs");
	assert_string_equal(culprits(result), "MPI_Alltoall:");
	assert_figure(result, "run", 1, "lost_s", 0.1);
	assert_missing(result, "run", 1, "waiting_s");
	assert_missing(result, "run", 1, "transfer_s");
}

TEST(repeats_give_their_median_and_range)
{
	static const uint64_t ms[] = {900, 300, 250};
	json_t *result;

	for (size_t i = 0; i < LENGTH(ms); i++)
		save_run(process(ms[i], 4, NULL));
	save_run(process(890, 1, NULL));
	save_run(process(910, 1, NULL));
	result = study("runs");
	assert_string_equal(titles(result), "1 thread;4 threads;");
	assert_figure(result, "work", 1, "runs", 3);
	assert_figure(result, "work", 1, "speedup", 3);
	assert_figure(result, "work", 1, "min_wall_s", 0.25);
	assert_figure(result, "work", 1, "min_speedup", 1);
	assert_figure(result, "work", 1, "max_efficiency", 0.9);
	assert_figure(result, "work", 1, "lost_s", 0.075);
	assert_string_equal(run_shell(SCALE "runs")->out, run_shell(SCALE "$(ls -r runs/*)")->out);
	assert_contains(run_shell(SCALE "runs")->out, "runs    time  spread");
}

/* One process, whose threads share two events. */
static void save_pair(uint64_t threads, const char *first, uint64_t first_ms, uint64_t solve_ms)
{
	struct profi_profile *p = new_profile((first_ms + solve_ms) * MS, threads);

	add_stage(p, "main", 0, .ns = (first_ms + solve_ms) * MS, .self_ns = 1);
	add_calls(p, "main", ROOT, first, .ns = threads * first_ms * MS, .threads = threads);
	add_calls(p, "main", ROOT, "solve", .ns = threads * solve_ms * MS, .threads = threads);
	save_run(p);
}

TEST(an_event_is_not_blamed_for_a_mishap_in_one_repeat)
{
	json_t *result;

	save_pair(1, "read", 400, 400);
	save_pair(4, "read", 100, 100);
	save_pair(4, "read", 200, 100);
	save_pair(4, "read", 100, 300);
	save_pair(4, "read", 100, 100);
	save_pair(4, "retry", 500, 100);
	result = study("runs");
	assert_string_equal(culprits(result), "");
	assert_figure(result, "read", 1, "lost_s", 0);
	assert_figure(result, "run", 1, "lost_s", 0.1);
}

TEST(an_event_that_the_baseline_lacks_is_not_said_to_be_done_by_one_or_by_all)
{
	save_pair(1, "direct", 400, 400);
	save_pair(4, "iterative", 100, 100);
	study("runs");
	assert_contains(read_file("study.json"), "to work that is missing at 1 thread, unless it "
						 "replaces the 400 ms of \\\"direct");
}

static void in_region(uint32_t rank, int step)
{
	(void)rank, (void)step;
	CALL("omp parallel main+0x2d", 10, .parent = "assemble");
}

TEST(a_parallel_region_is_named_with_the_event_around_it)
{
	study_to_4_ranks(in_region);
	assert_contains(read_file("study.json"), "0x2d\\\", mostly in \\\"assemble");
}

TEST(uneven_threads_are_imbalance_and_a_main_thread_that_waits_is_no_processor)
{
	json_t *result;

	for (uint64_t workers = 1; workers <= 4; workers += 3) {
		uint64_t ns = workers == 1 ? 800 * MS : 300 * MS;
		struct profi_profile *p = new_profile(ns, workers + 1);

		add_stage(p, "main", 0, .ns = ns);
		add_calls(p, "main", ROOT, "work", .ns = 800 * MS, .threads = workers,
			  .longest_ns = ns);
		save_run(p);
	}
	result = study("runs");
	assert_string_equal(titles(result), "1 thread;4 threads;");
	assert_string_equal(culprits(result), "work:imbalance");
	assert_figure(result, "work", 1, "imbalance_s", 0.1);
}

TEST(threads_that_record_nothing_are_known_by_their_setting)
{
	json_t *result;

	for (uint64_t threads = 1; threads <= 4; threads += 3) {
		struct profi_profile *p = process(200 + 800 / threads, 1, NULL);

		add_metadata(p, "MKL_NUM_THREADS", "1");
		add_metadata(p, "OMP_NUM_THREADS", threads == 1 ? "1" : "4,2");
		save_run(p);
	}
	result = study("runs");
	assert_string_equal(titles(result), "1 thread;4 threads;");
	assert_figure(result, "work", 1, "efficiency", 0.625);
	assert_int_equal(length_of(result, "warnings"), 1);
	assert_contains(read_file("study.json"), "the threads are those of OMP_NUM_THREADS");
}

TEST(events_that_run_side_by_side_keep_their_own_losses)
{
	json_t *result;

	for (uint64_t workers = 1; workers <= 4; workers += 3) {
		const uint64_t ns = 800 * MS / workers;
		struct profi_profile *p = new_profile(ns + 200 * MS, 6 * workers + 1);

		add_metadata(p, "threads_at_once", workers == 1 ? "2" : "5");
		add_stage(p, "main", 0, .ns = ns + 200 * MS, .self_ns = 1);
		add_calls(p, "main", ROOT, "read", .ns = 200 * MS);
		add_calls(p, "main", ROOT, "join", .ns = ns);
		add_calls(p, "main", ROOT, "work", .ns = 800 * MS, .threads = 6 * workers,
			  .wall_ns = ns);
		save_run(p);
	}
	result = study("runs");
	assert_string_equal(titles(result), "1 thread;4 threads;");
	assert_string_equal(culprits(result), "read:serial");
	assert_figure(result, "read", 1, "lost_s", 0.15);
	assert_figure(result, "run", 1, "serial_s", 0.15);
}

TEST(hot_spots_name_the_function_that_does_not_scale)
{
	for (uint64_t threads = 1; threads <= 4; threads += 3) {
		struct profi_profile *p = process(200 + 800 / threads, threads, NULL);

		add_spot(p, "work", "shared", "app", 160 / threads);
		add_spot(p, "work", "replicated", "app", 40);
		save_run(p);
	}
	study("runs");
	assert_contains(read_file("study.json"), "that is mostly in replicated.");
}

TEST(two_layouts_of_as_many_processors_stay_apart)
{
	json_t *result;

	save_run(process(250, 4, NULL));
	save_sizes(amdahl, 1, 4);
	result = study("runs");
	assert_string_equal(titles(result),
			    "1 rank x 1 thread;2 ranks x 1 thread;4 ranks x 1 thread;"
			    "1 rank x 4 threads;");
	assert_figure(result, "run", 3, "efficiency", 1);
	assert_true(json_is_null(cell(result, "shared", 3)));
	assert_contains(run_shell(SCALE "runs")->out, " missing\n");
	assert_lacks(run_shell(SCALE "runs")->out, "spread");
	assert_occurs(run_shell(SCALE "runs")->out, " runs ", 1); /* the heading, and no column */
}

TEST(in_weak_scaling_the_ideal_time_stays_the_same)
{
	json_t *result;

	save_run(process(400, 2, "100"));
	save_run(process(500, 8, "400"));
	for (int by = 0; by < 2; by++) {
		result = study(by ? "runs --weak --by n" : "runs --weak");
		assert_figure(result, "run", 1, "efficiency", 0.8);
		assert_figure(result, "run", 1, "speedup", 3.2);
		assert_figure(result, "work", 1, "lost_s", 0.1);
	}
	assert_string_equal(titles(result), "n=100, 2 threads;n=400, 8 threads;");
	assert_int_equal(length_of(result, "warnings"), 0);
	assert_contains(run_shell(SCALE "runs")->out, "differ in \"n\"; give --weak");
	assert_contains(run_shell(SCALE "runs --by n")->out, "differ in \"n\"; give --weak");
}

TEST(a_key_places_runs_by_number_or_by_name_and_has_no_ideal_of_its_own)
{
	json_t *result;

	save_run(process(400, 1, "1e3"));
	save_run(process(100, 1, "200"));
	assert_refused("runs", "the runs differ in \"n\", which --by");
	assert_refused("runs --by m", "no run is left; left out 2 runs without the metadata \"m\"");
	save_run(process(100, 1, NULL));
	assert_contains(run_shell(SCALE "runs --by n -o a.csv")->err, "left out 1 run without");
	result = study("runs --by n");
	assert_string_equal(titles(result), "n=200;n=1e3;");
	assert_figure(result, "work", 1, "speedup", 0.25);
	assert_figure(result, "work", 1, "lost_s", 0.3);
	assert_missing(result, "work", 1, "efficiency");
	save_run(process(100, 1, "mesh10"));
	save_run(process(100, 1, "mesh9"));
	assert_string_equal(titles(study("runs --by n")), "n=1e3;n=200;n=mesh9;n=mesh10;");
}

TEST(each_value_that_was_run_at_several_sizes_has_its_own_baseline)
{
	json_t *result;

	for (uint64_t threads = 1; threads <= 2; threads++) {
		save_run(process(100 / threads, threads, "10"));
		save_run(process(threads == 1 ? 900 : 600, threads, "90"));
	}
	result = study("runs --by n");
	assert_figure(result, "run", 1, "speedup", 2);
	assert_figure(result, "run", 3, "speedup", 1.5);
	assert_int_equal(length_of(result, "warnings"), 0);
	save_run(process(2000, 2, "500"));
	assert_string_equal(culprits(study("runs --by n")), "work:serial");
	assert_contains(run_shell(SCALE "runs")->out, "count as repeats, but differ in \"n\"");
}

TEST(runs_that_were_short_of_processors_are_pointed_out)
{
	struct profi_profile *crowded = process(390, 2, NULL);

	add_metadata(crowded, "processor_wait", "48%");
	save_run(crowded);
	save_run(process(400, 1, NULL));
	save_run(process(200, 2, NULL));
	assert_int_equal(length_of(study("runs"), "warnings"), 1);
	assert_contains(run_shell(SCALE "runs")->out,
			"Warning: 1 run at 2 threads waited for processors");
}

TEST(an_unfinished_run_is_left_out)
{
	struct profi_profile *cut = process(10, 2, NULL);

	add_problem(cut, "unfinished", "", "it was still running", 1);
	save_run(cut);
	save_run(process(400, 1, NULL));
	assert_refused("runs",
		       "one size, 1 rank, and scaling needs two; left out 1 run that did not");
	save_run(process(200, 2, NULL));
	assert_figure(study("runs"), "run", 1, "speedup", 2);
	assert_contains(run_shell(SCALE "runs")->out,
			"Warning: left out 1 run that did not finish");
}

TEST(bad_input_gets_one_line)
{
	save_run(process(400, 1, NULL));
	assert_refused("runs", "there is only one size, 1 rank,");
	save_run(process(200, 2, NULL));
	write_file("bad.json", "{\"format\": ");
	assert_refused("runs bad.json", "bad.json: ");
	assert_refused("runs none.json", "none.json: No such file");
	assert_refused("runs -o a.folded", "ends in .txt, .csv, .json or .html");
	assert_refused("runs -o none/a.csv", "cannot write \"none/a.csv\"");
	assert_quiet(
		run_shell("'" BUILD_DIR "/bin/prof' report $(ls runs/* | head -1) -o kept.html"));
	assert_refused("runs -o kept.html", "it holds a profile, which would be lost");
	assert_refused("", "no profile is given");
	assert_quiet(run_shell("'" BUILD_DIR "/bin/prof' report runs/* -o blend.json"));
	assert_refused("blend.json", "blends runs of different sizes");
}

TEST(the_csv_has_a_record_for_each_row_and_size)
{
	const char *csv;

	save_sizes(amdahl, 1, 2);
	assert_quiet(run_shell(SCALE "runs -o a.CSV"));
	csv = read_file("a.CSV");
	assert_contains(csv,
			"stage,name,ranks,threads,wall_s,speedup,efficiency,min_wall_s,max_wall_s,"
			"min_speedup,max_speedup,min_efficiency,max_efficiency,caused_s,lost_s,"
			"serial_s,imbalance_s,waiting_s,transfer_s,kind,value,runs\r\n");
	assert_contains(csv, "\r\nmain,alone,2,1,0.2,1,0.5,,,,,,,0.2,0.1,0.1,0,0,0,event,,1\r\n");
	assert_contains(csv, "\r\nmain,MPI_Allreduce,1,1,,,,,,,,,,,,,,,,event,,0\r\n");
	assert_occurs(csv, "\r\n", 1 + 2 * 7);
}

TEST(names_stay_text_in_every_format)
{
	char *text;

	for (size_t i = 0; i < LENGTH(hostile_names); i++) {
		struct profi_profile *p = new_profile(SECOND, 1);

		add_stage(p, hostile_names[i], 0, .ns = SECOND, .self_ns = 1);
		add_calls(p, hostile_names[i], ROOT, hostile_names[i], .ns = SECOND / 2);
		add_calls(p, hostile_names[i], ROOT, "=1+</script>", .ns = SECOND / 2);
		add_metadata(p, "n", hostile_names[i]);
		add_metadata(p, "command", hostile_names[i]);
		save_run(p);
	}
	assert_non_null(
		cell(study("runs --weak --by n -o a.txt -o a.csv -o a.html"), "two\nlines", 0));
	text = read_file("a.txt");
	for (char *line; (line = next_line(&text));)
		assert_in_range(terminal_columns(line, ""), 0, 100);
	terminal_columns(read_file("a.csv"), "\r\n");
	assert_contains(read_file("a.csv"), ",'=1+</script>,");
	assert_lacks(read_file("a.csv"), ",=");
	assert_occurs(read_file("a.html"), "</script", 2);
}
