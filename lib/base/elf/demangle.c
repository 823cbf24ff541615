/* SPDX-License-Identifier: MIT */
#include "base/elf/demangle.h"

#include <dlfcn.h>
#include <prof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/elf/imports.h"
#include "base/elf/objects.h"

#define DEMANGLER "__cxa_demangle"
#define IN_MODULE "_MOD_"

/* A C++ runtime is never unloaded, as it has unique symbols. */
profi_demangler profi_find_demangler(void)
{
	return (profi_demangler)profi_first_function(DEMANGLER);
}

/* A program that has the runtime linked in exports nothing of it. */
static profi_demangler any_demangler(void)
{
	static profi_demangler known;
	static bool has_tried;

	if (!__atomic_load_n(&has_tried, __ATOMIC_ACQUIRE)) {
		if (!profi_find_demangler())
			profi_object_open("libstdc++.so.6", RTLD_LAZY | RTLD_LOCAL);
		PROF_IMPL_STORE(known, profi_find_demangler());
		PROF_IMPL_STORE(has_tried, true);
	}
	return __atomic_load_n(&known, __ATOMIC_ACQUIRE);
}

void profi_readable_function(const char *symbol, char *text, size_t size)
{
	/* A compiler's copies and parts of f are f.cold and the like, and versions are f@V. */
	int length = (int)(1 + strcspn(symbol + 1, *symbol == '.' ? "@" : ".@"));
	const char *in_module = strncmp(symbol, "__", 2) == 0 ? strstr(symbol, IN_MODULE) : NULL;
	char *readable = NULL;
	int status;

	(void)snprintf(text, size, "%.*s", length, symbol);
	if (strncmp(text, "_Z", 2) == 0 && any_demangler())
		readable = any_demangler()(text, NULL, NULL, &status);
	if (readable)
		(void)snprintf(text, size, "%s", readable);
	free(readable);
	if (in_module && in_module > symbol + 2) {
		const char *own = in_module + strlen(IN_MODULE);

		(void)snprintf(text, size, "%.*s::%.*s", (int)(in_module - symbol - 2), symbol + 2,
			       (int)strcspn(own, "."), own);
	}
}
