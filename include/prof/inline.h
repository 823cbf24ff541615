/* SPDX-License-Identifier: MIT */
/* What the macros of prof.h expand to. Programs never use a prof_impl_ name themselves. */
#ifndef PROF_INLINE_H
#define PROF_INLINE_H

#include "compiler.h"
#include "site.h"
#include "text.h"

PROF_IMPL_BEGIN_HOST_DEVICE

#ifdef __cplusplus
extern "C" {
#endif

#include "log.h"

/* The name holds the release, so that code compiled for another fails to link and harms no log. */
#define prof_impl_self PROF_IMPL_UNIQUE(prof_impl_self_of_release_, PROF_IMPL_RELEASE)

/* Never NULL: a thread begins with a log whose gate is closed. Each copy of prof has its own. */
extern __thread struct prof_impl_log *prof_impl_self PROF_IMPL_HIDDEN;

/* Set once this copy has learnt of PROF_ENABLE=0. */
extern unsigned char prof_impl_off PROF_IMPL_HIDDEN;

/*
 * Stops the event if it is innermost and nothing needs to be said, or else gives NULL. One function
 * serves all sites: inline, it would triple their size and be no faster.
 */
const void *prof_impl_try_stop_key(struct prof_impl_log *self, uint64_t key) PROF_IMPL_HIDDEN;

PROF_IMPL_INLINE int prof_impl_try_stop(struct prof_impl_log *self, prof_event_t event)
{
	return !!prof_impl_try_stop_key(self, PROF_IMPL_CAST(uint32_t, event));
}

/* The usual cases for a run-time name. The first gives the event, or 0. */
prof_event_t prof_impl_try_start_name(const char *name) PROF_IMPL_HIDDEN;
const void *prof_impl_try_stop_name(const char *name) PROF_IMPL_HIDDEN;

/* All that the inline code leaves to the library. The site is NULL for a run-time name. */
prof_event_t prof_impl_start_name(prof_event_t *site, const char *name, const char *file, int line);
void prof_impl_stop_name(prof_event_t *site, const char *name, const char *file, int line);
void prof_impl_start_handle(prof_event_t event, const char *file, int line);
void prof_impl_stop_handle(prof_event_t event, const char *file, int line);
void prof_impl_log_flops(double flops, const char *file, int line);
void prof_impl_log_bytes(int64_t bytes, const char *file, int line);
void prof_impl_attr_begin(const char *key, const char *value, const char *file, int line);
void prof_impl_attr_end(const char *key, const char *file, int line);
void prof_impl_stage_push(const char *name, const char *file, int line);
void prof_impl_stage_pop(const char *file, int line);

/* What the queries of prof.h call, and other languages too: prof-ffi(7). */
int prof_get_perf_info_sized(prof_stage_t stage, prof_event_t event, struct prof_perf_info *info,
			     size_t size);
int prof_get_thread_info_sized(prof_stage_t stage, prof_event_t event, struct prof_perf_info *info,
			       size_t size);
int prof_get_stage_info_sized(prof_stage_t stage, struct prof_perf_info *info, size_t size);
int prof_walk_sized(prof_walk_fn visit, void *arg, size_t size);

PROF_IMPL_INLINE int prof_impl_is_off(void)
{
	int is_on;

	PROF_IMPL_TEST_ZERO(is_on, "b", prof_impl_off);
	return PROF_IMPL_UNLIKELY(!is_on) != 0;
}

/* Returns the event, or 0 if there is nothing to stop. */
PROF_IMPL_INLINE prof_event_t prof_impl_start(prof_event_t *site, const char *name,
					      const char *file, int line)
{
	prof_event_t event;

	if (prof_impl_is_off())
		return 0;
	/* A cold site holds 0, which no node matches. */
	event = site ? __atomic_load_n(site, __ATOMIC_ACQUIRE) : prof_impl_try_start_name(name);
	if (PROF_IMPL_LIKELY(site ? prof_impl_try_start(prof_impl_self, event) : event))
		return event;
	return prof_impl_start_name(site, name, file, line);
}

PROF_IMPL_INLINE void prof_impl_stop(prof_event_t *site, const char *name, const char *file,
				     int line)
{
	if (prof_impl_is_off())
		return;
	if (PROF_IMPL_UNLIKELY(site ? !prof_impl_try_stop(prof_impl_self,
							  __atomic_load_n(site, __ATOMIC_ACQUIRE))
				    : !prof_impl_try_stop_name(name)))
		prof_impl_stop_name(site, name, file, line);
}

PROF_IMPL_INLINE void prof_impl_event_start(prof_event_t event, const char *file, int line)
{
	if (!prof_impl_is_off() && !prof_impl_try_start(prof_impl_self, event))
		prof_impl_start_handle(event, file, line);
}

PROF_IMPL_INLINE void prof_impl_event_stop(prof_event_t event, const char *file, int line)
{
	if (!prof_impl_is_off() && PROF_IMPL_UNLIKELY(!prof_impl_try_stop(prof_impl_self, event)))
		prof_impl_stop_handle(event, file, line);
}

struct prof_impl_scope {
	prof_event_t event;
	int line;
	const char *file;
};

PROF_IMPL_INLINE void prof_impl_scope_end(const struct prof_impl_scope *scope)
{
	if (PROF_IMPL_LIKELY(scope->event))
		prof_impl_event_stop(scope->event, scope->file, scope->line);
}

/* As the line of a negative amount: it stands for one from Fortran 77 that made no sense. */
#define PROF_IMPL_NOT_REAL8 (-1)

/* Tests the bits: a comparison would trap on NaN in some programs, and vanish in others. */
PROF_IMPL_INLINE void prof_impl_flops(double flops, const char *file, int line)
{
	struct prof_impl_log *self = prof_impl_self;

	if (PROF_IMPL_LIKELY(!prof_impl_is_closed(self) &&
			     prof_impl_bits(flops) < PROF_IMPL_FLOPS_END &&
			     !prof_impl_rounding_traps()))
		prof_impl_add_flops(self, flops);
	else if (!prof_impl_is_off())
		prof_impl_log_flops(flops, file, line);
}

/*
 * To convert NaN or an infinity is undefined, so all that is out of range becomes negative. To
 * convert a fraction may trap, so its bits go first.
 */
PROF_IMPL_INLINE int64_t prof_impl_whole_bytes(double bytes)
{
	uint64_t bits = prof_impl_bits(bytes), exponent = bits << 1 >> 53;

	if (exponent < 1023)
		return 0;
	if (exponent < 1023 + 52)
		bits = bits >> (1023 + 52 - exponent) << (1023 + 52 - exponent);
	return exponent < 1023 + 63 ? PROF_IMPL_CAST(int64_t, prof_impl_real(bits)) : INT64_MIN;
}

#define PROF_IMPL_BYTE_COUNT(n)                                         \
	(__builtin_classify_type((n)*1) == __builtin_classify_type(1.0) \
		 ? prof_impl_whole_bytes(PROF_IMPL_NUMBER(double, n))   \
		 : PROF_IMPL_NUMBER(int64_t, n))

PROF_IMPL_INLINE void prof_impl_bytes(int64_t bytes, const char *file, int line)
{
	struct prof_impl_log *self = prof_impl_self;

	if (PROF_IMPL_LIKELY(!prof_impl_is_closed(self) && bytes >= 0))
		prof_impl_add_bytes(self, PROF_IMPL_CAST(uint64_t, bytes));
	else if (!prof_impl_is_off())
		prof_impl_log_bytes(bytes, file, line);
}

#ifdef __cplusplus
}

/* An object never uses its site: even a constant one may point to text that changes. */
extern "C++" {
PROF_IMPL_CXX_INLINE prof_event_t prof_impl_start(prof_event_t *, const prof_impl_string &name,
						  const char *file, int line)
{
	return prof_impl_start(nullptr, static_cast<const char *>(name), file, line);
}

PROF_IMPL_CXX_INLINE void prof_impl_stop(prof_event_t *, const prof_impl_string &name,
					 const char *file, int line)
{
	prof_impl_stop(nullptr, static_cast<const char *>(name), file, line);
}
}
#endif

/* Constant evaluation skips the macros with their arguments, which need not be constants. */
#ifdef PROF_IMPL_CONSTEXPR

extern "C++" {
/* Used directly, the built-in draws a warning wherever its answer is always the same. */
PROF_IMPL_CXX_INLINE constexpr bool prof_impl_is_constant()
{
	return __builtin_is_constant_evaluated();
}

/* Not an aggregate, whose initialiser in a constexpr constructor crashes gcc 12. */
class prof_impl_guard
{
	prof_impl_scope scope;

      public:
	PROF_IMPL_CXX_INLINE constexpr prof_impl_guard(prof_event_t event, int line,
						       const char *file)
	    : scope{event, line, file}
	{
	}

	PROF_IMPL_CXX_INLINE constexpr ~prof_impl_guard()
	{
		if (!__builtin_is_constant_evaluated())
			prof_impl_scope_end(&scope);
	}
};
}

#define PROF_IMPL_RUN(call) (prof_impl_is_constant() ? (void)0 : (call))
#define PROF_IMPL_GUARD(variable, start)                                  \
	prof_impl_guard variable __attribute__((__unused__))              \
	{                                                                 \
		prof_impl_is_constant() ? 0 : (start), __LINE__, __FILE__ \
	}

#else

#define PROF_IMPL_RUN(call) (call)
#define PROF_IMPL_GUARD(variable, start)                                                 \
	struct prof_impl_scope variable __attribute__((__cleanup__(prof_impl_scope_end), \
						       __unused__)) = {start, __LINE__, __FILE__}

#endif

PROF_IMPL_END_HOST_DEVICE

#endif
