/* SPDX-License-Identifier: MIT */
/* How long prof report takes to merge the profiles of many real runs, and prof scale to study them.
 */
#include <errno.h>
#include <prof.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "measure.h"

enum {
	PROFILES = 1000,
	EVENTS = 200,
	EVENTS_IN_GROUP = 10,
	STEPS = 50,
	LIMIT_S = 2,
	STUDIED_PROFILES = 100,
	STUDIED_SIZES = 10,
	STUDY_LIMIT_S = 2,
};

/* Calls differ in length, so that the histograms, most of a real profile, have many buckets. */
static int record(const char *size)
{
	char names[EVENTS][32];

	prof_set_metadata("size", size);
	for (int i = 0; i < EVENTS; i++)
		(void)snprintf(names[i], sizeof names[i], "solver_phase_%d", i);
	for (uint64_t step = 0; step < STEPS; step++) {
		for (int group = 0; group < EVENTS; group += EVENTS_IN_GROUP) {
			PROF_START(names[group]);
			for (int i = group + 1; i < group + EVENTS_IN_GROUP; i++) {
				PROF_START(names[i]);
				read_counter_twice(10 + step % 10);
				PROF_FLOPS(1000);
				PROF_STOP(names[i]);
			}
			PROF_STOP(names[group]);
		}
	}
	return 0;
}

/* Gives its peak of resident memory, in KiB. */
static long run(const char *program, char *const *arguments)
{
	struct rusage usage;
	int status;
	pid_t child;

	if (posix_spawn(&child, program, NULL, NULL, arguments, environ) ||
	    wait4(child, &status, 0, &usage) < 0 || status)
		give_up("%s failed", program);
	return usage.ru_maxrss;
}

static void study(char *prof, const char *folder, char *const *profiles)
{
	char *command[STUDIED_PROFILES + 6] = {prof, "scale", "--weak", "--by=size"};
	double start_ns;

	if (asprintf(&command[4], "--output=%s/scaling.html", folder) < 0)
		give_up("%s", strerror(errno));
	memcpy(&command[5], profiles, STUDIED_PROFILES * sizeof *profiles);
	start_ns = now_ns();
	run(prof, command);
	printf("prof scale: %d profiles of %d events give their page in %.2f s; the target is %d "
	       "s\n",
	       STUDIED_PROFILES, EVENTS, (now_ns() - start_ns) / 1e9, STUDY_LIMIT_S);
	free(command[4]);
}

int main(int argc, char **argv)
{
	static char *command[PROFILES + 5] = {NULL, "report", "-o"};
	double bytes = 0, start_ns, seconds;
	long peak_kib;

	if (argc == 2)
		return record(argv[1]);
	if (argc != 3 || (mkdir(argv[2], 0777) && errno != EEXIST) ||
	    asprintf(&command[3], "%s/merged.json", argv[2]) < 0)
		give_up("usage: %s PROF FOLDER", argv[0]);
	command[0] = argv[1];
	for (int i = 0; i < PROFILES; i++) {
		char *path, size[16];
		struct stat status;

		if (asprintf(&path, "%s/%d.json", argv[2], i) < 0 || setenv("PROF_OUTPUT", path, 1))
			give_up("%s", strerror(errno));
		(void)snprintf(size, sizeof size, "%d", 1 << i % STUDIED_SIZES);
		run(argv[0], (char *[]){argv[0], size, NULL});
		if (stat(path, &status))
			give_up("%s: %s", path, strerror(errno));
		command[4 + i] = path;
		bytes += (double)status.st_size;
	}
	setenv("PROF_OUTPUT", "none", 1);
	start_ns = now_ns();
	peak_kib = run(argv[1], command);
	seconds = (now_ns() - start_ns) / 1e9;
	printf("prof report: %d profiles of %d events (%.0f MB) merge in %.2f s and %ld MiB; "
	       "the target is %d s\n",
	       PROFILES, EVENTS, bytes / 1e6, seconds, peak_kib / 1024, LIMIT_S);
	study(argv[1], argv[2], &command[4]);
	return 0;
}
