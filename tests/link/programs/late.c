/* SPDX-License-Identifier: MIT */
/* Like an interpreter, it links no MPI, and runs the main of each plug-in, loaded locally. */
#include <dlfcn.h>
#include <string.h>

#include "check.h"

int main(int argc, char **argv)
{
	for (int i = 1; i < argc; i++) {
		void *plugin = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
		void *symbol = plugin ? dlsym(plugin, "main") : NULL;
		int (*plugin_main)(void);

		CHECK(symbol != NULL);
		memcpy(&plugin_main, &symbol, sizeof symbol);
		CHECK(plugin_main() == 0);
	}
	return 0;
}
