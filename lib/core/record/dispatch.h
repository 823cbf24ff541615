/* SPDX-License-Identifier: MIT */
/*
 * Calling the subscribers. After a callback's system call the processor mispredicts every return
 * and every call into libc, so all this is inlined and calls nothing else.
 */
#ifndef PROFI_DISPATCH_H
#define PROFI_DISPATCH_H

#include "base/sanitizers.h"
#include "core/log/log.h"

/* By place. The id is stored last, and is 0 where the place is free. */
extern struct profi_subscriber profi_subscribers[PROFI_MAX_SUBSCRIBERS] PROF_IMPL_HIDDEN;

struct profi_hook_call {
	struct prof_hook_info info;
	struct profi_log *log;
};

/* For the core's own subscribers. */
static inline struct profi_log *profi_hook_log(const struct prof_hook_info *info)
{
	return ((const struct profi_hook_call *)info)->log;
}

PROFI_IN_CALLER struct profi_hook_call profi_hook_describe(struct profi_log *log,
							   const struct profi_name *event,
							   const struct profi_name *stage)
{
	const struct prof_hook_info info = {
		.size = sizeof(struct prof_hook_info),
		.version = PROF_HOOK_VERSION,
		.event = event ? event->id : 0,
		.stage = stage->id,
		.name = event ? event->text : NULL,
		.stage_name = stage->text,
		.thread = log->thread_number,
	};

	return (struct profi_hook_call){info, log};
}

PROFI_IN_CALLER void profi_hook_call(struct profi_thread_hooks *hooks,
				     const struct profi_subscriber *subscriber,
				     prof_hook_fn callback, const struct prof_hook_info *info)
{
	bool was_running = hooks->running;
	uint64_t *calling = &hooks->calling[subscriber->place];
	uint64_t outer = *calling;
	int saved_errno;

	if (!callback)
		return;
	profi_mark_written(info, sizeof *info);
	saved_errno = *hooks->errno_place;
	hooks->running = true;
	/* Pairs with prof_unsubscribe: either it waits for this call, or the call is not made. */
	__atomic_store_n(calling, subscriber->id, __ATOMIC_SEQ_CST);
	if (__atomic_load_n(&profi_subscribers[subscriber->place].id, __ATOMIC_SEQ_CST) ==
	    subscriber->id)
		callback(info, subscriber->hooks.arg);
	PROF_IMPL_STORE(*calling, outer);
	hooks->running = was_running;
	*hooks->errno_place = saved_errno;
}

PROFI_IN_CALLER void profi_hooks_begin(struct profi_log *log, const struct profi_name *event,
				       struct profi_hook_frame *frame)
{
	struct profi_thread_hooks *hooks = &log->hooks;
	struct profi_hook_call hook;

	frame->last_id = hooks->subscribers[hooks->count - 1].id;
	frame->stage = profi_stage_of(log->head.stage)->name;
	hook = profi_hook_describe(log, event, frame->stage);
	for (uint32_t i = 0; i < hooks->count; i++) {
		const struct profi_subscriber *subscriber = &hooks->subscribers[i];

		hook.info.slot = &frame->slots[subscriber->place];
		*hook.info.slot = 0;
		profi_hook_call(hooks, subscriber, subscriber->hooks.begin, &hook.info);
	}
}

PROFI_IN_CALLER void profi_hooks_end(struct profi_log *log, const struct profi_name *event,
				     struct profi_node *node, struct profi_hook_frame *frame)
{
	struct profi_thread_hooks *hooks = &log->hooks;
	struct profi_hook_call hook = profi_hook_describe(log, event, frame->stage);

	for (uint32_t i = hooks->count; i--;) {
		const struct profi_subscriber *subscriber = &hooks->subscribers[i];

		hook.info.slot = &frame->slots[subscriber->place];
		hooks->ending = node; /* each time, since a callback may end another call */
		if (subscriber->id <= frame->last_id)
			profi_hook_call(hooks, subscriber, subscriber->hooks.end, &hook.info);
	}
}

#endif
