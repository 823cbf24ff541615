/* SPDX-License-Identifier: MIT */
/* A thousand events in turn, from one site. Usage: misses ROUNDS */
#include <prof.h>
#include <stdio.h>
#include <stdlib.h>

enum {
	EVENTS = 1000
};

int main(int argc, char **argv)
{
	long rounds = argc == 2 ? strtol(argv[1], NULL, 10) : 0;
	prof_event_t events[EVENTS];

	for (int i = 0; i < EVENTS; i++) {
		char name[32];

		(void)snprintf(name, sizeof name, "event %d", i);
		events[i] = prof_event(name);
	}
	for (long pair = 0; pair < rounds * EVENTS; pair++) {
		PROF_EVENT_START(events[pair % EVENTS]);
		PROF_EVENT_STOP(events[pair % EVENTS]);
	}
	return 0;
}
