/* SPDX-License-Identifier: MIT */
#include "core/log/cache.h"

enum {
	FIRST_SIZE = 64,
	MOST_ENTRIES_PER_EVENT = 64,
	ENTRIES_PER_EVICTION = 8,
};

struct profi_node profi_no_node = {.head.tag = PROFI_TAG_VOID};

/* The old entries fall on places of their own. */
static bool resize(struct profi_log *log, uint32_t size)
{
	const size_t each = sizeof(struct prof_impl_node *);
	struct prof_impl_node **old = log->head.cache, **cache;
	uint32_t old_size = old ? log->head.cache_mask + 1 : 0;

	cache = profi_arena_take(&log->arena, size * each);
	if (!cache)
		return false;
	for (uint32_t i = 0; i < size; i++)
		cache[i] = &profi_no_node.head;
	for (uint32_t i = 0; i < old_size; i++)
		if (old[i] != &profi_no_node.head)
			cache[old[i]->tag & (size - 1)] = old[i];
	profi_lock();
	log->head.cache = cache;
	log->head.cache_mask = size - 1;
	profi_unlock();
	profi_arena_give_back(&log->arena, old, old_size * each);
	return true;
}

bool profi_cache_create(struct profi_log *log)
{
	return resize(log, FIRST_SIZE);
}

struct profi_node *profi_cached_for_reader(const struct profi_log *log,
					   const struct profi_name *event)
{
	struct profi_node *node = profi_node_of(
		PROFI_LOAD(log->head.cache[(uint32_t)event->id & log->head.cache_mask]));

	return node->event == event ? node : NULL;
}

static struct prof_impl_node **entry_for(const struct profi_log *log, const struct profi_node *node)
{
	return &log->head.cache[(uint32_t)node->event->id & log->head.cache_mask];
}

static bool would_evict(const struct profi_log *log, const struct profi_node *node)
{
	const struct profi_name *held = profi_node_of(*entry_for(log, node))->event;

	return held && held != node->event;
}

/* Evictions pay for the growth, and without memory they merely go on. */
static void count_eviction(struct profi_log *log)
{
	uint32_t size = log->head.cache_mask + 1;

	if (++log->evictions < size / ENTRIES_PER_EVICTION)
		return;
	log->evictions = 0;
	if (size / MOST_ENTRIES_PER_EVENT < log->events.count)
		resize(log, 2 * size);
}

void profi_cache_put(struct profi_log *log, struct profi_node *node)
{
	struct profi_node *old;

	if (would_evict(log, node))
		count_eviction(log);
	old = profi_node_of(*entry_for(log, node));
	if (old == node)
		return;
	if (old->head.start_ticks) {
		old->head.key |= PROFI_KEY_SLOW;
		log->has_evicted_open = true;
	}
	profi_count_change(old);
	PROF_IMPL_STORE(*entry_for(log, node), &node->head);
}

/* Only an event that has a node can be open, so many new ones in a deep stack need no search. */
struct profi_node *profi_find_evicted(struct profi_log *log, prof_event_t event)
{
	const struct profi_name *name = profi_names_at(&profi_registry.events, event);
	bool is_any_evicted = false;

	if (!name || !profi_newest_node_of(log, name))
		return NULL;
	for (struct profi_node *node = profi_top(log); node->event; node = profi_below(node)) {
		if (node->event == name)
			return node;
		is_any_evicted |= *entry_for(log, node) != &node->head;
	}
	log->has_evicted_open = is_any_evicted;
	return NULL;
}

void profi_take_permit(struct profi_log *log)
{
	struct profi_stage_log *stage = profi_stage_of(log->head.stage);

	if (stage->permit <= log->void_permits)
		stage->permit = ++log->permits;
	log->stage_gate = (stage->permit % INT32_MAX + 1) << 32;
	profi_log_fall_behind(log);
}

void profi_void_permits(struct profi_log *log)
{
	log->void_permits = log->permits;
	profi_take_permit(log);
}
