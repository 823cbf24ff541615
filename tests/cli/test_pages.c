/* SPDX-License-Identifier: MIT */
/* HTML reports and folders as inputs. */
#include <errno.h>
#include <unistd.h>

#include "cli/sides.h"

static void assert_runs(const char *folder, size_t runs)
{
	assert_int_equal(length_of(reported(folder), "runs"), runs);
	assert_contains(shown(format("%s %s", folder, folder), 0), format("%zu old run", runs));
}

TEST(a_report_gives_back_its_profile_whatever_the_names)
{
	struct profi_profile *p = hostile_profile();

	add_calls(p, "main", ROOT, "</script><script id=\"profile-data\">{}", .ns = MS);
	save(p, "run.json");
	save(p, "run.html");
	reported("run.html");
	assert_same_file("run.json", "out.json");
	assert_quiet(run_shell("{ printf '\\357\\273\\277'; sed 's/$/\\r/' run.html; } | " PROF
			       " report /dev/stdin -o piped.json"));
	assert_same_file("run.json", "piped.json");
}

TEST(a_page_that_is_cut_short_is_refused_unless_its_profile_is_whole)
{
	char *page = report_as(solver_profile(1), "run.html");

	*strstr(page, "id=\"analysis-data\"") = '\0';
	write_file("cut.html", page);
	assert_int_equal(calls_in(reported("cut.html"), "solve", "spmv"), 1000);
	*strstr(page, "\"tree\": [") = '\0';
	write_file("cut.html", page);
	assert_refused("cut.html", "cut.html: it is truncated");
	*strstr(page, "</style>") = '\0';
	write_file("cut.html", page);
	assert_refused("cut.html", "cut.html: it is truncated");
	assert_refused(".", "./cut.html: it is truncated");
}

TEST(a_fault_in_a_page_is_given_by_its_line_there)
{
	write_file("bad.html",
		   "<html>\n\n<script id=\"profile-data\">\n{\"a\": ,\n\"b\": 1}</script>");
	assert_refused("bad.html", "bad.html: it is not valid JSON: line 4");
}

TEST(what_prof_diff_wrote_is_refused_by_name_and_passed_over_in_a_folder)
{
	mkdir("runs", 0700);
	mkdir("rest", 0700);
	save(new_run(1000), "runs/a.html");
	diff("runs runs -o runs/d.html -o runs/d.json -o rest/d.html", 0);
	write_file("runs/index.html", "<h1>Our runs</h1>");
	assert_runs("runs", 1);
	assert_refused("runs/d.html", "runs/d.html: it is a page that holds no profile");
	assert_refused("runs/d.json", "runs/d.json: it is not a profile, but what prof diff wrote");
	assert_refused("rest", "rest: it holds no live profile, JSON profile or HTML report");
}

TEST(a_folder_has_each_run_once_however_many_pages_show_it)
{
	struct profi_profile *both = solver_profile(1);

	mkdir("runs", 0700);
	save(both, "runs/run.json");
	save(both, "runs/report.html");
	save(run_with_event("solve", 500, 500), "runs/second.HTML");
	assert_runs("runs", 2);
	assert_quiet(run_shell("cp runs/second.HTML runs/copy.htm && " PROF
			       " report runs -o runs/all.html && " PROF
			       " report runs/report.html --name dot -o runs/some.html"));
	assert_runs("runs", 2);
	assert_refused("runs/run.json runs/report.html", "holds the same run");
	assert_return_code(unlink("runs/run.json"), errno);
	assert_runs("runs", 2);
	assert_int_equal(calls_in(reported("runs"), "solve", "spmv"), 1000);
}

TEST(the_pages_of_ranks_are_one_run)
{
	mkdir("job", 0700);
	for (uint32_t rank = 0; rank < 2; rank++) {
		struct profi_profile *p = new_profile(SECOND, 1);

		add_calls(p, "main", ROOT, "solve", .ns = SECOND);
		values_of(p, PROFI_ROW_EVENT, "main", "solve")[PROFI_BUSIEST_RANK].count = rank;
		save(p, format("job/%u.html", rank));
	}
	assert_int_equal(calls_in(reported("job -o job/all.html"), "main", "solve"), 2);
	assert_int_equal(calls_in(reported("job"), "main", "solve"), 2);
}

SCENARIO(one_call)
{
	PROF_START("live");
	PROF_STOP("live");
}

TEST(prof_report_takes_the_live_files_of_a_folder_that_has_profiles_too)
{
	assert_quiet(run_scenario(one_call, .env = {"PROF_LIVE=live", "PROF_OUTPUT=none"}));
	save(run_with_event("stored", 1, 1), "live/earlier.html");
	assert_int_equal(calls_in(reported("live"), "main", "live"), 1);
	assert_null(find_event_row(reported("live"), "main", "stored"));
}
