/* SPDX-License-Identifier: MIT */
/* TAU's timers around and under an event of prof's. With an argument, they do not match. */
#include <prof.h>
#include <stdio.h>

void Tau_start(const char *name);
void Tau_stop(const char *name);

int main(int argc, char **argv)
{
	char name[32];

	(void)argv;
	for (int i = 0; i < 4; i++) {
		Tau_start("outer");
		PROF_START("own");
		Tau_start("inner");
		Tau_stop("inner");
		PROF_STOP("own");
		Tau_stop("outer");
	}
	if (argc == 1)
		return 0;
	for (int i = 0; i < 150; i++) {
		(void)snprintf(name, sizeof name, "step %d", i);
		Tau_start(name);
		Tau_stop(name);
	}
	Tau_stop("never started");
	Tau_start("never stopped");
	return 0;
}
