/* SPDX-License-Identifier: MIT */
#include "core/hooks.h"

#include <errno.h>
#include <string.h>
#include <time.h>

#include "core/guard.h"
#include "core/log.h"
#include "core/threads.h"

static struct {
	uint64_t id_at[PROFI_MAX_SUBSCRIBERS]; /* by place; 0 if it is free */
	uint64_t last_id;
	uint32_t count;
	struct profi_subscriber list[PROFI_MAX_SUBSCRIBERS];
} subscribers;

static void announce(void)
{
	PROF_IMPL_STORE(profi_registry.subscriptions, profi_registry.subscriptions + 1);
	profi_notify();
}

int profi_subscribe(const struct prof_hooks *hooks, uint64_t *id)
{
	struct profi_subscriber subscriber = {0};

	if (id)
		*id = 0;
	if (!hooks || hooks->size < offsetof(struct prof_hooks, end))
		return -EINVAL;
	memcpy(&subscriber.hooks, hooks, hooks->size < sizeof *hooks ? hooks->size : sizeof *hooks);
	profi_lock();
	if (subscribers.count < PROFI_MAX_SUBSCRIBERS) {
		while (subscribers.id_at[subscriber.place])
			subscriber.place++;
		subscriber.id = ++subscribers.last_id;
		if (id)
			*id = subscriber.id;
		subscribers.list[subscribers.count++] = subscriber;
		PROF_IMPL_STORE(subscribers.id_at[subscriber.place], subscriber.id);
		announce();
	}
	profi_unlock();
	return subscriber.id ? 0 : -ENOSPC;
}

static bool remove_subscriber(uint64_t id)
{
	for (uint32_t i = 0; i < subscribers.count; i++) {
		struct profi_subscriber *entry = &subscribers.list[i];

		if (entry->id == id) {
			__atomic_store_n(&subscribers.id_at[entry->place], 0, __ATOMIC_SEQ_CST);
			memmove(entry, entry + 1, (--subscribers.count - i) * sizeof *entry);
			announce();
			return true;
		}
	}
	return false;
}

int profi_unsubscribe(uint64_t id)
{
	PROFI_GUARDED();
	const struct timespec nap = {.tv_nsec = 20000};
	const struct profi_log *own = profi_own_log();
	bool found;

	profi_lock();
	found = remove_subscriber(id);
	profi_unlock();
	if (!found)
		return -ENOENT;
	/* Two callbacks that waited for each other would never return. */
	if (own && own->hooks.running)
		return 0;
	for (const struct profi_log *log = PROFI_LOAD(profi_registry.logs); log; log = log->next)
		while (__atomic_load_n(&log->hooks.calling, __ATOMIC_SEQ_CST) == id)
			nanosleep(&nap, NULL);
	return 0;
}

bool profi_hooks_refresh(struct profi_thread_hooks *hooks)
{
	if (hooks->subscriptions == PROFI_LOAD(profi_registry.subscriptions))
		return true;
	if (hooks->running)
		return false;
	profi_lock();
	hooks->subscriptions = profi_registry.subscriptions;
	hooks->count = subscribers.count;
	hooks->want_events = false;
	for (uint32_t i = 0; i < hooks->count; i++) {
		hooks->subscribers[i] = subscribers.list[i];
		if (subscribers.list[i].hooks.begin || subscribers.list[i].hooks.end)
			hooks->want_events = true;
	}
	profi_unlock();
	return true;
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
	uint64_t outer = hooks->calling;
	int saved_errno;

	if (!callback)
		return;
	saved_errno = errno;
	hooks->running = true;
	/* Pairs with prof_unsubscribe: either it waits for this call, or the call is not made. */
	__atomic_store_n(&hooks->calling, subscriber->id, __ATOMIC_SEQ_CST);
	if (__atomic_load_n(&subscribers.id_at[subscriber->place], __ATOMIC_SEQ_CST) ==
	    subscriber->id)
		callback(info, subscriber->hooks.arg);
	PROF_IMPL_STORE(hooks->calling, outer);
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

void profi_hooks_end(struct profi_log *log, const struct profi_name *event,
		     struct profi_hook_frame *frame)
{
	struct profi_thread_hooks *hooks = &log->hooks;
	struct prof_hook_info info = describe(log, event, frame->stage);

	for (uint32_t i = hooks->count; i--;) {
		const struct profi_subscriber *subscriber = &hooks->subscribers[i];

		info.slot = &frame->slots[subscriber->place];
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
