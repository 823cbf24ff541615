/* SPDX-License-Identifier: MIT */
#include "core/hooks.h"

#include <errno.h>
#include <string.h>
#include <time.h>

#include "core/guard.h"
#include "core/log.h"
#include "core/threads.h"

/* By place. The id is stored last, and is 0 where the place is free. */
static struct profi_subscriber subscribers[PROFI_MAX_SUBSCRIBERS];
static uint64_t last_id;

uint32_t profi_hooks_place(uint64_t id)
{
	uint32_t place = 0;

	while (place < PROFI_MAX_SUBSCRIBERS && subscribers[place].id != id)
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

	if (id)
		*id = 0;
	if (!hooks || hooks->size < offsetof(struct prof_hooks, end))
		return -EINVAL;
	memcpy(&known, hooks, hooks->size < sizeof known ? hooks->size : sizeof known);
	profi_lock();
	place = profi_hooks_place(0);
	if (place < PROFI_MAX_SUBSCRIBERS) {
		subscribers[place].place = place;
		subscribers[place].hooks = known;
		last_id++;
		if (id)
			*id = last_id;
		PROF_IMPL_STORE(subscribers[place].id, last_id);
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
		__atomic_store_n(&subscribers[place].id, 0, __ATOMIC_SEQ_CST);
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
	if (hooks->subscriptions == PROFI_LOAD(profi_registry.subscriptions))
		return true;
	if (hooks->running)
		return false;
	profi_lock();
	hooks->subscriptions = profi_registry.subscriptions;
	hooks->count = 0;
	hooks->want_events = false;
	for (uint32_t place = 0; place < PROFI_MAX_SUBSCRIBERS; place++)
		if (subscribers[place].id)
			insert_by_age(hooks, &subscribers[place]);
	profi_unlock();
	return true;
}

void profi_hooks_abandon_callbacks(struct profi_thread_hooks *hooks)
{
	hooks->running = false;
	for (uint32_t place = 0; place < PROFI_MAX_SUBSCRIBERS; place++)
		PROF_IMPL_STORE(hooks->calling[place], 0);
}

static struct prof_hook_info describe(const struct profi_log *log, const struct profi_name *event,
				      const struct profi_name *stage)
{
	return (struct prof_hook_info){
		.size = sizeof(struct prof_hook_info),
		.version = PROF_HOOK_VERSION,
		.event = event ? event->id : 0,
		.stage = stage->id,
		.name = event ? event->text : NULL,
		.stage_name = stage->text,
		.thread = log->thread_number,
	};
}

static void call(struct profi_thread_hooks *hooks, const struct profi_subscriber *subscriber,
		 prof_hook_fn callback, const struct prof_hook_info *info)
{
	bool was_running = hooks->running;
	uint64_t *calling = &hooks->calling[subscriber->place];
	uint64_t outer = *calling;
	int saved_errno;

	if (!callback)
		return;
	saved_errno = errno;
	hooks->running = true;
	/* Pairs with prof_unsubscribe: either it waits for this call, or the call is not made. */
	__atomic_store_n(calling, subscriber->id, __ATOMIC_SEQ_CST);
	if (__atomic_load_n(&subscribers[subscriber->place].id, __ATOMIC_SEQ_CST) == subscriber->id)
		callback(info, subscriber->hooks.arg);
	PROF_IMPL_STORE(*calling, outer);
	hooks->running = was_running;
	errno = saved_errno;
}

void profi_hooks_begin(struct profi_log *log, const struct profi_name *event,
		       struct profi_hook_frame *frame)
{
	struct profi_thread_hooks *hooks = &log->hooks;
	struct prof_hook_info info;

	frame->last_id = hooks->subscribers[hooks->count - 1].id;
	frame->stage = profi_stage_of(log->head.stage)->name;
	info = describe(log, event, frame->stage);
	for (uint32_t i = 0; i < hooks->count; i++) {
		const struct profi_subscriber *subscriber = &hooks->subscribers[i];

		info.slot = &frame->slots[subscriber->place];
		*info.slot = 0;
		call(hooks, subscriber, subscriber->hooks.begin, &info);
	}
}

void profi_hooks_end(struct profi_log *log, const struct profi_name *event, struct profi_node *node,
		     struct profi_hook_frame *frame)
{
	struct profi_thread_hooks *hooks = &log->hooks;
	struct prof_hook_info info = describe(log, event, frame->stage);

	for (uint32_t i = hooks->count; i--;) {
		const struct profi_subscriber *subscriber = &hooks->subscribers[i];

		info.slot = &frame->slots[subscriber->place];
		hooks->ending = node; /* each time, since a callback may end another call */
		if (subscriber->id <= frame->last_id)
			call(hooks, subscriber, subscriber->hooks.end, &info);
	}
}

void profi_hooks_stage(struct profi_log *log)
{
	struct profi_thread_hooks *hooks = &log->hooks;
	struct prof_hook_info info = describe(log, NULL, profi_stage_of(log->head.stage)->name);

	for (uint32_t i = 0; i < hooks->count && !hooks->running; i++)
		call(hooks, &hooks->subscribers[i], hooks->subscribers[i].hooks.stage, &info);
}
