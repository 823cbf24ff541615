/* SPDX-License-Identifier: MIT */
#include "core/state/places.h"

#include "core/state/registry.h"

enum {
	DIGITS = 5,
	KEY_SIZE = 3 * DIGITS + 1,
};

/* About a second. A holder that takes so long has been left behind by a fork. */
#define STALE_TICKS (UINT64_C(1) << 31)

_Static_assert(2 * PROFI_MAX_NAMES < 1 << 5 * DIGITS, "an id and one more bit fit in the digits");

static char *put_id(char *key, int32_t id)
{
	for (int digit = 0; digit < DIGITS; digit++)
		*key++ = (char)('A' + ((uint32_t)id >> 5 * digit & 31));
	return key;
}

/* A place is held by a name that spells its three ids, so that to find it takes no lock. */
static const char *spell(char key[KEY_SIZE], const struct profi_place *parent,
			 const struct profi_name *event, const struct profi_name *stage,
			 bool is_folded)
{
	*put_id(put_id(put_id(key, 2 * (parent ? parent->id : 0) + is_folded),
		       event ? event->id : 0),
		stage ? stage->id : 0) = '\0';
	return key;
}

static struct profi_place *get(struct profi_place *parent, struct profi_name *event,
			       const struct profi_name *stage, bool is_folded)
{
	char key[KEY_SIZE];
	struct profi_name *name = profi_names_get(&profi_registry.places,
						  spell(key, parent, event, stage, is_folded));
	struct profi_place *place, *above;

	if (!name || PROFI_LOAD(name->holder))
		return name ? (struct profi_place *)name->holder : NULL;
	above = parent && parent->stage == stage ? parent->in_tree : NULL;
	profi_lock();
	place = name->holder ? NULL : profi_arena_take(&profi_registry.arena, sizeof *place);
	if (place) {
		*place = (struct profi_place){
			.parent = parent,
			.event = event,
			.stage = stage,
			.in_tree = above == parent ? place : get(above, event, stage, is_folded),
			.id = name->id,
			.depth = parent ? parent->depth + 1 : 1,
			.is_folded = is_folded};
		if (place->in_tree)
			PROF_IMPL_STORE(name->holder, place);
	}
	profi_unlock();
	return (struct profi_place *)PROFI_LOAD(name->holder);
}

struct profi_place *profi_place_get(struct profi_place *parent, struct profi_name *event,
				    const struct profi_name *stage)
{
	return get(parent, event, stage, parent && parent->is_folded);
}

struct profi_place *profi_place_folded(struct profi_place *parent, struct profi_name *event,
				       const struct profi_name *stage)
{
	return get(parent, event, stage, true);
}

bool profi_place_exists(const struct profi_place *parent, const struct profi_name *event,
			const struct profi_name *stage)
{
	char key[KEY_SIZE];

	return profi_names_find(&profi_registry.places, spell(key, parent, event, stage, false));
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
