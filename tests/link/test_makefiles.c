/* SPDX-License-Identifier: MIT */
/* Modules, suites and benchmarks build the same, whichever of their makefiles is read first. */
#include "outside.h"

/*
 * Writes make's rules and variables to FILE, with one line for each word of each. It keeps away
 * from the real build folder, where work beside the tests may be adding dependency files.
 */
static void write_database(const char *file, const char *sort_options)
{
	write_file("order.mk", format("override include_order ="
				      " $(shell printf '%%s\\n' $1 | LC_ALL=C sort %s)\n"
				      "nothing:\n",
				      sort_options));
	assert_success(run_shell(MAKE " -f \"$PWD/order.mk\" -f Makefile -pr nothing"
				      " BUILD=\"$PWD/unbuilt\" >raw"));
	assert_quiet(run_shell("grep '^MAKEFILE_LIST ' raw >%s.order &&"
			       " sed -E 's/^# ([^ ]+ [:+]?= )/\\1/; /^(#|include_order )/d' raw |"
			       " awk '{ for (i = 2; i <= NF; i++) print $1, $i }' | sort -u >%s",
			       file, file));
}

TEST(the_build_is_the_same_with_its_makefiles_in_reverse_order)
{
	write_database("forward", "");
	write_database("backward", "-r");
	assert_status(run_shell("cmp forward.order backward.order"), 1);
	assert_quiet(run_shell("diff forward backward"));
}
