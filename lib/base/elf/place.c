/* SPDX-License-Identifier: MIT */
#include "base/elf/place.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/elf/binary.h"
#include "base/elf/symbols.h"

/* A library may have been rebuilt since it was loaded. */
static bool is_file_of(int fd, const struct profi_object *object)
{
	struct profi_binary binary;
	ElfW(Phdr) segment;

	if (!profi_binary_of(fd, &binary))
		return false;
	for (size_t i = 0; i < object->header_count; i++)
		if (!profi_binary_segment(&binary, i, &segment) ||
		    memcmp(&segment, &object->headers[i], sizeof segment) != 0)
			return false;
	return true;
}

static void read_function(int fd, const struct profi_object *object, struct profi_code_place *place)
{
	struct profi_symbols *symbols =
		is_file_of(fd, object) ? profi_symbols_read(fd, place->file_offset) : NULL;
	const struct profi_symbol *symbol = profi_symbol_at(symbols, place->file_offset);

	if (symbol) {
		(void)snprintf(place->function, sizeof place->function, "%s", symbol->name);
		place->function_offset = place->file_offset - (uintptr_t)symbol->start;
	}
	profi_symbols_free(symbols);
}

void profi_place_read(const struct profi_object *object, uintptr_t address,
		      profi_line_reader read_line, struct profi_code_place *place)
{
	const char *path = object->path;
	int fd = open(*path ? path : PROFI_PROGRAM_FILE, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

	*place = (struct profi_code_place){.file = basename(path),
					   .file_offset = address - object->bias};
	if (fd < 0)
		return;
	read_function(fd, object, place);
	if (read_line)
		read_line(fd, place->file_offset, place->line, sizeof place->line);
	close(fd);
}

void profi_place_name(const struct profi_code_place *place, const char *program, char *text,
		      size_t size)
{
	const char *function = place->function;

	if (*place->line)
		(void)snprintf(text, size, "%s%s(%s)", function, *function ? " " : "", place->line);
	else if (*function)
		(void)snprintf(text, size, "%s+0x%" PRIxPTR, function, place->function_offset);
	else
		(void)snprintf(text, size, "%.255s+0x%" PRIxPTR,
			       *place->file ? place->file : program, place->file_offset);
}
