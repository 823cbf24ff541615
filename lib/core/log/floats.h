/* SPDX-License-Identifier: MIT */
/*
 * Keeps a recording call's arithmetic from trapping or leaving a flag. Unlike a guard, it writes
 * the processor's state only for a program that would notice, as that is slow and reading is not.
 */
#ifndef PROFI_FLOATS_H
#define PROFI_FLOATS_H

#include <prof.h>

struct profi_floats {
	uint64_t control, status;
};

#if defined(__x86_64__)

static inline void profi_floats_set(uint32_t control)
{
	__asm__ __volatile__("ldmxcsr %0" : : "m"(control) : "memory");
}

static inline struct profi_floats profi_floats_hold(void)
{
	const uint32_t denormal_underflow_and_inexact = 0x1900, all_masks = 0x1f80;
	uint32_t control = prof_impl_float_control();

	if (PROF_IMPL_UNLIKELY(~control & denormal_underflow_and_inexact))
		profi_floats_set(control | all_masks);
	return (struct profi_floats){.control = control};
}

static inline void profi_floats_restore(const struct profi_floats *held)
{
	if (PROF_IMPL_UNLIKELY(prof_impl_float_control() != held->control))
		profi_floats_set((uint32_t)held->control);
}

#elif defined(__aarch64__)

static inline struct profi_floats profi_floats_hold(void)
{
	const uint64_t all_traps = 0x9f00;
	struct profi_floats held = {.control = prof_impl_float_control()};

	__asm__ __volatile__("mrs %0, fpsr" : "=r"(held.status) : : "memory");
	if (PROF_IMPL_UNLIKELY(held.control & all_traps))
		__asm__ __volatile__("msr fpcr, %0" : : "r"(held.control & ~all_traps) : "memory");
	return held;
}

static inline void profi_floats_restore(const struct profi_floats *held)
{
	__asm__ __volatile__("msr fpsr, %0" : : "r"(held->status) : "memory");
	if (PROF_IMPL_UNLIKELY(prof_impl_float_control() != held->control))
		__asm__ __volatile__("msr fpcr, %0" : : "r"(held->control) : "memory");
}

#else

static inline struct profi_floats profi_floats_hold(void)
{
	return (struct profi_floats){0};
}

static inline void profi_floats_restore(const struct profi_floats *held)
{
	(void)held;
}

#endif

/* For the rest of the block, which must call no hook. */
#define PROFI_HOLD_FLOATS()                                                                     \
	__attribute__((cleanup(profi_floats_restore), unused)) const struct profi_floats held = \
		profi_floats_hold()

#endif
