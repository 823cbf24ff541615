/* SPDX-License-Identifier: MIT */
#include "core/log/log.h"

#include <pthread.h>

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

static bool is_of_stage(const void *record, const void *stage)
{
	return ((const struct profi_stage_log *)record)->name == stage;
}

struct profi_stage_log *profi_find_stage_log(const struct profi_log *log,
					     const struct profi_name *stage)
{
	return profi_index_find(&log->stages, stage->hash, is_of_stage, stage);
}

static bool are_of_event(const void *record, const void *event)
{
	return ((const struct profi_exceptions *)record)->event == *(const prof_event_t *)event;
}

static uint32_t hash_exceptions(const void *record)
{
	return profi_hash_id(((const struct profi_exceptions *)record)->event);
}

struct profi_exceptions *profi_find_exceptions(const struct profi_log *log, prof_event_t event)
{
	return profi_index_find(&log->exceptions, profi_hash_id(event), are_of_event, &event);
}

struct profi_exceptions *profi_need_exceptions(struct profi_log *log, prof_event_t event)
{
	struct profi_exceptions *exceptions = profi_find_exceptions(log, event);

	if (exceptions || !profi_index_make_room(&log->exceptions, &log->arena, hash_exceptions))
		return exceptions;
	exceptions = profi_arena_take(&log->arena, sizeof *exceptions);
	if (exceptions) {
		exceptions->event = event;
		profi_index_add(&log->exceptions, profi_hash_id(event), exceptions);
	}
	return exceptions;
}

void profi_excuse_stops(struct profi_log *log, prof_event_t event, uint64_t stops)
{
	struct profi_exceptions *exceptions = profi_need_exceptions(log, event);

	*(exceptions ? &exceptions->unrecorded : &log->unrecorded) += stops;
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
