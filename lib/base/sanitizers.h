/* SPDX-License-Identifier: MIT */
/*
 * For a program that is built with a sanitizer while prof is not. The sanitizer then sees what prof
 * asks of the C library, but not the stores and the atomic operations that make it right.
 */
#ifndef PROFI_SANITIZERS_H
#define PROFI_SANITIZERS_H

#include <stdbool.h>
#include <stddef.h>

#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define PROFI_IS_THREAD_SANITIZED
#endif
#elif defined(__SANITIZE_THREAD__)
#define PROFI_IS_THREAD_SANITIZED
#endif

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#pragma GCC visibility push(default)
__attribute__((weak)) void AnnotateBenignRaceSized(const char *file, int line,
						   const volatile void *start, size_t size,
						   const char *why);
__attribute__((weak)) void __tsan_init(void);
__attribute__((weak)) void __lsan_disable(void);
__attribute__((weak)) void __lsan_enable(void);
__attribute__((weak)) void __msan_unpoison(const volatile void *start, size_t size);
__attribute__((weak)) void __msan_scoped_disable_interceptor_checks(void);
__attribute__((weak)) void __msan_scoped_enable_interceptor_checks(void);
#pragma GCC visibility pop
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/* ThreadSanitizer runs a handler only when its thread next calls the C library, if ever. */
static inline bool profi_are_handlers_delayed(void)
{
	return __tsan_init != NULL;
}

/* Threads pass this memory to each other by atomic operations. */
static inline void profi_excuse_races(const void *start, size_t size)
{
#ifdef PROFI_IS_THREAD_SANITIZED
	(void)start, (void)size;
#else
	if (AnnotateBenignRaceSized)
		AnnotateBenignRaceSized("prof", 0, start, size, "prof's own memory");
#endif
}

/* What this thread allocates while they are excused is never a leak. */
static inline void profi_excuse_leaks(bool are_excused)
{
	if (__lsan_disable && __lsan_enable)
		(are_excused ? __lsan_disable : __lsan_enable)();
}

/* prof has written these bytes, for the program or the C library to read. */
static inline void profi_mark_written(const void *start, size_t size)
{
	if (__msan_unpoison)
		__msan_unpoison(start, size);
}

/* Between these, which nest, what this thread gives to the C library counts as written. */
static inline void profi_trust_bytes(void)
{
	if (__msan_scoped_disable_interceptor_checks)
		__msan_scoped_disable_interceptor_checks();
}

static inline void profi_check_bytes(void)
{
	if (__msan_scoped_enable_interceptor_checks)
		__msan_scoped_enable_interceptor_checks();
}

#endif
