/* SPDX-License-Identifier: MIT */
/* Source lines, from libdw if the machine has it. Its few calls are declared here. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "modules/ompt/module.h"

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
	void *(*getsrc_die)(struct entry *unit, uint64_t address);
	int (*lineno)(void *line, int *number);
	const char *(*linesrc)(void *line, uint64_t *time, uint64_t *length);
} dw;

#define FIND(call) (*(void **)&dw.call = dlsym(library, "dwarf_" #call))

void profi_ompt_prepare_lines(void)
{
	void *library = dlopen("libdw.so.1", RTLD_NOW | RTLD_LOCAL);

	dw.is_loaded = library && FIND(begin) && FIND(end) && FIND(nextcu) && FIND(offdie) &&
		       FIND(haspc) && FIND(getsrc_die) && FIND(lineno) && FIND(linesrc);
}

/* Unit by unit, since clang writes no index of addresses. */
static void *find_line(void *dwarf, uint64_t address)
{
	struct entry unit;
	size_t header;

	for (uint64_t at = 0, next; !dw.nextcu(dwarf, at, &next, &header, NULL, NULL, NULL);
	     at = next)
		if (dw.offdie(dwarf, at + header, &unit) && dw.haspc(&unit, address) > 0)
			return dw.getsrc_die(&unit, address);
	return NULL;
}

/* Each call has its own session, so threads need no lock. */
void profi_ompt_line(int file, uint64_t address, char *text, size_t size)
{
	void *dwarf = dw.is_loaded ? dw.begin(file, DWARF_C_READ) : NULL;
	void *line = dwarf ? find_line(dwarf, address) : NULL;
	const char *source = line ? dw.linesrc(line, NULL, NULL) : NULL;
	int number = 0;

	if (source && !dw.lineno(line, &number) && number > 0)
		snprintf(text, size, "%s:%d", basename(source), number);
	if (dwarf)
		dw.end(dwarf);
}
