/* SPDX-License-Identifier: MIT */
/*
 * Whether the launch shows that all ranks are alike. Every rank must come to the same answer, and a
 * wrong yes is a hang. MPI_APPNUM cannot give it: it is 0 on the first of several programs, and on
 * all that a script or Slurm's --multi-prog starts. Only Open MPI's launcher says what it ran.
 */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/elf/objects.h"
#include "base/phrase.h"
#include "modules/mpi/roll_call.h"

static const char *variable(const char *name)
{
	const char *value = secure_getenv(name);

	return value ? value : "";
}

/* A word of "env A=1" or "prof run --x", which do the same on every rank. */
static bool is_prefix(const char *word, const char *before)
{
	return *word == '-' || strchr(word, '=') || strcmp(basename(word), "env") == 0 ||
	       strcmp(basename(word), "prof") == 0 ||
	       (strcmp(word, "run") == 0 && strcmp(basename(before), "prof") == 0);
}

/* Whether the launcher's command runs this file, and not by way of a script. */
static bool was_run_directly(void)
{
	struct profi_phrase line =
		profi_phrase_of("%s %s", variable("OMPI_COMMAND"), variable("OMPI_ARGV"));
	char path[PATH_MAX] = "", *rest, *word = strtok_r(line.text, " ", &rest);

	for (const char *before = ""; word && is_prefix(word, before);) {
		before = word;
		word = strtok_r(NULL, " ", &rest);
	}
	return word && readlink("/proc/self/exe", path, sizeof path - 1) > 0 &&
	       strcmp(basename(word), basename(path)) == 0;
}

/* An interpreter, for one, may load prof on some ranks only. */
static bool comes_with_the_program(void)
{
	struct profi_object object;

	return strstr(variable("LD_PRELOAD"), "libprof-") ||
	       (profi_object_at((uintptr_t)comes_with_the_program, &object) && !*object.path);
}

bool profi_mpi_ranks_are_alike(void)
{
	return strcmp(variable("OMPI_NUM_APP_CTX"), "1") == 0 && was_run_directly() &&
	       comes_with_the_program();
}
