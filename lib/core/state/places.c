/* SPDX-License-Identifier: MIT */
#include "core/state/places.h"

#include "core/state/registry.h"

enum {
	DIGITS = 8,
};

/* About a second. A holder that takes so long has been left behind by a fork. */
#define STALE_TICKS (UINT64_C(1) << 31)

static char *put_id(char *key, int32_t id)
{
	for (int digit = 0; digit < DIGITS; digit++)
		*key++ = (char)('a' + ((uint32_t)id >> 4 * digit & 15));
	return key;
}

/* A place is held by a name that spells its three ids, so that to find it takes no lock. */
struct profi_place *profi_place_get(struct profi_place *parent, struct profi_name *event,
				    const struct profi_name *stage)
{
	char key[3 * DIGITS + 1];
	struct profi_place *place, *above;
	struct profi_name *name;

	*put_id(put_id(put_id(key, parent ? parent->id : 0), event ? event->id : 0),
		stage ? stage->id : 0) = '\0';
	name = profi_names_get(&profi_registry.places, key);
	if (!name || PROFI_LOAD(name->holder))
		return name ? (struct profi_place *)name->holder : NULL;
	above = parent && parent->stage == stage ? parent->in_tree : NULL;
	profi_lock();
	place = name->holder ? NULL : profi_arena_take(&profi_registry.arena, sizeof *place);
	if (place) {
		*place = (struct profi_place){
			parent,   event,
			stage,    above == parent ? place : profi_place_get(above, event, stage),
			name->id, parent ? parent->depth + 1 : 1,
			{NULL}};
		if (place->in_tree)
			PROF_IMPL_STORE(name->holder, place);
	}
	profi_unlock();
	return (struct profi_place *)PROFI_LOAD(name->holder);
}

struct profi_place *profi_place_at(prof_place_t id)
{
	const struct profi_name *name = profi_names_at(&profi_registry.places, id);

	return name ? (struct profi_place *)PROFI_LOAD(name->holder) : NULL;
}

struct profi_wall *profi_place_wall(struct profi_place *place, enum profi_level_of_wall level)
{
	if (level == PROFI_WALL_OF_PATH)
		place = place->in_tree;
	else
		place = profi_place_get(
			NULL, place->event,
			level == PROFI_WALL_OF_EVENT && place->event ? NULL : place->stage);
	if (place && !place->walls[level])
		place->walls[level] =
			profi_arena_take(&profi_registry.wall_arena, sizeof(struct profi_wall));
	return place ? place->walls[level] : NULL;
}

bool profi_wall_take(struct profi_wall *wall, uint64_t now, unsigned tries)
{
	while (tries--) {
		uint64_t taken = __atomic_load_n(&wall->taken_ticks, __ATOMIC_RELAXED);

		if ((!taken || profi_since(now, taken) > STALE_TICKS) &&
		    __atomic_compare_exchange_n(&wall->taken_ticks, &taken, now | 1, false,
						__ATOMIC_ACQUIRE, __ATOMIC_RELAXED))
			return true;
	}
	return false;
}

void profi_wall_give(struct profi_wall *wall)
{
	PROF_IMPL_STORE(wall->taken_ticks, 0);
}
