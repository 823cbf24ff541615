/* SPDX-License-Identifier: MIT */
/* Naming a place in the code, alike in every process that runs the same files. */
#ifndef PROFI_PLACE_H
#define PROFI_PLACE_H

#include <limits.h>

#include "base/elf/objects.h"

#define PROFI_PROGRAM_FILE "/proc/self/exe"

/* Writes "file:line" for an address in an open ELF file, if it can be had. */
typedef void (*profi_line_reader)(int fd, uint64_t address, char *text, size_t size);

/* The texts are empty where they are not known. */
struct profi_code_place {
	const char *file; /* without its folder; empty for the program itself */
	uintptr_t file_offset;
	char function[1024];
	uintptr_t function_offset;
	char line[NAME_MAX + 16];
};

/* From the object's file, which has more symbols than dladdr knows. The reader may be NULL. */
void profi_place_read(const struct profi_object *object, uintptr_t address,
		      profi_line_reader read_line, struct profi_code_place *place);

/* Writes "FUNCTION (LINE)", or else "FUNCTION+0xOFFSET", or else "FILE+0xOFFSET". */
void profi_place_name(const struct profi_code_place *place, const char *program, char *text,
		      size_t size);

#endif
