/* SPDX-License-Identifier: MIT */
/* Where this copy's inline code enters the library: it finds the thread's log and passes it on. */
#include <errno.h>
#include <stdbool.h>

#include "core/process/calls.h"

/* Its gate is closed, and inline code looks no further than that and the top. */
static struct prof_impl_log unattached;

__thread struct prof_impl_log *prof_impl_self = &unattached;
unsigned char prof_impl_off;

__attribute__((noinline, cold)) static struct prof_impl_log *attach(void)
{
	int error = prof_impl_is_off() ? -ENOTSUP : profi_core()->attach(&prof_impl_self);

	if (error == -ENOTSUP)
		__atomic_store_n(&prof_impl_off, 1, __ATOMIC_RELAXED);
	return error ? NULL : prof_impl_self;
}

/* NULL if nothing can be recorded. Otherwise the election is over, and profi_elected is set. */
static inline struct prof_impl_log *attached(struct prof_impl_log *self)
{
	return self == &unattached ? attach() : self;
}

struct prof_impl_log *profi_self(void)
{
	return attached(prof_impl_self);
}

static inline const struct profi_calls *core(void)
{
	return __atomic_load_n(&profi_elected, __ATOMIC_RELAXED);
}

int prof_impl_try_stop(struct prof_impl_log *self, prof_event_t event)
{
	struct prof_impl_node *node = self->top;
	struct profi_timing timing;

	if (PROF_IMPL_UNLIKELY((uint32_t)event >= prof_impl_gate(self)))
		return 0;
	if (PROF_IMPL_UNLIKELY(node->key != (uint32_t)event)) {
		if (PROF_IMPL_UNLIKELY((node->key ^ (uint32_t)event) != PROFI_KEY_ESTIMATED) ||
		    !profi_is_only_counted(node))
			return core()->try_stop_marked(self, event);
		profi_pop_untimed(self, node, 2);
		return 1;
	}
	if (!profi_time_call(self, node, &timing))
		return 0;
	prof_impl_add(&node->sequence, 1);
	profi_pop_call(self, node, &timing);
	return 1;
}

/* An event that has several parents usually goes round them in the same order. */
static inline bool try_successor(struct prof_impl_log *self, prof_event_t event)
{
	const struct prof_impl_node *last;
	struct prof_impl_node *node;

	if ((uint32_t)event >= prof_impl_gate(self))
		return false;
	last = self->cache[event];
	node = last->successor;
	if (!node || last->start_ticks || node->below != self->top || node->stage != self->stage)
		return false;
	if (node->key & PROFI_KEY_ESTIMATED && !node->skips)
		return false;
	self->cache[event] = node;
	prof_impl_open(self, node);
	return true;
}

/* Makes a call by name, and warms the site if there is one. */
__attribute__((noinline)) static prof_event_t by_name(struct prof_impl_log *self,
						      prof_event_t *site, const char *name,
						      const char *file, int line, bool is_start)
{
	prof_event_t event;

	self = attached(self);
	if (!self)
		return 0;
	event = (is_start ? core()->start_name : core()->stop_name)(self, name, file, line);
	if (site)
		__atomic_store_n(site, event, __ATOMIC_RELEASE);
	return event;
}

/* These two only pass control on, so they need no frame. */
prof_event_t prof_impl_start_name(struct prof_impl_log *self, prof_event_t *site, const char *name,
				  const char *file, int line)
{
	prof_event_t event;

	if (self != &unattached && !site)
		return core()->start_name(self, name, file, line);
	event = site ? __atomic_load_n(site, __ATOMIC_ACQUIRE) : 0;
	if (try_successor(self, event))
		return event;
	if (self != &unattached && event)
		return core()->start(self, event, file, line);
	return by_name(self, site, name, file, line, true);
}

void prof_impl_stop_name(struct prof_impl_log *self, prof_event_t *site, const char *name,
			 const char *file, int line)
{
	prof_event_t event = site ? __atomic_load_n(site, __ATOMIC_ACQUIRE) : 0;

	if (self == &unattached || (site && !event))
		by_name(self, site, name, file, line, false);
	else if (site)
		core()->stop(self, event, file, line);
	else
		core()->stop_name(self, name, file, line);
}

#define ON_LOG(self, call, ...)                             \
	do {                                                \
		struct prof_impl_log *log = attached(self); \
		if (log)                                    \
			core()->call(log, __VA_ARGS__);     \
	} while (0)

void prof_impl_start_handle(struct prof_impl_log *self, prof_event_t event, const char *file,
			    int line)
{
	if (!try_successor(self, event))
		ON_LOG(self, start, event, file, line);
}

void prof_impl_stop_handle(struct prof_impl_log *self, prof_event_t event, const char *file,
			   int line)
{
	ON_LOG(self, stop, event, file, line);
}

void prof_impl_log_flops(double flops, const char *file, int line)
{
	ON_LOG(prof_impl_self, log_flops, flops, file, line);
}

void prof_impl_log_bytes(int64_t bytes, const char *file, int line)
{
	ON_LOG(prof_impl_self, log_bytes, bytes, file, line);
}

void prof_impl_attr_begin(const char *key, const char *value, const char *file, int line)
{
	ON_LOG(prof_impl_self, attr_begin, key, value, file, line);
}

void prof_impl_attr_end(const char *key, const char *file, int line)
{
	ON_LOG(prof_impl_self, attr_end, key, file, line);
}

void prof_impl_stage_push(const char *name, const char *file, int line)
{
	ON_LOG(prof_impl_self, stage_push, name, file, line);
}

void prof_impl_stage_pop(const char *file, int line)
{
	ON_LOG(prof_impl_self, stage_pop, file, line);
}
