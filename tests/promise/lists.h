/* SPDX-License-Identifier: MIT */
/*
 * Each file in lists/ is a promise: a release may add lines to it, and never changes or drops one.
 * A line that ends in "# PART" is not asked of a build that has left that part out.
 */
#ifndef TESTS_PROMISE_LISTS_H
#define TESTS_PROMISE_LISTS_H

#include "support/test.h"

#define PROMISE "'" SOURCE_DIR "/tests/promise'/"
#define SOURCE "'" SOURCE_DIR "'/"
#define BUILT "'" BUILD_DIR "'/"
#define PROF BUILT "bin/prof"

/* Adds a line to the file "found". */
#define FOUND(...) add_found(format(__VA_ARGS__))

static inline void add_found(const char *line)
{
	FILE *file = fopen("found", "a");

	assert_non_null(file);
	fprintf(file, "%s\n", line);
	assert_int_equal(fclose(file), 0);
}

static inline bool is_built(const char *part)
{
	return !strstr(" " LEFT_OUT " ", format(" %s ", part));
}

static inline void require_part(const char *part)
{
	if (!is_built(part))
		skip_for_lack_of(part);
}

/* The file "found" has the lines of the list, in any order, and no others. */
static inline void assert_promised(const char *list)
{
	const struct run *run =
		run_shell("awk -F ' +# ' '!index(\" " LEFT_OUT
			  " \", \" \" $2 \" \") || NF == 1 { print $1 }' " PROMISE
			  "lists/%s | sort >promised && sort -u found | diff promised -",
			  list);

	if (run->status != 0)
		fail_with("against tests/promise/lists/%s, < is broken and > is new:\n%s%s", list,
			  run->out, run->err);
}

/* The command prints names, of which the pages must have each, as a word of its own. */
static inline void assert_documented(const char *command, const char *pages)
{
	assert_quiet(run_shell("{ %s; } | sort -u >names && test -s names && "
			       "(cd " SOURCE "man && cat %s) | sed 's/\\\\-/-/g; s/\\\\f./ /g' | "
			       "tr -cs 'A-Za-z0-9_-' '\\n' | sort -u | comm -23 names -",
			       command, pages));
}

#endif
