/* SPDX-License-Identifier: MIT */
/* Source lines, if libdw has been loaded. Nothing here takes the loader's lock. */
#ifndef PROFI_SOURCE_LINES_H
#define PROFI_SOURCE_LINES_H

#include "base/elf/libdw.h"

/* Those of one open file, for one thread. */
struct profi_source_lines {
	void *dwarf; /* NULL if it has none */
	struct profi_dwarf_entry unit;
	bool has_unit;
};

struct profi_source_line {
	const char *file; /* without its folder, until the lines are closed; NULL if unknown */
	uint32_t number;
};

struct profi_source_lines profi_source_lines_open(int fd);
void profi_source_lines_close(struct profi_source_lines *lines);

/* Of an instruction, or of the function that begins there. */
struct profi_source_line profi_source_line_at(struct profi_source_lines *lines, uint64_t address,
					      bool is_function);

/* The symbol, or else the name, of the innermost function that was inlined there. Or NULL. */
const char *profi_inlined_function_at(struct profi_source_lines *lines, uint64_t address);

/* The two kinds of line, each as a profi_line_reader. */
void profi_line_of_code(int file, uint64_t address, char *text, size_t size);
void profi_line_of_function(int file, uint64_t address, char *text, size_t size);

#endif
