/* SPDX-License-Identifier: MIT */
#include "handles.h"

#include <stdio.h>

#include "../cases.h"
#include "../measure.h"

/* The program and its shared object. */
static struct {
	struct site *first, *end;
} objects[2];

void add_sites(struct site *first, struct site *end)
{
	size_t i = objects[0].first && objects[0].first != first;

	if (objects[i].first && objects[i].first != first)
		give_up("too many objects have sites");
	objects[i].first = first;
	objects[i].end = end;
}

void register_sites(void)
{
	/* These come first, lest a peer that searches a list pay for the other cases' events. */
	for (int i = 0; i < RUN_TIME_NAMES; i++) {
		char name[32];

		(void)snprintf(name, sizeof name, RUN_TIME_NAME, i);
		peer_event(name);
	}
	for (size_t i = 0; i < sizeof objects / sizeof *objects; i++)
		for (struct site *site = objects[i].first; site < objects[i].end; site++)
			site->event = peer_event(site->name);
}
