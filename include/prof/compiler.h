/* SPDX-License-Identifier: MIT */
/* What prof's headers ask of the compiler: the GNU extensions that gcc and clang share. */
#ifndef PROF_COMPILER_H
#define PROF_COMPILER_H

/*
 * Not static, so that a C99 inline function may call it. The library defines PROF_IMPL_INLINE
 * in one file, to give each such function a real symbol as well.
 */
#ifndef PROF_IMPL_INLINE
#define PROF_IMPL_INLINE  \
	extern __inline__ \
		__attribute__((__gnu_inline__, __always_inline__, __no_instrument_function__))
#endif

#define PROF_IMPL_HIDDEN __attribute__((__visibility__("hidden")))
#define PROF_IMPL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define PROF_IMPL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* For a short branch that should lie in line, to be jumped over. */
#if defined(__clang__) ? __clang_major__ >= 11 : __GNUC__ >= 9
#define PROF_IMPL_OFTEN(condition) __builtin_expect_with_probability(!!(condition), 1, 0.7)
#else
#define PROF_IMPL_OFTEN PROF_IMPL_LIKELY
#endif

#ifdef __cplusplus
#define PROF_IMPL_CAST(type, value) static_cast<type>(value)
#define PROF_IMPL_NULL nullptr
#else
#define PROF_IMPL_CAST(type, value) ((type)(value))
#define PROF_IMPL_NULL NULL
#endif

/* Converts any number without a warning; the product keeps a pointer from passing as one. */
#define PROF_IMPL_NUMBER(type, value) PROF_IMPL_CAST(type, (value)*1)

#endif
