/* SPDX-License-Identifier: MIT */
/* The page of prof diff, and a report that a browser has saved again. diff.js has the checks. */
#include "browser/browser.h"
#include "cli/sides.h"
#include "profile/spots.h"

#define MARKUP "</script><img src=x onerror=alert(1)><script id=\"profile-data\">"

enum {
	EVENTS = 10000,
};

/* "dot" is faster below "solve" and slower below "check", and as long as before in all. */
static void save_solver(const char *path, bool is_new, uint64_t jitter_ms)
{
	uint64_t spmv_ms = (is_new ? 900 : 300) + jitter_ms;
	uint64_t dot_ms = is_new ? 100 : 150, check_ms = 250 - dot_ms;
	struct profi_profile *p = new_run(spmv_ms + 650);
	uint32_t solve = add_calls(p, "main", ROOT, "solve", .ns = (spmv_ms + dot_ms + 100) * MS,
				   .self_ns = 100 * MS);
	uint32_t check = add_calls(p, "main", ROOT, "check", .ns = (check_ms + 100) * MS,
				   .self_ns = 100 * MS);

	values_of(p, PROFI_ROW_STAGE, "main", NULL)[PROFI_SELF].count = 0;
	add_calls(p, "main", solve, "spmv", .ns = spmv_ms * MS, .count = is_new ? 15 : 5);
	add_calls(p, "main", solve, "dot", .ns = dot_ms * MS);
	add_calls(p, "main", check, "dot", .ns = check_ms * MS);
	add_calls(p, "main", ROOT, is_new ? MARKUP : "write", .ns = 200 * MS);
	values_of(p, PROFI_ROW_EVENT, "main", "dot")[PROFI_WALL].count = 250 * MS;
	add_metadata(p, "command", is_new ? MARKUP : "./cg");
	save(p, path);
}

static void add_samples(struct profi_profile *p, const char *function, uint64_t samples)
{
	const struct profi_named_spot spot = {
		.stage = "main",
		.function = function,
		.library = "app",
		.figures = {.count = samples, .ns = samples * MS, .threads = 1, .ranks = 1}};

	assert_int_equal(profi_profile_add_spot(p, PROFI_HOT_SPOT, &spot, false), 0);
}

static void compare_sampled(void)
{
	struct profi_profile *old = new_run(1000), *new = new_run(2000);

	add_samples(old, "force", 600);
	add_samples(new, "force", 1594);
	add_samples(old, "neighbours", 400);
	add_samples(new, "neighbours", 400);
	add_samples(new, "rare", 6);
	save(old, "old.json");
	save(new, "new.json");
	diff("old.json new.json -o sampled.html", 0);
}

static void compare_many(void)
{
	struct profi_profile *old = new_run(EVENTS + 1000), *new = new_run(EVENTS + 1000);

	for (int i = 0; i < EVENTS; i++) {
		add_calls(old, "main", ROOT, format("e%d", i), .ns = MS);
		add_calls(new, "main", ROOT, format("e%d", i), .ns = (i == 4321 ? 21 : 1) * MS);
	}
	save(old, "old.json");
	save(new, "new.json");
	diff("old.json new.json -o many.html", 0);
}

TEST(comparisons_work_in_a_browser_and_a_report_that_it_saved_is_an_input)
{
	require_browser();
	if (run_shell("command -v pdftotext")->status != 0)
		skip_for_lack_of("poppler-utils");
	for (uint64_t i = 0; i < 3; i++) {
		save_solver(format("old%d.json", (int)i), false, i);
		save_solver(format("new%d.json", (int)i), true, 4 * i);
	}
	diff("old?.json --vs new?.json -o solver.html" GATE, 1);
	compare_sampled();
	compare_many();
	save(solver_profile(1), "old.json");
	save(solver_profile(4), "new.json");
	diff("old.json new.json -o threads.html", 0);
	reported("new0.json -o report.html");
	assert_success(run_script("diff.js", ""));

	assert_contains(read_file("saved.html"), "<main>");
	reported("saved.html");
	assert_same_file("new0.json", "out.json");
	assert_contains(run_shell("pdftotext -layout solver.pdf -")->out, "Search rows: “sp”");
}
