/* SPDX-License-Identifier: MIT */
#include "base/elf/demangle.h"

#include <dlfcn.h>

/* A C++ runtime that came with a plug-in is not in the global scope. */
profi_demangler profi_find_demangler(void)
{
	static const char *const runtimes[] = {"libstdc++.so.6", "libc++abi.so.1"};
	void *symbol = dlsym(RTLD_DEFAULT, "__cxa_demangle");

	for (size_t i = 0; !symbol && i < sizeof runtimes / sizeof *runtimes; i++) {
		void *runtime = dlopen(runtimes[i], RTLD_LAZY | RTLD_NOLOAD);

		symbol = runtime ? dlsym(runtime, "__cxa_demangle") : NULL;
	}
	(void)dlerror();
	return (profi_demangler)symbol;
}
