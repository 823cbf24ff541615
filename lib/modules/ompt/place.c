/* SPDX-License-Identifier: MIT */
/* From an address to its object and function. */
#include "modules/ompt/place.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/elf/demangle.h"
#include "base/elf/functions.h"
#include "base/elf/imports.h"

#define PROGRAM "/proc/self/exe"

struct place {
	uintptr_t address; /* in memory, and then in its object */
	const char *path;  /* empty for the program */
	struct profi_object_file file;
	char symbol[1024];
	uintptr_t symbol_offset;
	char line[NAME_MAX + 16];
};

static profi_demangler demangle;
static char program_path[PATH_MAX];

void profi_ompt_prepare_places(void)
{
	demangle = profi_find_demangler();
	if (readlink(PROGRAM, program_path, sizeof program_path - 1) < 0)
		snprintf(program_path, sizeof program_path, "program");
	profi_ompt_prepare_lines();
}

static int find_object(struct dl_phdr_info *object, size_t size, void *data)
{
	struct place *place = data;

	(void)size;
	if (!profi_object_holds(object, place->address))
		return 0;
	place->path = object->dlpi_name;
	place->file = (struct profi_object_file){-1, object->dlpi_phdr, object->dlpi_phnum};
	place->address -= object->dlpi_addr;
	return 1;
}

static bool is_runtime(const char *path)
{
	static const char *const names[] = {"libomp.",       "libomp-",   "libomp5.",
					    "libomptarget.", "libiomp5.", "libgomp."};

	for (size_t i = 0; i < sizeof names / sizeof *names; i++)
		if (!strncmp(basename(path), names[i], strlen(names[i])))
			return true;
	return false;
}

static void read_object(struct place *place)
{
	struct profi_object_file *file = &place->file;

	file->fd = open(place->path[0] ? place->path : PROGRAM, O_RDONLY | O_CLOEXEC);
	if (file->fd < 0)
		return;
	profi_function_at(file, place->address, place->symbol, sizeof place->symbol,
			  &place->symbol_offset);
	profi_ompt_line(file->fd, place->address, place->line, sizeof place->line);
	close(file->fd);
}

static void describe(struct place *place, char *text, size_t size)
{
	char *readable = NULL;
	const char *function;
	int status;

	/* A compiler's own parts of f are f._omp_fn.0 and the like, or begin with a dot. */
	if (place->line[0] || place->symbol[0] == '.')
		place->symbol[strcspn(place->symbol, ".")] = '\0';
	if (demangle && !strncmp(place->symbol, "_Z", 2))
		readable = demangle(place->symbol, NULL, NULL, &status);
	function = readable ? readable : place->symbol;
	if (place->line[0])
		snprintf(text, size, "%.400s%s(%s)", function, *function ? " " : "", place->line);
	else if (*function)
		snprintf(text, size, "%.400s+0x%" PRIxPTR, function, place->symbol_offset);
	else
		snprintf(text, size, "%.255s+0x%" PRIxPTR,
			 basename(place->path[0] ? place->path : program_path), place->address);
	free(readable);
}

bool profi_ompt_place(const void *return_address, char *text, size_t size)
{
	/* One byte back is inside the call, and so on the construct's line. */
	struct place place = {.address = (uintptr_t)return_address - 1};

	text[0] = '\0';
	if (!return_address)
		return false;
	if (!dl_iterate_phdr(find_object, &place))
		return true;
	if (is_runtime(place.path))
		return false;
	read_object(&place);
	describe(&place, text, size);
	return true;
}
