/* SPDX-License-Identifier: MIT */
#include "base/elf/source_lines.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
	DWARF_C_READ = 0,
	DW_TAG_INLINED_SUBROUTINE = 0x1d,
	DW_AT_NAME = 0x03,
	DW_AT_LINKAGE_NAME = 0x6e,
};

struct profi_source_lines profi_source_lines_open(int fd)
{
	return (struct profi_source_lines){
		.dwarf =
			profi_libdw_is_loaded() ? profi_libdw.dwarf_begin(fd, DWARF_C_READ) : NULL};
}

void profi_source_lines_close(struct profi_source_lines *lines)
{
	if (lines->dwarf)
		profi_libdw.dwarf_end(lines->dwarf);
}

/* Unit by unit, since clang writes no index of addresses. */
static bool find_unit(struct profi_source_lines *lines, uint64_t address)
{
	size_t header;

	if (lines->has_unit && profi_libdw.dwarf_haspc(&lines->unit, address) > 0)
		return true;
	lines->has_unit = false;
	for (uint64_t at = 0, next;
	     !lines->has_unit &&
	     !profi_libdw.dwarf_nextcu(lines->dwarf, at, &next, &header, NULL, NULL, NULL);
	     at = next)
		lines->has_unit =
			profi_libdw.dwarf_offdie(lines->dwarf, at + header, &lines->unit) &&
			profi_libdw.dwarf_haspc(&lines->unit, address) > 0;
	return lines->has_unit;
}

/* gcc gives some calls no line, so they inherit that of a START which was inlined before them. */
static bool is_in_own_header(void *line)
{
	static const char *const headers[] = {"/prof/compiler.h", "/prof/inline.h", "/prof/log.h",
					      "/prof/site.h", "/prof/text.h"};
	const char *source = profi_libdw.dwarf_linesrc(line, NULL, NULL);
	size_t length = source ? strlen(source) : 0;

	for (size_t i = 0; i < sizeof headers / sizeof *headers; i++)
		if (length >= strlen(headers[i]) &&
		    !strcmp(source + length - strlen(headers[i]), headers[i]))
			return true;
	return false;
}

static bool has_flag(void *line, int (*get)(void *line, bool *flag))
{
	bool flag = false;

	return get(line, &flag) == 0 && flag;
}

/* The lines are in order of address. */
static size_t count_before(void *table, size_t count, uint64_t address)
{
	size_t low = 0;

	while (low < count) {
		size_t middle = low + (count - low) / 2;
		uint64_t at = 0;

		profi_libdw.dwarf_lineaddr(profi_libdw.dwarf_onesrcline(table, middle), &at);
		if (at < address)
			low = middle + 1;
		else
			count = middle;
	}
	return low;
}

/* Of several statements at a function's start, the first is its own. */
static void *find_line(void *table, size_t count, uint64_t address, bool is_function)
{
	size_t end = count_before(table, count, address + 1);

	for (size_t i = is_function ? count_before(table, end, address) : end; i < end; i++) {
		void *line = profi_libdw.dwarf_onesrcline(table, i);

		if (!has_flag(line, profi_libdw.dwarf_lineendsequence) && !is_in_own_header(line) &&
		    has_flag(line, profi_libdw.dwarf_linebeginstatement))
			return line;
	}
	while (end--) {
		void *line = profi_libdw.dwarf_onesrcline(table, end);

		if (has_flag(line, profi_libdw.dwarf_lineendsequence))
			break;
		if (!is_in_own_header(line))
			return line;
	}
	return NULL;
}

struct profi_source_line profi_source_line_at(struct profi_source_lines *lines, uint64_t address,
					      bool is_function)
{
	void *table, *line = NULL;
	const char *source;
	int number = 0;
	size_t count;

	if (lines->dwarf && find_unit(lines, address) &&
	    profi_libdw.dwarf_getsrclines(&lines->unit, &table, &count) == 0)
		line = find_line(table, count, address, is_function);
	source = line ? profi_libdw.dwarf_linesrc(line, NULL, NULL) : NULL;
	if (!source || profi_libdw.dwarf_lineno(line, &number) || number <= 0)
		return (struct profi_source_line){0};
	return (struct profi_source_line){basename(source), (uint32_t)number};
}

static const char *text_of(struct profi_dwarf_entry *entry, unsigned attribute)
{
	struct profi_dwarf_entry found;

	return profi_libdw.dwarf_formstring(
		profi_libdw.dwarf_attr_integrate(entry, attribute, &found));
}

const char *profi_inlined_function_at(struct profi_source_lines *lines, uint64_t address)
{
	struct profi_dwarf_entry *scopes = NULL;
	int count = lines->dwarf && find_unit(lines, address)
			    ? profi_libdw.dwarf_getscopes(&lines->unit, address, &scopes)
			    : 0;
	const char *name = NULL;

	for (int i = 0; i < count && !name; i++) {
		if (profi_libdw.dwarf_tag(&scopes[i]) != DW_TAG_INLINED_SUBROUTINE)
			continue;
		name = text_of(&scopes[i], DW_AT_LINKAGE_NAME);
		name = name ? name : text_of(&scopes[i], DW_AT_NAME);
	}
	if (count > 0)
		free(scopes);
	return name && *name ? name : NULL;
}

static void read_line(int file, uint64_t address, bool is_function, char *text, size_t size)
{
	struct profi_source_lines lines = profi_source_lines_open(file);
	struct profi_source_line line = profi_source_line_at(&lines, address, is_function);

	if (line.file)
		(void)snprintf(text, size, "%s:%" PRIu32, line.file, line.number);
	profi_source_lines_close(&lines);
}

void profi_line_of_code(int file, uint64_t address, char *text, size_t size)
{
	read_line(file, address, false, text, size);
}

void profi_line_of_function(int file, uint64_t address, char *text, size_t size)
{
	read_line(file, address, true, text, size);
}
