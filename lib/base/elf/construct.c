/* SPDX-License-Identifier: MIT */
#include "base/elf/construct.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/elf/demangle.h"
#include "base/elf/place.h"
#include "base/elf/source_lines.h"

enum {
	MAX_FUNCTION = 400
};

static profi_demangler demangle;
static char program_path[PATH_MAX];

void profi_construct_prepare(void)
{
	demangle = profi_find_demangler();
	if (readlink(PROFI_PROGRAM_FILE, program_path, sizeof program_path - 1) < 0)
		(void)snprintf(program_path, sizeof program_path, "program");
	profi_libdw_load();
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

static void name_place(struct profi_code_place *place, char text[PROFI_MAX_CONSTRUCT_PLACE])
{
	char *readable = NULL;
	int status;

	/* A compiler's own parts of f are f._omp_fn.0 and the like, or begin with a dot. */
	if (place->line[0] || place->function[0] == '.')
		place->function[strcspn(place->function, ".")] = '\0';
	if (demangle && !strncmp(place->function, "_Z", 2))
		readable = demangle(place->function, NULL, NULL, &status);
	if (readable)
		(void)snprintf(place->function, sizeof place->function, "%s", readable);
	free(readable);
	place->function[MAX_FUNCTION] = '\0';
	profi_place_name(place, basename(program_path), text, PROFI_MAX_CONSTRUCT_PLACE);
}

bool profi_construct_place(uintptr_t code, uintptr_t body, char text[PROFI_MAX_CONSTRUCT_PLACE])
{
	struct profi_object caller, holder;
	/* One byte back is inside the call, and so on the construct's line. */
	bool has_caller = code && profi_object_at(code - 1, &caller);
	bool has_body = body && profi_object_at(body, &holder);
	struct profi_code_place place;

	*text = '\0';
	if (!has_body && (!has_caller || is_runtime(caller.path)))
		return !has_caller;
	/* gcc gives the body the line of the directive, and the call any line that came before. */
	if (has_body)
		profi_place_read(&holder, body, profi_line_of_function, &place);
	/* After a tail call, the caller may be in another object. */
	if (!has_body || (!place.line[0] && has_caller && caller.bias == holder.bias))
		profi_place_read(&caller, code - 1, profi_line_of_code, &place);
	name_place(&place, text);
	return true;
}
