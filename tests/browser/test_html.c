/* SPDX-License-Identifier: MIT */
/* The HTML report. What a user does with it is in report*.js, as one browser serves for all. */
#include <unistd.h>

#include "browser.h"
#include "report/sampled.h"

#define MARKUP "</script><!--<script><img src=x onerror=alert(1)>"

enum {
	RANKS = 4096,
	EVENTS = 10000,
	NESTED_EVENTS = 2000,
	LEVELS = 45,
};

static struct profi_profile *solver_with_peaks(void)
{
	struct profi_profile *p = solver_profile(1);

	add_metadata(p, "peak_bandwidth", "4.8e10");
	add_metadata(p, "peak_flops", "fast");
	return p;
}

static struct profi_profile *filtered_solver(void)
{
	struct profi_profile *p = solver_profile(1);

	values_of(p, PROFI_ROW_STAGE, "solve", NULL)[PROFI_FILTERED].count = 2 * SECOND;
	return p;
}

/* Ten threads, one after another. */
static struct profi_profile *bounded_steps(uint32_t flags)
{
	struct profi_profile *p = new_profile(SECOND, 11);

	add_stage(p, "main", 0, .ns = SECOND, .flags = flags);
	add_calls(p, "main", ROOT, "kernel", .ns = 500 * MS, .threads = 10, .wall_ns = 500 * MS,
		  .flops = 1e9, .bytes = 1000000000, .flags = flags ? flags : PROF_INFO_BOUNDED);
	return p;
}

/* The markup is too short to time, so that it is a finding too. */
static struct profi_profile *markup_profile(void)
{
	struct profi_profile *p = new_profile(600 * SECOND, 1);

	add_metadata(p, "command", MARKUP);
	add_stage(p, MARKUP, 0, .ns = 550 * SECOND, .self_ns = 1);
	add_calls(p, MARKUP, ROOT, MARKUP, .ns = 500 * SECOND, .count = 10000000000, .flops = 1e9,
		  .bytes = 8);
	((struct profi_run *)p->runs.items)->overhead_ns = 200 * SECOND;
	add_problem(p, MARKUP, MARKUP, MARKUP, 1);
	assert_int_equal(profi_profile_list_counter(p, MARKUP), 0);
	add_stage(p, "main", 1, .ns = 50 * SECOND, .self_ns = 1);
	for (size_t i = 0; i < LENGTH(hostile_names); i++) {
		add_calls(p, "main", ROOT, hostile_names[i], .ns = SECOND);
		add_metadata(p, hostile_names[i], hostile_names[i]);
	}
	return p;
}

static struct profi_profile *unfinished_ranks(void)
{
	struct profi_profile *p = new_profile(2 * SECOND, RANKS);
	union profi_value *values;

	((struct profi_run *)p->runs.items)->ranks = RANKS;
	add_metadata(p, "processor_wait", "48%");
	add_calls(p, "main", ROOT, "step", .ns = RANKS * SECOND, .count = RANKS, .threads = RANKS,
		  .flags = PROF_INFO_ESTIMATED | PROF_INFO_OPEN | PROF_INFO_MISUSED |
			   PROF_INFO_TORN);
	values = values_of(p, PROFI_ROW_EVENT, "main", "step");
	values[PROFI_RANKS].count = RANKS;
	values[PROFI_RANK_TIME].count = RANKS * SECOND;
	values[PROFI_MIN_RANK].count = 500 * MS;
	values[PROFI_WALL].count = values[PROFI_MAX_THREAD].count = 2 * SECOND;
	values[PROFI_BUSIEST_RANK].count = 77;
	values[PROFI_WORK] = values[PROFI_RANK_TIME];
	values[PROFI_MAX_WORK] = values[PROFI_WALL];
	for (uint32_t rank = 0; rank < RANKS; rank++) {
		struct profi_spread *own = profi_spread_of_rank(rank, RANKS, 2 * SECOND,
								rank == 77 ? 2 * SECOND : SECOND);

		assert_int_equal(profi_spread_merge(&p->spread, own), 0);
		free(own);
	}
	for (uint32_t rank = 0; rank < RANKS; rank++)
		assert_int_equal(profi_profile_add_peer(p, rank, (rank + 1) % RANKS, 1, 800), 0);
	assert_int_equal(profi_profile_add_peer(p, 3001, 18, 2, 5000000000), 0);
	assert_int_equal(profi_profile_add_peer(p, PROFI_NONE, PROFI_NONE, 3, 7), 0);
	assert_int_equal(profi_profile_list_counter(p, "PAPI_TOT_INS"), 0);
	add_problem(p, "unfinished", "rank 5", "it was still running", 1);
	return p;
}

/* Each has a little more self time than the last. The first nest, and the rest are siblings. */
static struct profi_profile *many_events(void)
{
	struct profi_profile *p = new_profile(20 * SECOND, 1);
	uint32_t parent = ROOT;

	for (unsigned i = 0; i < EVENTS; i++)
		parent = add_calls(p, "main", i < NESTED_EVENTS ? parent : ROOT, format("e%u", i),
				   .ns = MS + i, .flops = 1000 + i, .bytes = 8000);
	return p;
}

/* The later a row, the longer it takes and the more calls it has. */
static struct profi_profile *long_table(void)
{
	struct profi_profile *p = new_profile(60 * SECOND, 1);

	for (unsigned i = 0; i < 300; i++)
		add_calls(p, "main", ROOT, format("row%u_%0*d_end", i, i < 100 ? 50 : 1, 0),
			  .ns = (i + 1) * MS, .count = i + 1);
	return p;
}

static void add_traffic(struct profi_profile *p, const char *name, uint64_t mpi_ns,
			uint64_t wait_ns, uint64_t sent, uint64_t received)
{
	union profi_value *values = values_of(p, PROFI_ROW_EVENT, "main", name);

	values[PROFI_MPI_TIME].count = mpi_ns;
	values[PROFI_MPI_WAIT].count = wait_ns;
	values[PROFI_BYTES_SENT].count = sent;
	values[PROFI_BYTES_RECEIVED].count = received;
}

static void add_history(struct profi_profile *p, const char *name,
			const struct profi_course *course)
{
	struct profi_row *row = profi_profile_row(p, PROFI_ROW_EVENT, "main", name);

	assert_int_equal(profi_course_merge(&row->course, course), 0);
}

/* A blocking exchange, whose later calls take three times as long, and non-blocking ones. */
static void add_exchanges(struct profi_profile *p)
{
	const uint64_t gb = 1000000000, half_ns = UINT64_C(1) << 31;
	const uint32_t halo = add_calls(p, "main", ROOT, "halo", .ns = 3 * SECOND,
					.self_ns = SECOND, .count = 150, .flops = 1e9, .bytes = gb);
	const uint32_t overlap =
		add_calls(p, "main", ROOT, "overlap", .ns = SECOND, .self_ns = 700 * MS);
	const uint32_t post = add_calls(p, "main", ROOT, "post", .ns = 80 * MS, .self_ns = 50 * MS);
	struct profi_course course = {0};

	add_calls(p, "main", halo, "MPI_Sendrecv", .ns = 2 * SECOND);
	add_calls(p, "main", overlap, "MPI_Isend", .ns = 100 * MS);
	add_calls(p, "main", overlap, "MPI_Wait", .ns = 200 * MS);
	add_calls(p, "main", post, "MPI_Start", .ns = 20 * MS);
	add_calls(p, "main", post, "MPI_Test", .ns = 10 * MS);
	add_traffic(p, "post", 30 * MS, 0, gb, 8);
	add_traffic(p, "halo", 2 * SECOND, 1500 * MS, gb, gb);
	add_traffic(p, "MPI_Sendrecv", 2 * SECOND, 1500 * MS, gb, gb);
	add_traffic(p, "overlap", 300 * MS, 100 * MS, gb, gb);
	add_traffic(p, "MPI_Isend", 100 * MS, 0, gb, 0);
	add_traffic(p, "MPI_Wait", 200 * MS, 100 * MS, 0, gb);
	add_spot(p, "halo", "pack", "app", 150);
	add_spot(p, "halo", "unpack", "app", 50);
	add_spot(p, "MPI_Sendrecv", "poll", "libmpi.so", 400);
	profi_profile_row(p, PROFI_ROW_EVENT, "main", "MPI_Sendrecv")->class_name =
		profi_strings_get(&p->strings, "MPI");
	for (uint64_t i = 0; i < 2; i++)
		profi_course_add(&course, i * half_ns, (i + 1) * half_ns - 1,
				 (struct profi_course_bin){UINT64_C(75) * PROFI_CALL_PARTS,
							   (2 * i + 1) * 750 * MS});
	add_history(p, "halo", &course);
	add_history(p, "post", &course);
}

/* Two ranks, with more events than a page of the table holds, and more columns than paper. */
static struct profi_profile *exchange_profile(void)
{
	struct profi_profile *p = new_profile(8 * SECOND, 2);
	union profi_value *upload;

	((struct profi_run *)p->runs.items)->ranks = 2;
	add_stage(p, "main", 0, .ns = 7 * SECOND, .self_ns = 1);
	add_stage(p, "setup", 1, .ns = SECOND, .self_ns = 1);
	add_exchanges(p);
	for (unsigned i = 1; i <= LEVELS; i++)
		add_calls(p, "main", ROOT, format("Level_%u", i), .ns = 2 * MS + i * US);
	add_calls(p, "setup", ROOT, "Level_10", .ns = MS);
	add_calls(p, "setup", ROOT, "read", .ns = 999 * MS);
	add_calls(p, "main", ROOT, format("assemble_%0140d_upper", 0), .ns = 1500 * MS);
	add_calls(p, "main", ROOT, format("assemble_%0140d_lower", 0), .ns = 1400 * MS);
	upload = values_of(p, PROFI_ROW_EVENT, "main", "upload");
	upload[PROFI_DEVICE_CALLS].count = 1;
	upload[PROFI_DEVICE_TIME].count = SECOND;
	upload[PROFI_DEVICE_TRANSFER].count = 250 * MS;
	upload[PROFI_DEVICE_BYTES].count = 3000000000;
	return p;
}

SCENARIO(waits)
{
	PROF_START("wait");
	usleep(200000);
	PROF_STOP("wait");
}

TEST(reports_work_in_a_browser)
{
	require_browser();
	if (run_shell("command -v pdftotext")->status != 0)
		skip_for_lack_of("poppler-utils");
	report_as(exchange_profile(), "exchange.html");
	report_as(solver_with_peaks(), "solver.html");
	report_as(filtered_solver(), "filtered.html");
	report_as(team_profile(), "team.html");
	report_as(bounded_steps(0), "steps.html");
	report_as(bounded_steps(PROFI_LACKS_WALL), "stored.html");
	report_as(markup_profile(), "hostile.html");
	report_as(unfinished_ranks(), "ranks.html");
	report_as(sampled_profile(), "spots.html");
	report_as(many_events(), "many.html");
	report_as(long_table(), "long.html");
	report_as(new_profile(0, 0), "empty.html");
	assert_quiet(
		run_scenario(waits, .env = {"PROF_OUTPUT=sampled.html", "PROF_SAMPLE_HZ=1000"}));
	assert_success(run_script("report.js", ""));
}

TEST(the_page_holds_the_whole_profile_and_no_markup_of_the_user)
{
	static const char opening[] = "<script type=\"application/json\" id=\"profile-data\">";
	const struct profi_profile *p = markup_profile();
	const char *page = report_as(p, "r.html");
	json_t *embedded;

	assert_contains(page, "default-src 'none'");
	assert_occurs(page, "</script", 3);
	assert_lacks(page, "<!--");
	assert_lacks(page, "<img");
	assert_contains(page, opening);
	embedded = keep(
		json_loads(strstr(page, opening) + strlen(opening), JSON_DISABLE_EOF_CHECK, NULL),
		release_json);
	assert_true(json_equal(embedded,
			       keep(json_loads(report_as(p, "r.json"), 0, NULL), release_json)));
}
