/* SPDX-License-Identifier: MIT */
#include <regex.h>

#include "report/profiles.h"
#include "report/terminal.h"

static bool matches(const char *text, const char *pattern)
{
	regex_t regex;
	int result;

	assert_int_equal(regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB), 0);
	result = regexec(&regex, text, 0, NULL, 0);
	regfree(&regex);
	return result == 0;
}

TEST(lists_self_times_that_add_up_to_the_run)
{
	assert_string_equal(report_as(solver_profile(1), "r.folded"), "main 50000000\n"
								      "main;assemble 350000000\n"
								      "solve 100000000\n"
								      "solve;cg 300000000\n"
								      "solve;cg;spmv 1000000000\n"
								      "solve;cg;dot 200000000\n");
}

TEST(an_ancestor_without_time_is_a_frame_but_no_line)
{
	struct profi_profile *p = new_profile(SECOND, 1);

	assert_non_null(profi_profile_path(p, "main", "outer", ROOT));
	add_calls(p, "main", add_calls(p, "main", 0, "a;b", .ns = 5), "c", .ns = 2);
	add_calls(p, "main", ROOT, "z", .ns = 9);
	assert_string_equal(report_as(p, "r.folded"),
			    "main;z 9\nmain;outer;a\\x3bb 5\nmain;outer;a\\x3bb;c 2\n");
}

TEST(hostile_names_are_one_frame_each_and_stay_distinct)
{
	char *text = report_as(hostile_profile(), "r.folded");
	const char *stacks[2 * LENGTH(hostile_names) + 1];

	for (size_t i = 0; i < LENGTH(stacks); i++) {
		char *line = next_line(&text);

		assert_non_null(line);
		terminal_columns(line, "");
		assert_true(matches(line, "^(main;)?[^ ;#]([^;]*[^ ;])? [0-9]+$"));
		*strrchr(line, ' ') = '\0';
		/* What flamegraph.pl would take for a second count, or for an annotation. */
		assert_false(matches(line, " [0-9]+(\\.[0-9]*)?$|_\\[[kwij]\\]$"));
		stacks[i] = line;
		for (size_t j = 0; j < i; j++)
			assert_string_not_equal(stacks[j], line);
	}
	assert_null(next_line(&text));
}
