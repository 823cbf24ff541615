/* SPDX-License-Identifier: MIT */
/*
 * Counts what it costs to touch memory for the first time, and what it costs the second time.
 *
 *     cc papi_pages.c -lprof -o papi_pages && ./papi_pages
 *     ./papi_pages --prof-papi=perf::PAGE-FAULTS,PAPI_TOT_INS,PAPI_TOT_CYC
 *
 * The kernel counts page faults itself, so they need no hardware counters.
 */
#include <inttypes.h>
#include <prof.h>
#include <stdio.h>
#include <stdlib.h>

#define FAULTS "perf::PAGE-FAULTS"

enum {
	LENGTH = 1 << 22
};

static void fill(const char *event, volatile double *array)
{
	PROF_START(event);
	for (int i = 0; i < LENGTH; i++)
		array[i] = i;
	PROF_BYTES(LENGTH * sizeof *array);
	PROF_STOP(event);
}

static void show_faults(const char *event)
{
	int64_t faults;

	if (prof_get_counter(PROF_STAGE_ALL, prof_event(event), FAULTS, &faults) == 0)
		printf("%s: %" PRId64 " page faults\n", event, faults);
	else
		printf("%s: page faults were not counted\n", event);
}

int main(int argc, char **argv)
{
	double *array = malloc(LENGTH * sizeof *array);

	if (!array) {
		perror("papi_pages");
		return 1;
	}
	/* A default, which PROF_PAPI and --prof-papi replace. */
	prof_set("papi", FAULTS);
	prof_init(&argc, &argv);

	fill("first touch", array);
	fill("second touch", array);
	show_faults("first touch");
	show_faults("second touch");

	free(array);
	return 0;
}
