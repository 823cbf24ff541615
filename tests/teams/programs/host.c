/* SPDX-License-Identifier: MIT */
/* Usage: host now|lazy PLUGIN... CASE. Runs the case in each plug-in, and has no OpenMP itself. */
#include <dlfcn.h>
#include <prof.h>
#include <stdint.h>
#include <string.h>

int main(int argc, char **argv)
{
	PROF_STAGE_PUSH("main");
	for (int i = 2; i < argc - 1; i++) {
		void *plugin = dlopen(argv[i], strcmp(argv[1], "now") ? RTLD_LAZY : RTLD_NOW);
		void *run_case = plugin ? dlsym(plugin, "run_case") : NULL;

		if (!run_case || ((int (*)(const char *))(uintptr_t)run_case)(argv[argc - 1]))
			return 1;
	}
	PROF_STAGE_POP();
	return 0;
}
