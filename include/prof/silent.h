/* SPDX-License-Identifier: MIT */
/* The macros where they record nothing: under PROF_DISABLE, and in the compilation for a GPU. */
#ifndef PROF_SILENT_H
#define PROF_SILENT_H

#include "compiler.h"
#include "text.h"

PROF_IMPL_BEGIN_HOST_DEVICE

PROF_IMPL_INLINE int prof_impl_check_text(const char *text)
{
	return !text;
}

PROF_IMPL_INLINE int prof_impl_check_event(prof_event_t event)
{
	return !event;
}

PROF_IMPL_INLINE int prof_impl_check_number(double n)
{
	return n > 0;
}

PROF_IMPL_END_HOST_DEVICE

/*
 * Unlike sizeof, each of these counts as a use of the variables in the call. So none draws a
 * warning, and a lambda captures the same on the host and on the GPU, which share its bytes.
 */
#if defined(PROF_IMPL_FOR_GPU) && defined(__NVCC__)

/* clang-format off */
#define PROF_IMPL_CHECK(call)                                                       \
	(                                                                           \
		_Pragma("nv_diagnostic push")                                       \
		_Pragma("nv_diag_suppress 20094") /* a host variable is read */     \
		_Pragma("nv_diag_suppress 20013") /* a host function is called */   \
		(void)(0 && (call))                                                 \
		_Pragma("nv_diagnostic pop")                                        \
	)
/* clang-format on */
#define PROF_IMPL_CHECK_HANDLE PROF_IMPL_CHECK

#elif defined(PROF_IMPL_FOR_GPU)

/*
 * clang refuses the host's functions even in a dead branch, though not in a constant expression.
 * It lets only a lambda name the host's variables, where handles are kept; but before release 16 no
 * lambda can use a structured binding, which a name or an amount may well be.
 */
#define PROF_IMPL_CHECK(call)                                          \
	__extension__({                                                \
		static_assert(__builtin_constant_p(call) || true, ""); \
		(void)0;                                               \
	})
/* clang-format off */
#define PROF_IMPL_CHECK_HANDLE(call) ((void)[&](prof_impl_lambda *) { (void)(call); })
/* clang-format on */

#else

#define PROF_IMPL_CHECK(call) ((void)(0 && (call)))
#define PROF_IMPL_CHECK_HANDLE PROF_IMPL_CHECK

#endif

#define PROF_START(name) PROF_IMPL_CHECK(prof_impl_check_text(PROF_IMPL_TEXT(name)))
#define PROF_STOP(name) PROF_START(name)
#define PROF_SCOPE(name) PROF_START(name)
#define PROF_FUNCTION() ((void)0)
#define PROF_EVENT_START(event) PROF_IMPL_CHECK_HANDLE(prof_impl_check_event(event))
#define PROF_EVENT_STOP(event) PROF_EVENT_START(event)
#define PROF_ATTR_BEGIN(key, value) (PROF_START(key), PROF_START(value))
#define PROF_ATTR_END(key) PROF_START(key)
#define PROF_STAGE_PUSH(name) PROF_START(name)
#define PROF_STAGE_POP() ((void)0)
#define PROF_FLOPS(n) PROF_IMPL_CHECK(prof_impl_check_number(PROF_IMPL_NUMBER(double, n)))
#define PROF_BYTES(n) PROF_FLOPS(n)

#endif
