/* SPDX-License-Identifier: MIT */
/*
 * A site is the variable in which one use of a macro remembers its event. That is right only if
 * the name never changes, so "is a literal" is settled where the language needs a constant:
 * left to the optimiser, __builtin_constant_p turns true in each copy of an inlined function,
 * and those share one site.
 */
#ifndef PROF_SITE_H
#define PROF_SITE_H

/*
 * Compilers warn of a static variable in a C99 inline function, as each file gets its own. That
 * does no harm to a cache, and gcc has no switch for the warning but this.
 */
#pragma GCC system_header

#include "text.h"

#ifdef __cplusplus

/*
 * A static variable in an inline function would be a unique symbol, which keeps a plug-in from
 * unloading. This one is hidden, and a local type gives each use and instantiation its own.
 */
extern "C++" {
template <class Tag> struct PROF_IMPL_HIDDEN prof_impl_site {
	static prof_event_t event;
};
template <class Tag> prof_event_t prof_impl_site<Tag>::event;
}

#ifdef PROF_IMPL_CONSTEXPR

PROF_IMPL_BEGIN_HOST_DEVICE
extern "C++" {
template <size_t size, class Tag>
PROF_IMPL_CXX_INLINE prof_event_t *prof_impl_site_of(char (*)[size], Tag)
{
	return size > 1 ? &prof_impl_site<Tag>::event : nullptr;
}
}
PROF_IMPL_END_HOST_DEVICE

/* nvcc takes a bound for a variable one, unless a template has made a constant of it. */
#if defined(__NVCC__) || defined(__EDG__)
extern "C++" {
template <bool fixed> struct prof_impl_bound {
	enum {
		value = fixed ? 2 : 1
	};
};
}
#define PROF_IMPL_BOUND(fixed) prof_impl_bound<bool(fixed)>::value
#else
#define PROF_IMPL_BOUND(fixed) (fixed) ? 2 : 1
#endif

/*
 * The tag is a lambda, as a statement expression in a constexpr constructor may crash gcc 12. The
 * constant is an array's bound, as a template's argument may not hold one that is in the name.
 */
#define PROF_IMPL_WITH_SITE(call, fixed, name)                                        \
	call(prof_impl_site_of(static_cast<char(*)[PROF_IMPL_BOUND(fixed)]>(nullptr), \
			       [](prof_impl_lambda *) {}),                            \
	     name, __FILE__, __LINE__)

#else

#define PROF_IMPL_WITH_SITE(call, fixed, name)                                                \
	__extension__({                                                                       \
		struct prof_impl_tag;                                                         \
		constexpr bool prof_impl_fixed = fixed;                                       \
		call(prof_impl_fixed ? &prof_impl_site<prof_impl_tag>::event : nullptr, name, \
		     __FILE__, __LINE__);                                                     \
	})

#endif

#else

/* clang-format off */
#ifdef __clang__
#define PROF_IMPL_DECLARE_SITE                                            \
	_Pragma("clang diagnostic push")                                  \
	_Pragma("clang diagnostic ignored \"-Wstatic-local-in-inline\"") \
	static prof_event_t prof_impl_site;                               \
	_Pragma("clang diagnostic pop")
#else
/* gcc places the warning at the last struct keyword it read, so there must be one in this file. */
#define PROF_IMPL_DECLARE_SITE struct prof_impl_tag; static prof_event_t prof_impl_site;
#endif
/* clang-format on */

#define PROF_IMPL_WITH_SITE(call, fixed, name)                                               \
	__extension__({                                                                      \
		PROF_IMPL_DECLARE_SITE                                                       \
		call(__builtin_choose_expr(fixed, &prof_impl_site, (prof_event_t *)0), name, \
		     __FILE__, __LINE__);                                                    \
	})

#endif

#define PROF_IMPL_AT_SITE(call, name) \
	PROF_IMPL_WITH_SITE(call, __builtin_constant_p(name), PROF_IMPL_TEXT(name))
#define PROF_IMPL_AT_FIXED_SITE(call, name) PROF_IMPL_WITH_SITE(call, 1, name)

#define PROF_IMPL_PASTE(a, b) a##b
#define PROF_IMPL_UNIQUE(prefix, number) PROF_IMPL_PASTE(prefix, number)

/*
 * In C, gcc lets a goto or a case label pass the declaration, and then runs the cleanup on garbage.
 * It does refuse a jump into the scope of a variably modified type, which costs nothing.
 */
#if defined(__cplusplus) || defined(__clang__)
#define PROF_IMPL_BAR_JUMPS
#else
/* clang-format off */
#define PROF_IMPL_BAR_JUMPS                                                           \
	_Pragma("GCC diagnostic push")                                                \
	_Pragma("GCC diagnostic ignored \"-Wvla\"")                                   \
	__extension__ typedef char PROF_IMPL_UNIQUE(prof_impl_no_jump_, __COUNTER__)  \
		[1 + !prof_impl_off * 0] __attribute__((__unused__));                 \
	_Pragma("GCC diagnostic pop")
/* clang-format on */
#endif

/* A scope keeps the event, not the name, whose buffer may be refilled before the block ends. */
#define PROF_IMPL_SCOPE(start) \
	PROF_IMPL_BAR_JUMPS    \
	PROF_IMPL_GUARD(PROF_IMPL_UNIQUE(prof_impl_scope_, __COUNTER__), start)

#endif
