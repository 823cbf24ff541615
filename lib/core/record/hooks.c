/* SPDX-License-Identifier: MIT */
#include "core/record/hooks.h"

#include <errno.h>
#include <string.h>
#include <time.h>

#include "base/guard.h"
#include "base/sanitizers.h"
#include "core/record/dispatch.h"

struct profi_subscriber profi_subscribers[PROFI_MAX_SUBSCRIBERS];
static uint64_t last_id;

uint32_t profi_hooks_place(uint64_t id)
{
	uint32_t place = 0;

	while (place < PROFI_MAX_SUBSCRIBERS && profi_subscribers[place].id != id)
		place++;
	return place;
}

static void announce(void)
{
	PROF_IMPL_STORE(profi_registry.subscriptions, profi_registry.subscriptions + 1);
	profi_notify();
}

int profi_subscribe(const struct prof_hooks *hooks, uint64_t *id)
{
	struct prof_hooks known = {0};
	uint32_t place;

	if (id) {
		*id = 0;
		profi_mark_written(id, sizeof *id);
	}
	if (!hooks || hooks->size < offsetof(struct prof_hooks, end))
		return -EINVAL;
	memcpy(&known, hooks, hooks->size < sizeof known ? hooks->size : sizeof known);
	profi_lock();
	place = profi_hooks_place(0);
	if (place < PROFI_MAX_SUBSCRIBERS) {
		profi_subscribers[place].place = place;
		profi_subscribers[place].hooks = known;
		last_id++;
		if (id)
			*id = last_id;
		PROF_IMPL_STORE(profi_subscribers[place].id, last_id);
		announce();
	}
	profi_unlock();
	return place < PROFI_MAX_SUBSCRIBERS ? 0 : -ENOSPC;
}

int profi_unsubscribe(uint64_t id)
{
	PROFI_GUARDED();
	const struct timespec nap = {.tv_nsec = 20000};
	const struct profi_log *own = profi_own_log();
	uint32_t place;

	profi_lock();
	place = id ? profi_hooks_place(id) : PROFI_MAX_SUBSCRIBERS;
	if (place < PROFI_MAX_SUBSCRIBERS) {
		__atomic_store_n(&profi_subscribers[place].id, 0, __ATOMIC_SEQ_CST);
		announce();
	}
	profi_unlock();
	if (place == PROFI_MAX_SUBSCRIBERS)
		return -ENOENT;
	/* Two callbacks that waited for each other would never return. */
	if (own && own->hooks.running)
		return 0;
	for (const struct profi_log *log = PROFI_LOAD(profi_registry.logs); log; log = log->next)
		while (__atomic_load_n(&log->hooks.calling[place], __ATOMIC_SEQ_CST) == id)
			nanosleep(&nap, NULL);
	return 0;
}

static void insert_by_age(struct profi_thread_hooks *hooks,
			  const struct profi_subscriber *subscriber)
{
	uint32_t at = hooks->count++;

	for (; at && hooks->subscribers[at - 1].id > subscriber->id; at--)
		hooks->subscribers[at] = hooks->subscribers[at - 1];
	hooks->subscribers[at] = *subscriber;
	if (subscriber->hooks.begin || subscriber->hooks.end)
		hooks->want_events = true;
}

bool profi_hooks_refresh(struct profi_thread_hooks *hooks)
{
	hooks->errno_place = &errno;
	if (hooks->subscriptions == PROFI_LOAD(profi_registry.subscriptions))
		return true;
	if (hooks->running)
		return false;
	profi_lock();
	hooks->subscriptions = profi_registry.subscriptions;
	hooks->count = 0;
	hooks->want_events = false;
	for (uint32_t place = 0; place < PROFI_MAX_SUBSCRIBERS; place++)
		if (profi_subscribers[place].id)
			insert_by_age(hooks, &profi_subscribers[place]);
	profi_unlock();
	return true;
}

void profi_hooks_abandon_callbacks(struct profi_thread_hooks *hooks)
{
	hooks->running = false;
	for (uint32_t place = 0; place < PROFI_MAX_SUBSCRIBERS; place++)
		PROF_IMPL_STORE(hooks->calling[place], 0);
}

void profi_hooks_stage(struct profi_log *log)
{
	struct profi_thread_hooks *hooks = &log->hooks;
	struct profi_hook_call hook =
		profi_hook_describe(log, NULL, profi_stage_of(log->head.stage)->name);

	for (uint32_t i = 0; i < hooks->count && !hooks->running; i++)
		profi_hook_call(hooks, &hooks->subscribers[i], hooks->subscribers[i].hooks.stage,
				&hook.info);
}
