/* SPDX-License-Identifier: MIT */
/* Kokkos names a kernel that has no label by the mangled types of its functor and its tag. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/elf/demangle.h"
#include "modules/kokkos/module.h"

/* Labels such as "f" and "1D" are valid manglings too, of float and of a class D. */
static bool may_be_class(const char *name)
{
	if (strlen(name) < 3 || strpbrk(name, " -"))
		return false;
	return isdigit((unsigned char)name[0]) || name[0] == 'N' || name[0] == 'Z' ||
	       (strncmp(name, "St", 2) == 0 && isdigit((unsigned char)name[2]));
}

static char *demangle_class(const char *name)
{
	static profi_demangler known;
	profi_demangler demangle = __atomic_load_n(&known, __ATOMIC_ACQUIRE);
	int status;

	if (!may_be_class(name))
		return NULL;
	if (!demangle) {
		demangle = profi_find_demangler();
		__atomic_store_n(&known, demangle, __ATOMIC_RELEASE);
	}
	return demangle ? demangle(name, NULL, NULL, &status) : NULL;
}

char *profi_kokkos_demangle(const char *label)
{
	const char *slash = strchr(label, '/');
	char *mangled, *functor, *tag, *both;

	if (!slash)
		return demangle_class(label);
	mangled = strndup(label, (size_t)(slash - label));
	functor = mangled ? demangle_class(mangled) : NULL;
	tag = functor ? demangle_class(slash + 1) : NULL;
	if (!tag || asprintf(&both, "%s/%s", functor, tag) < 0)
		both = NULL;
	free(mangled);
	free(functor);
	free(tag);
	return both;
}
