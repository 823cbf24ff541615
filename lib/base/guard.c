/* SPDX-License-Identifier: MIT */
#include "base/guard.h"

#include <pthread.h>

#include "base/sanitizers.h"

/* The calls of <fenv.h> are in libm, which a plain -lprof does not link. */
#if defined(__x86_64__)

static void hold_floats(struct profi_guard *guard)
{
	const unsigned all_masked_to_nearest = 0x1f80;

	guard->float_control = __builtin_ia32_stmxcsr();
	__builtin_ia32_ldmxcsr(all_masked_to_nearest);
}

static void restore_floats(const struct profi_guard *guard)
{
	__builtin_ia32_ldmxcsr((unsigned)guard->float_control);
}

#elif defined(__aarch64__)

static void hold_floats(struct profi_guard *guard)
{
	__asm__ volatile("mrs %0, fpcr\n\tmrs %1, fpsr\n\tmsr fpcr, xzr"
			 : "=r"(guard->float_control), "=r"(guard->float_status));
}

static void restore_floats(const struct profi_guard *guard)
{
	__asm__ volatile("msr fpcr, %0\n\tmsr fpsr, %1"
			 :
			 : "r"(guard->float_control), "r"(guard->float_status));
}

#else

static void hold_floats(struct profi_guard *guard)
{
	(void)guard;
}

static void restore_floats(const struct profi_guard *guard)
{
	(void)guard;
}

#endif

struct profi_guard profi_guard_enter(void)
{
	struct profi_guard guard = {.saved_errno = errno};

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &guard.cancel_state);
	/* glibc and musl both answer with a built-in object, so there is nothing to free. */
	guard.locale = uselocale(newlocale(LC_ALL_MASK, "C", (locale_t)0));
	hold_floats(&guard);
	profi_trust_bytes();
	return guard;
}

void profi_guard_leave(const struct profi_guard *guard)
{
	profi_check_bytes();
	restore_floats(guard);
	uselocale(guard->locale);
	pthread_setcancelstate(guard->cancel_state, NULL);
	errno = guard->saved_errno;
}
