/* SPDX-License-Identifier: MIT */
/* Sets of names. Adding one takes the registry's lock; finding one takes none. */
#ifndef PROFI_NAMES_H
#define PROFI_NAMES_H

#include <prof.h>
#include <stdbool.h>

#include "core/state/arena.h"
#include "core/state/lock.h"

enum {
	PROFI_MAX_NAME_LENGTH = 1 << 20,
	PROFI_MAX_NAMES = 1 << 22,
};

enum profi_trait {
	/* The compiler's calls start and stop it. */
	PROFI_IS_FUNCTION = 1,
	/* Its emitter has a stack of its own: no overlap is misuse, and no new START a skipped
	 * STOP. */
	PROFI_INTERLEAVES = 2,
	/* No flops are logged in it, or its module reads them itself; see core/record/edges.h. */
	PROFI_NEEDS_NO_READING = 4,
};

struct profi_name {
	uint32_t hash;
	uint32_t length;
	int32_t id; /* from 1 up: the handle of an event or a stage */
	bool off;   /* of an event */
	bool misused;
	uint8_t traits; /* of an event; they are only ever added */
	bool is_shared; /* its calls may overlap, since more than the first log has some */
	const struct profi_name *class_name;
	struct profi_problem_record *problems; /* of a text that problems go by */
	const void *holder;                    /* of a text that is a role or a place */
	struct profi_log *first_log;           /* to time this event or stage */
	char text[];
};

struct profi_name_index {
	uint32_t mask;
	struct profi_name *slots[];
};

struct profi_names {
	struct profi_arena *arena;
	struct profi_name_index *index;
	struct profi_name **by_id;
	uint32_t count;
	void (*prepare)(struct profi_name *name); /* runs before any thread can find a new name */
};

/* Both give NULL for a text that is too long; the second also when it cannot be added. */
struct profi_name *profi_names_find(const struct profi_names *names, const char *text);
struct profi_name *profi_names_get(struct profi_names *names, const char *text);

static inline bool profi_has_trait(const struct profi_name *event, unsigned traits)
{
	return PROFI_LOAD(event->traits) & traits;
}

/* NULL for an id that was never given out. */
static inline struct profi_name *profi_names_at(const struct profi_names *names, int32_t id)
{
	if ((uint32_t)id - 1 >= PROFI_LOAD(names->count))
		return NULL;
	return PROFI_LOAD(names->by_id)[id - 1];
}

#endif
