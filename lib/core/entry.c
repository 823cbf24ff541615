/* SPDX-License-Identifier: MIT */
/* Where this copy's inline code enters the library: it finds the thread's log and passes it on. */
#include <errno.h>

#include "core/calls.h"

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
static inline struct prof_impl_log *own_log(void)
{
	struct prof_impl_log *self = prof_impl_self;

	return self == &unattached ? attach() : self;
}

static inline const struct profi_calls *core(void)
{
	return __atomic_load_n(&profi_elected, __ATOMIC_RELAXED);
}

prof_event_t prof_impl_start_name(prof_event_t *site, const char *name, const char *file, int line)
{
	struct prof_impl_log *self = own_log();
	prof_event_t event = site ? __atomic_load_n(site, __ATOMIC_ACQUIRE) : 0;

	if (!self)
		return 0;
	if (event) {
		core()->start(self, event, file, line);
		return event;
	}
	event = core()->start_name(self, name, file, line);
	if (site)
		__atomic_store_n(site, event, __ATOMIC_RELEASE);
	return event;
}

void prof_impl_stop_name(prof_event_t *site, const char *name, const char *file, int line)
{
	struct prof_impl_log *self = own_log();
	prof_event_t event = site ? __atomic_load_n(site, __ATOMIC_ACQUIRE) : 0;

	if (!self)
		return;
	if (event)
		core()->stop(self, event, file, line);
	else if (site)
		__atomic_store_n(site, core()->stop_name(self, name, file, line), __ATOMIC_RELEASE);
	else
		core()->stop_name(self, name, file, line);
}

#define ON_OWN_LOG(call, ...)                            \
	do {                                             \
		struct prof_impl_log *self = own_log();  \
		if (self)                                \
			core()->call(self, __VA_ARGS__); \
	} while (0)

void prof_impl_start_handle(prof_event_t event, const char *file, int line)
{
	ON_OWN_LOG(start, event, file, line);
}

void prof_impl_stop_handle(prof_event_t event, const char *file, int line)
{
	ON_OWN_LOG(stop, event, file, line);
}

void prof_impl_log_flops(double flops, const char *file, int line)
{
	ON_OWN_LOG(log_flops, flops, file, line);
}

void prof_impl_log_bytes(int64_t bytes, const char *file, int line)
{
	ON_OWN_LOG(log_bytes, bytes, file, line);
}

void prof_impl_attr_begin(const char *key, const char *value, const char *file, int line)
{
	ON_OWN_LOG(attr_begin, key, value, file, line);
}

void prof_impl_attr_end(const char *key, const char *file, int line)
{
	ON_OWN_LOG(attr_end, key, file, line);
}

void prof_impl_stage_push(const char *name, const char *file, int line)
{
	ON_OWN_LOG(stage_push, name, file, line);
}

void prof_impl_stage_pop(const char *file, int line)
{
	ON_OWN_LOG(stage_pop, file, line);
}
