/* SPDX-License-Identifier: MIT */
/* What a shared library or plug-in offers to host.c. */
#ifndef PART_H
#define PART_H

#include <prof.h>

struct part {
	/* Makes one call of the name, holding 5 flops in an event "shared"; gives that handle. */
	prof_event_t (*work)(const char *name);
	void (*start)(void); /* the event "crossing" */
	void (*stop)(void);
};

#ifdef __cplusplus
extern "C" const struct part part;
#else
extern const struct part part;
#endif

#endif
