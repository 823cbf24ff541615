/* SPDX-License-Identifier: MIT */
#include "core/record/log.h"

#include <pthread.h>
#include <string.h>

#include "core/state/problems.h"

enum {
	FIRST_SLOTS = 64,
	MANY_SLOTS = 1 << 14,
	FIRST_MARGIN = 8, /* of buckets */
};

struct profi_node profi_no_node;

static pthread_key_t log_key;
static bool has_key;

int profi_own_log_start(void (*thread_exits)(void *log))
{
	int error = pthread_key_create(&log_key, thread_exits);

	PROF_IMPL_STORE(has_key, !error);
	return -error;
}

struct profi_log *profi_own_log(void)
{
	return PROFI_LOAD(has_key) ? pthread_getspecific(log_key) : NULL;
}

void profi_set_own_log(struct profi_log *log)
{
	pthread_setspecific(log_key, log);
}

/* Large arrays are given back, so they can afford to grow in small steps; not so in a file. */
static uint32_t next_slot_count(const struct profi_log *log)
{
	uint32_t old = log->slot_count;

	if (old >= MANY_SLOTS && !log->arena.is_shared)
		return old + old / 8;
	return old ? 2 * old : FIRST_SLOTS;
}

bool profi_log_add_slots(struct profi_log *log, prof_event_t event)
{
	const size_t each = sizeof(struct prof_impl_node *);
	uint32_t old = log->slot_count;
	uint32_t count = (uint32_t)profi_max(next_slot_count(log), (uint32_t)event + 1);
	struct profi_slot *old_slots = log->slots, *slots;
	struct prof_impl_node **old_cache = log->head.cache, **cache;

	slots = profi_arena_grow(&log->arena, old_slots, old * sizeof *slots,
				 count * sizeof *slots);
	if (!slots)
		return false;
	cache = profi_arena_grow(&log->arena, old_cache, old * each, count * each);
	if (!cache) {
		profi_arena_give_back(&log->arena, slots, count * sizeof *slots);
		return false;
	}
	for (uint32_t i = old; i < count; i++)
		cache[i] = &profi_no_node.head;
	profi_lock();
	log->head.cache = cache;
	log->slots = slots;
	log->slot_count = count;
	profi_unlock();
	profi_log_fall_behind(log);
	profi_arena_give_back(&log->arena, old_slots, old * sizeof *slots);
	profi_arena_give_back(&log->arena, old_cache, old * each);
	return true;
}

/* The margin doubles each time. */
bool profi_widen_window(struct profi_log *log, struct profi_node *node, uint32_t bucket)
{
	const struct profi_window *old = profi_window_of(node);
	uint32_t first = bucket - FIRST_MARGIN, end = bucket + FIRST_MARGIN;
	struct profi_window *window;

	if (old) {
		first = bucket < old->first ? bucket - old->length / 2 : old->first;
		end = bucket < old->first ? old->first + old->length : bucket + old->length / 2;
	}
	window = profi_arena_take(&log->arena, sizeof *window + (end - first) * sizeof(uint64_t));
	if (!window) {
		profi_problem(PROFI_OUT_OF_MEMORY, node->event->text, NULL, 0,
			      "a call is missing from the percentiles, for want of memory");
		return false;
	}
	window->first = first;
	window->length = end - first;
	if (old)
		memcpy(&window->counts[old->first - first], old->counts,
		       old->length * sizeof(uint64_t));
	PROF_IMPL_STORE(node->head.window, (uint64_t *)window);
	node->head.first_bucket = first;
	node->head.quick_buckets = log->head.samples ? 0 : window->length;
	return true;
}

/* Sequentially consistent, as is profi_log_catch_up(): one of the two sees the other's store. */
void profi_notify(void)
{
	__atomic_fetch_add(&profi_registry.notices, 1, __ATOMIC_SEQ_CST);
	for (struct profi_log *log = __atomic_load_n(&profi_registry.logs, __ATOMIC_SEQ_CST); log;
	     log = log->next)
		if (__atomic_load_n(&log->head.gate, __ATOMIC_SEQ_CST))
			__atomic_store_n(&log->head.gate, 0, __ATOMIC_SEQ_CST);
}

/* The stage keeps the time, as time outside events, so that stages still add up to the run. */
void profi_skip_time(struct profi_log *log, uint64_t ticks)
{
	for (struct profi_node *node = profi_top(log); node->event; node = profi_below(node)) {
		prof_impl_add(&node->head.start_ticks, ticks);
		if (node->moved_ticks)
			prof_impl_add(&node->moved_ticks, ticks);
	}
}
