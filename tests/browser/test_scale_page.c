/* SPDX-License-Identifier: MIT */
/* The page of prof scale. What a user does with it is in scale.js. */
#include "browser.h"
#include "cli/study.h"
#include "report/studies.h"

#define MARKUP "</script><img src=x onerror=alert(1)>"

static void write_page(const char *arguments)
{
	assert_quiet(run_shell(SCALE "runs %s && rm -r runs", arguments));
}

/* Each event takes a little longer than the last, and none scales. */
static void save_events(unsigned count, uint64_t threads, const char *prefix, const char *n)
{
	struct profi_profile *p = new_profile(20 * SECOND, threads);

	add_stage(p, "main", 0, .ns = 20 * SECOND, .self_ns = 1);
	for (unsigned i = 0; i < count; i++)
		add_calls(p, "main", ROOT, format("%s%u", prefix, i),
			  .ns = threads * (10 * SECOND / count + 10 * i), .threads = threads);
	add_metadata(p, "n", n);
	add_metadata(p, "command", prefix);
	save_run(p);
}

TEST(a_study_works_in_a_browser)
{
	require_browser();
	save_sizes(amdahl, 1, 4);
	write_page("-o amdahl.html");
	for (uint64_t threads = 1; threads <= 4; threads *= 2)
		save_events(10000, threads, "e", "1");
	write_page("-o many.html");
	save_events(40, 1, MARKUP, MARKUP "a");
	save_events(39, 1, MARKUP, MARKUP "b");
	write_page("--by n -o markup.html");
	assert_success(run_script("scale.js", ""));
}
