/* SPDX-License-Identifier: MIT */
/* Naming each module in the variable that its runtime reads, beside what the user has put there. */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/run/run.h"
#include "core/state/feature.h"

#define LOADER "libprof-run.so"
#define ASAN_ANY_ORDER "verify_asan_link_order=0"

static bool has_file(const char *folder, const char *file)
{
	char *path = cli_run_text("%s/%s", folder, file);
	bool is_there = access(path, R_OK) == 0;

	free(path);
	return is_there;
}

/* That of an installed prefix, or else of a build tree. To be freed. */
static char *find_folder(void)
{
	char prefix[PATH_MAX], *folder;

	if (!realpath("/proc/self/exe", prefix)) {
		cli_complain("cannot find the modules, as /proc/self/exe cannot be read: %s",
			     strerror(errno));
		return NULL;
	}
	for (int i = 0; i < 2 && *prefix; i++)
		*strrchr(prefix, '/') = '\0';
	for (int is_built = 0; is_built < 2; is_built++) {
		folder = cli_run_text("%s%s/prof", prefix, is_built ? "" : "/lib");
		if (has_file(folder, LOADER))
			return folder;
		free(folder);
	}
	cli_complain("cannot find \"%s/lib/prof/" LOADER "\"; bin and lib must be moved together",
		     profi_show(prefix).text);
	return NULL;
}

/* A list, less the items with that file name, which an outer prof run has added. To be freed. */
static char *others_in(const char *variable, const char *separators, const char *file)
{
	const char *list = getenv(variable);
	char *copy = cli_run_text("%s", list ? list : ""), *rest = copy;
	char *others = cli_run_text("%s", copy), *end = others;

	*end = '\0';
	for (const char *item; (item = strsep(&rest, separators));) {
		const char *slash = strrchr(item, '/');

		if (*item && strcmp(slash ? slash + 1 : item, file) != 0)
			end += sprintf(end, "%.*s%s", end != others, separators, item);
	}
	free(copy);
	return others;
}

/* The folder is NULL for a file that the loader is to search for. */
static void append(const char *variable, const char *separators, const char *folder,
		   const char *file)
{
	char *others = others_in(variable, separators, file);
	char *list = cli_run_text("%s%.*s%s%s%s", others, *others != '\0', separators,
				  folder ? folder : "", folder ? "/" : "", file);

	cli_run_set(variable, list);
	free(list);
	free(others);
}

static void prepend_once(const char *variable, const char *item)
{
	const char *list = getenv(variable);
	char *longer = cli_run_text("%s%s%s", item, list && *list ? ":" : "", list ? list : "");

	if (!list || strncmp(list, item, strlen(item)) != 0 || !strchr(":", list[strlen(item)]))
		cli_run_set(variable, longer);
	free(longer);
}

static void add_loader(const char *folder)
{
	/* LD_PRELOAD cannot hold a space, but the search path can. */
	bool has_space = strchr(folder, ' ') != NULL;

	if (has_space)
		prepend_once("LD_LIBRARY_PATH", folder);
	append("LD_PRELOAD", ": ", has_space ? NULL : folder, LOADER);
	/* Or a program with ASan would not start. The loader replaces nothing of ASan's. */
	prepend_once("ASAN_OPTIONS", ASAN_ANY_ORDER);
}

/* The variable in which the user has named a tool, or NULL. */
static const char *rival_of(const struct profi_run_entry *module)
{
	for (const char *const *variable = module->variables; *variable; variable++) {
		char *others = others_in(*variable, module->separators, module->file);
		bool is_taken = *others != '\0';

		free(others);
		if (is_taken)
			return *variable;
	}
	return NULL;
}

static void add_module(const struct profi_run_entry *module, const char *folder)
{
	const char *rival = module->runs_one_tool ? rival_of(module) : NULL;

	if (!has_file(folder, module->file)) {
		if (cli_run_speaks())
			cli_complain("%s is not recorded, as \"%s\" has no %s", module->runtime,
				     profi_show(folder).text, module->file);
	} else if (rival) {
		if (cli_run_speaks())
			cli_complain("%s is not recorded, as it runs one tool and %s names another",
				     module->runtime, rival);
	} else {
		for (const char *const *variable = module->variables; *variable; variable++)
			append(*variable, module->separators, folder, module->file);
	}
}

bool cli_run_add_modules(void)
{
	char *folder = find_folder();
	bool is_usable = folder && !strpbrk(folder, ":;");

	if (is_usable) {
		add_loader(folder);
		for (const struct profi_feature *const *each = profi_features; *each; each++)
			if ((*each)->run.file)
				add_module(&(*each)->run, folder);
	} else if (folder) {
		cli_complain("cannot load the modules from \"%s\", as lists of libraries are split "
			     "at colons and semicolons; move prof to a path without them",
			     profi_show(folder).text);
	}
	free(folder);
	return is_usable;
}
