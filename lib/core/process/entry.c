/* SPDX-License-Identifier: MIT */
/* Where this copy's inline code enters the library: it finds the thread's log and passes it on. */
#include <errno.h>
#include <stdbool.h>

#include "core/log/by_name.h"
#include "core/log/usual_stop.h"
#include "core/process/calls.h"

/* Its gate is closed, and inline code looks no further than that, its cache and its top. */
static struct prof_impl_node *no_nodes[] = {&profi_no_node.head};
static struct prof_impl_log unattached = {.cache = no_nodes};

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

/* Apart, so that the usual ways need no frame. */
__attribute__((noinline)) static const void *try_end_far(struct prof_impl_log *self, uint64_t ticks)
{
	struct prof_impl_node *node = self->top;
	const struct profi_timing timing = profi_timing_of(node, ticks);

	if (!profi_try_filing(self, node, ticks))
		return NULL;
	if (node->key & PROF_IMPL_KEY_WORK) {
		node->key -= PROF_IMPL_KEY_WORK;
		profi_end_work(profi_node_of(node));
	}
	return profi_pop_call(self, node, &timing);
}

__attribute__((noinline)) static const void *
try_stop_with_work(struct prof_impl_log *self, uint64_t key, struct profi_node *node)
{
	struct profi_timing timing;

	if (!profi_can_end_work(node) || !profi_read_end(self, &node->head, &timing))
		return NULL;
	if (!profi_try_filing_near(&node->head))
		return try_end_far(self, timing.ticks);
	/* Stored and not masked, so that the next call need not wait for this one's marks. */
	node->head.key = key;
	profi_end_work(node);
	return profi_pop_call(self, &node->head, &timing);
}

__attribute__((noinline)) static const void *
try_stop_reentered(struct prof_impl_log *self, uint64_t key, struct profi_node *node)
{
	struct profi_extras *extras = PROFI_LOAD(node->extras);

	if (PROF_IMPL_UNLIKELY(!extras))
		return NULL;
	PROF_IMPL_STORE(extras->earlier_reentries, node->head.reentries);
	node->head.key &= ~(uint64_t)PROFI_KEY_REENTERED;
	return prof_impl_try_stop_key(self, key);
}

PROFI_IN_CALLER const void *try_stop_marked(struct prof_impl_log *self, uint64_t key,
					    struct prof_impl_node *node)
{
	/* Loaded again, so that the usual case need not keep it. */
	uint64_t marks = __atomic_load_n(&node->key, __ATOMIC_RELAXED) - key;

	if (marks == PROF_IMPL_KEY_WORK)
		return try_stop_with_work(self, key, profi_node_of(node));
	if (PROF_IMPL_OFTEN((int64_t)marks >= PROF_IMPL_KEY_REENTRY &&
			    !(marks & PROFI_KEY_EVENT))) {
		node->key = profi_without_reentry(marks + key);
		return node;
	}
	if (marks == PROFI_KEY_ESTIMATED && profi_is_only_counted(node)) {
		profi_pop_untimed(self, node, 2);
		return node;
	}
	if ((marks & ~(uint64_t)PROF_IMPL_KEY_WORK) == PROFI_KEY_REENTERED)
		return try_stop_reentered(self, key, profi_node_of(node));
	return core()->try_stop_marked(self, key);
}

const void *prof_impl_try_stop_key(struct prof_impl_log *self, uint64_t key)
{
	struct prof_impl_node *node = self->top;
	struct profi_timing timing;

	if (prof_impl_is_closed(self))
		return NULL;
	if (PROF_IMPL_UNLIKELY(node->key != key))
		return try_stop_marked(self, key, node);
	if (!profi_read_end(self, node, &timing))
		return NULL;
	if (!profi_try_filing_near(node))
		return try_end_far(self, timing.ticks);
	return profi_pop_call(self, node, &timing);
}

__attribute__((noinline)) static prof_event_t try_start_unguessed(struct prof_impl_log *self,
								  const char *name)
{
	return profi_try_start_text(self, name, strlen(name));
}

prof_event_t prof_impl_try_start_name(const char *name)
{
	struct prof_impl_log *self = prof_impl_self;
	const struct profi_guess *guess;

	if (prof_impl_is_closed(self) || PROF_IMPL_UNLIKELY(!name))
		return 0;
	guess = profi_guess_at(self, name);
	if (profi_is_trusted(guess) && PROF_IMPL_LIKELY(strcmp(guess->event->text, name) == 0))
		return profi_try_start_event(self, guess->event);
	return try_start_unguessed(self, name);
}

const void *prof_impl_try_stop_name(const char *name)
{
	const struct profi_name *event = profi_likely_to_stop(prof_impl_self);

	if (PROF_IMPL_UNLIKELY(!event || !name || strcmp(event->text, name) != 0))
		return NULL;
	return prof_impl_try_stop_key(prof_impl_self, (uint32_t)event->id);
}

/* Looks the name up and makes the call. It warms the site if there is one. */
__attribute__((noinline)) static prof_event_t by_name(prof_event_t *site, const char *name,
						      const char *file, int line, bool is_start)
{
	struct prof_impl_log *self = attached(prof_impl_self);
	prof_event_t event = self ? core()->look_up(self, name, file, line) : 0;

	if (site)
		__atomic_store_n(site, event, __ATOMIC_RELEASE);
	if (event && is_start)
		prof_impl_event_start(event, file, line);
	else if (event)
		prof_impl_event_stop(event, file, line);
	return event;
}

prof_event_t prof_impl_start_name(prof_event_t *site, const char *name, const char *file, int line)
{
	struct prof_impl_log *self = prof_impl_self;
	prof_event_t event = site ? __atomic_load_n(site, __ATOMIC_ACQUIRE) : 0;

	if (profi_try_successor(self, event))
		return event;
	if (self != &unattached && event)
		return core()->start(self, event, file, line);
	return by_name(site, name, file, line, true);
}

void prof_impl_stop_name(prof_event_t *site, const char *name, const char *file, int line)
{
	prof_event_t event = site ? __atomic_load_n(site, __ATOMIC_ACQUIRE) : 0;

	if (event)
		prof_impl_stop_handle(event, file, line);
	else
		by_name(site, name, file, line, false);
}

#define ON_LOG(self, call, ...)                             \
	do {                                                \
		struct prof_impl_log *log = attached(self); \
		if (log)                                    \
			core()->call(log, __VA_ARGS__);     \
	} while (0)

void prof_impl_start_handle(prof_event_t event, const char *file, int line)
{
	struct prof_impl_log *self = prof_impl_self;

	if (!profi_try_successor(self, event))
		ON_LOG(self, start, event, file, line);
}

void prof_impl_stop_handle(prof_event_t event, const char *file, int line)
{
	ON_LOG(prof_impl_self, stop, event, file, line);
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
