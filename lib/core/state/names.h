/* SPDX-License-Identifier: MIT */
/* Sets of names. Adding one takes the registry's lock; finding one takes none. */
#ifndef PROFI_NAMES_H
#define PROFI_NAMES_H

#include <prof.h>
#include <stdbool.h>

#include "base/hash.h"
#include "base/numbers.h"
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

/* A pattern that the program has switched on or off, and that matches a name. */
struct profi_match {
	const struct profi_match *older;
	const uint64_t *last_switch; /* twice its number among all switches, plus 1 if it was off */
};

struct profi_name {
	uint32_t hash;
	uint32_t length;
	int32_t id; /* from 1 up: the handle of an event or a stage */
	bool off;   /* of an event or a class: by a setting */
	bool misused;
	uint8_t traits; /* of an event; they are only ever added */
	bool is_shared; /* its calls may overlap, since more than the first log has some */
	const struct profi_name *class_name;
	union {
		struct profi_log *first_log;           /* to time this event or stage */
		struct profi_problem_record *problems; /* of a text that problems go by */
	};
	union {
		const struct profi_match *matches; /* of an event or a class */
		const void *holder;                /* of a role, a place, a pattern or a key */
	};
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

__attribute__((always_inline)) static inline bool profi_name_is(const struct profi_name *name,
								const char *text, size_t length)
{
	return name->length == length && profi_same_bytes(name->text, text, length);
}

/*
 * It goes byte by byte: a program has often just written the text, and a wider load would have to
 * wait until that has reached the cache. What only leads to a branch may wait.
 */
__attribute__((always_inline)) static inline uint32_t profi_hash_name(const char *text,
								      size_t length)
{
	uint64_t hash = 0;

#pragma GCC unroll 8
	for (size_t i = 0; i < length; i++)
		hash = (hash << 23 | hash >> 41) + (unsigned char)text[i];
	return (uint32_t)profi_hash_mix(hash >> 32, hash);
}

/* The text need not end in a NUL. */
struct profi_name *profi_names_find_hashed(const struct profi_names *names, const char *text,
					   size_t length, uint32_t hash);

/* Both give NULL for a text that is too long; the second also when it cannot be added. */
struct profi_name *profi_names_find(const struct profi_names *names, const char *text);
struct profi_name *profi_names_get(struct profi_names *names, const char *text);

static inline bool profi_has_trait(const struct profi_name *event, unsigned traits)
{
	return PROFI_LOAD(event->traits) & traits;
}

static inline uint64_t profi_last_switch(const struct profi_name *name, uint64_t last)
{
	for (const struct profi_match *match = PROFI_LOAD(name->matches); match;
	     match = match->older)
		last = profi_max(last, PROFI_LOAD(*match->last_switch));
	return last;
}

/* A setting is the word of whoever runs the program, so no switch in the code overrides it. */
static inline bool profi_is_off(const struct profi_name *event)
{
	const struct profi_name *class_name = PROFI_LOAD(event->class_name);

	if (PROFI_LOAD(event->off) || (class_name && PROFI_LOAD(class_name->off)))
		return true;
	return profi_last_switch(event, class_name ? profi_last_switch(class_name, 0) : 0) % 2;
}

/* NULL for an id that was never given out. */
static inline struct profi_name *profi_names_at(const struct profi_names *names, int32_t id)
{
	if ((uint32_t)id - 1 >= PROFI_LOAD(names->count))
		return NULL;
	return PROFI_LOAD(names->by_id)[id - 1];
}

#endif
