/* SPDX-License-Identifier: MIT */
/* The few calls of libdw are declared here, so that the build does not need it. */
#include "base/elf/source_lines.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
	DWARF_C_READ = 0
};

/* Dwarf_Die */
struct entry {
	void *opaque[4];
};

static struct {
	bool is_loaded;
	void *(*begin)(int file, int command);
	int (*end)(void *dwarf);
	int (*nextcu)(void *dwarf, uint64_t offset, uint64_t *next, size_t *header_size,
		      uint64_t *abbreviations, uint8_t *address_size, uint8_t *offset_size);
	struct entry *(*offdie)(void *dwarf, uint64_t offset, struct entry *result);
	int (*haspc)(struct entry *unit, uint64_t address);
	int (*getsrclines)(struct entry *unit, void **lines, size_t *count);
	void *(*onesrcline)(void *lines, size_t index);
	int (*lineaddr)(void *line, uint64_t *address);
	int (*linebeginstatement)(void *line, bool *flag);
	int (*lineendsequence)(void *line, bool *flag);
	int (*lineno)(void *line, int *number);
	const char *(*linesrc)(void *line, uint64_t *time, uint64_t *length);
} dw;

#define FIND(call) (*(void **)&dw.call = dlsym(library, "dwarf_" #call))

void profi_lines_prepare(void)
{
	void *library = dlopen("libdw.so.1", RTLD_NOW | RTLD_LOCAL);

	dw.is_loaded = library && FIND(begin) && FIND(end) && FIND(nextcu) && FIND(offdie) &&
		       FIND(haspc) && FIND(getsrclines) && FIND(onesrcline) && FIND(lineaddr) &&
		       FIND(linebeginstatement) && FIND(lineendsequence) && FIND(lineno) &&
		       FIND(linesrc);
}

/* Unit by unit, since clang writes no index of addresses. */
static bool find_unit(void *dwarf, uint64_t address, struct entry *unit)
{
	size_t header;

	for (uint64_t at = 0, next; !dw.nextcu(dwarf, at, &next, &header, NULL, NULL, NULL);
	     at = next)
		if (dw.offdie(dwarf, at + header, unit) && dw.haspc(unit, address) > 0)
			return true;
	return false;
}

/* gcc gives some calls no line, so they inherit that of a START which was inlined before them. */
static bool is_in_own_header(void *line)
{
	static const char *const headers[] = {"/prof/compiler.h", "/prof/inline.h", "/prof/log.h",
					      "/prof/site.h", "/prof/text.h"};
	const char *source = dw.linesrc(line, NULL, NULL);
	size_t length = source ? strlen(source) : 0;

	for (size_t i = 0; i < sizeof headers / sizeof *headers; i++)
		if (length >= strlen(headers[i]) &&
		    !strcmp(source + length - strlen(headers[i]), headers[i]))
			return true;
	return false;
}

/* The lines are in order of address. Of several at a function's start, the first is its own. */
static void *find_line(struct entry *unit, uint64_t address, bool is_function)
{
	void *lines, *found = NULL;
	size_t count;

	if (dw.getsrclines(unit, &lines, &count))
		return NULL;
	for (size_t i = 0; i < count; i++) {
		void *line = dw.onesrcline(lines, i);
		bool is_end, is_statement;
		uint64_t at;

		if (dw.lineaddr(line, &at) || at > address || dw.lineendsequence(line, &is_end) ||
		    dw.linebeginstatement(line, &is_statement))
			break;
		if (is_end)
			found = NULL;
		else if (!is_in_own_header(line))
			found = line;
		if (found == line && is_function && is_statement && at == address)
			break;
	}
	return found;
}

/* Each call has its own session, so threads need no lock. */
static void read_line(int file, uint64_t address, bool is_function, char *text, size_t size)
{
	void *dwarf = dw.is_loaded ? dw.begin(file, DWARF_C_READ) : NULL;
	struct entry unit;
	void *line = dwarf && find_unit(dwarf, address, &unit)
			     ? find_line(&unit, address, is_function)
			     : NULL;
	const char *source = line ? dw.linesrc(line, NULL, NULL) : NULL;
	int number = 0;

	if (source && !dw.lineno(line, &number) && number > 0)
		(void)snprintf(text, size, "%s:%d", basename(source), number);
	if (dwarf)
		dw.end(dwarf);
}

void profi_line_of_code(int file, uint64_t address, char *text, size_t size)
{
	read_line(file, address, false, text, size);
}

void profi_line_of_function(int file, uint64_t address, char *text, size_t size)
{
	read_line(file, address, true, text, size);
}
