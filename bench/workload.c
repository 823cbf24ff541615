/* SPDX-License-Identifier: MIT */
/* The programs that footprint.c runs. Usage: workload NAMES CALLS-OF-EACH [stop] */
#include <prof.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
	long names, calls;

	if (prof_init(&argc, &argv) || argc < 3)
		return 2;
	names = strtol(argv[1], NULL, 10);
	calls = strtol(argv[2], NULL, 10);
	for (long i = 0; i < names; i++) {
		char name[32];

		(void)snprintf(name, sizeof name, "event %ld", i);
		for (long call = 0; call < calls; call++) {
			PROF_START(name);
			PROF_FLOPS(2);
			PROF_STOP(name);
		}
	}
	if (argc > 3 && raise(SIGSTOP))
		return 2;
	return prof_finalize() != 0;
}
