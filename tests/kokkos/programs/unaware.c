/* SPDX-License-Identifier: MIT */
/* A C program that knows nothing of prof, and has Kokkos and the C++ runtime in a plug-in. */
#include <dlfcn.h>
#include <stdio.h>

#include "kernels.h"

int main(int argc, char **argv)
{
	void *plugin = argc > 1 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
	const struct kokkos *calls = plugin ? dlsym(plugin, "kokkos") : NULL;

	if (!calls)
		return 2;
	calls->initialize();
	calls->push("solve");
	calls->run_for("");
	printf("%d\n", calls->run_reduce("norm"));
	calls->pop();
	calls->finalize();
	return dlclose(plugin);
}
