/* SPDX-License-Identifier: MIT */
/* Text for tests, and the assertions that cmocka lacks. */
#include "support/test.h"

#include <math.h>

char *format(const char *pattern, ...)
{
	va_list args;
	char *text;

	va_start(args, pattern);
	if (vasprintf(&text, pattern, args) < 0)
		text = NULL;
	va_end(args);
	return keep(text, free);
}

char *repeated(char byte, size_t count)
{
	return memset(keep(calloc(count + 1, 1), free), byte, count);
}

size_t occurrences(const char *text, const char *part)
{
	size_t count = 0;

	assert_true(*part);
	for (text = strstr(text, part); text; text = strstr(text + strlen(part), part))
		count++;
	return count;
}

void skip_for_lack_of(const char *dependency)
{
	const char *ci = getenv("CI");

	if (ci && strcmp(ci, "true") == 0)
		fail_with("CI lacks %s", dependency);
	printf("# skipped: needs %s\n", dependency);
	skip();
}

void fail_at(const char *file, int line, const char *pattern, ...)
{
	va_list args;

	fprintf(stderr, "%s:%d: ", file, line);
	va_start(args, pattern);
	vfprintf(stderr, pattern, args);
	va_end(args);
	fputc('\n', stderr);
	_assert_true(0, "see the message above", file, line);
	abort();
}

void assert_near_at(double actual, double expected, double tolerance, const char *what,
		    const char *file, int line)
{
	if (!islessequal(fabs(actual - expected), tolerance * fabs(expected)))
		fail_at(file, line, "%s is %.17g, not %.17g (tolerance %g)", what, actual, expected,
			tolerance);
}

void assert_occurs_at(const char *text, const char *part, size_t least, size_t most,
		      const char *file, int line)
{
	size_t count;

	if (!text)
		fail_at(file, line, "no text in which to look for \"%s\"", part);
	count = occurrences(text, part);
	if (count < least || count > most)
		fail_at(file, line, "\"%.200s\" occurs %zu times, not %zu%s, in:\n%.4000s", part,
			count, least, most > least ? " or more" : "", text);
}
