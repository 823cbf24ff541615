/* SPDX-License-Identifier: MIT */
/*
 * A name cannot pass for the profile's element. A browser saves a "<" in text, and a quote in an
 * attribute, as an entity, and the JSON holds no "<".
 */
#include "read/page.h"

#include <string.h>

#include "read/json/document.h"

static char *find(char *from, const char *end, const char *text)
{
	return memmem(from, (size_t)(end - from), text, strlen(text));
}

static char *start_of_profile(char *at, const char *end)
{
	for (char *tag; (tag = find(at, end, "<script")) && (at = find(tag, end, ">"));)
		if (find(tag, at, " id=\"profile-data\""))
			return at + 1;
	return NULL;
}

enum profi_page_kind profi_page_unwrap(char *bytes, size_t *size)
{
	const char *end = bytes + *size;
	char *first = bytes + profi_json_leading_space(bytes, *size), *start, *stop;

	if (first == end || *first != '<')
		return PROFI_NO_PAGE;
	start = start_of_profile(first, end);
	if (!start)
		return find(first, end, "<title>Profile") && !find(first, end, "</html>")
			       ? PROFI_PAGE_TRUNCATED
			       : PROFI_PAGE_OTHER;
	stop = find(start, end, "</script");
	if (!stop)
		return PROFI_PAGE_TRUNCATED;
	for (char *at = bytes; at < start; at++)
		*at = *at == '\n' ? '\n' : ' ';
	*size = (size_t)(stop - bytes);
	return PROFI_PAGE_REPORT;
}
