/* SPDX-License-Identifier: MIT */
/*
 * The part of a thread's log that inline code and each copy's entry points touch, and the steps
 * that inline code takes there.
 *
 * Only code of one release ever shares a log, so all of this may change with the next. Only the
 * owning thread writes, except to the gate. Other threads and processes read at any moment, so each
 * shared field changes by one aligned store.
 */
#ifndef PROF_LOG_H
#define PROF_LOG_H

/* Set in a node's key when the open call holds flops or bytes, which STOP passes on. */
#define PROF_IMPL_KEY_WORK 0x20000000U

/* In a node's key, once for each re-entry that is still to be stopped. */
#define PROF_IMPL_KEY_REENTRY 0x40000000U

/* In a node's tag while an overhead budget only counts its calls. */
#define PROF_IMPL_TAG_UNTIMED 0x40000000U

/* The buckets of its histogram that a node holds itself. */
#define PROF_IMPL_NEAR 16

/* The bits of 2^256. Negative numbers, NaN and sums whose square could overflow lie above. */
#define PROF_IMPL_FLOPS_END 0x4ff0000000000000U

/*
 * One path of the call tree. A re-entry opens nothing, so a node is also its open call's frame. A
 * plain START and STOP touch only its first two cache lines.
 */
struct prof_impl_node {
	struct prof_impl_node *below; /* the frame to return to; while closed, the parent */
	uint64_t tag;                 /* the event, and the gate with which it may start inline */
	uint64_t key; /* the event, with higher bits set when STOP has more to do than the usual */
	uint64_t start_ticks; /* 0 while closed; in a call that is not timed, only not 0 */
	uint64_t child_ticks; /* of the open call */
	uint64_t sequence;    /* twice the finished calls; odd while one is being added */
	uint64_t total_ticks;
	uint64_t self_ticks;

	uint64_t min_ticks;
	uint64_t max_ticks;
	uint64_t squares[2]; /* the sum over calls of the ticks squared, the low word first */
	uint64_t due_ticks;  /* a call that would take total_ticks past this ends in the library */
	uint8_t near_counts[PROF_IMPL_NEAR];
	uint16_t near_first; /* the bucket of the first of those */
	uint16_t latest;     /* from there to the bucket of the one call that is in none yet */
	uint16_t skips; /* under an overhead budget, the calls still to go untimed, with the open
			   one */
	uint16_t depth;

	uint64_t open_flops; /* a double */
	uint64_t open_bytes;
	uint64_t reentries;
};

/* What one thread has logged while in one stage. */
struct prof_impl_stage {
	uint64_t flops; /* a double */
	uint64_t bytes;
};

/* Of a thread whose code is sampled: how far its ring has been written and read. */
struct prof_impl_samples {
	const uint64_t *written; /* may be NULL */
	uint64_t read;
};

struct prof_impl_log {
	/*
	 * Its upper half stands for the stage, and for the switches as they are now. Any thread
	 * closes it, to 0, to make the owner notice a pause, a reset, a hook or a new stage. So one
	 * comparison with a node's tag catches them all.
	 */
	uint64_t gate;
	struct prof_impl_node **cache; /* by the event's low bits: its latest node, or any other */
	uint32_t cache_mask;
	struct prof_impl_node *top; /* the innermost open call, or else the stage's root */
	struct prof_impl_stage *stage;
	uint64_t stop_ticks; /* of the last STOP: how long a process that died is known to have run
			      */
	struct prof_impl_samples *samples; /* or NULL */
};

/* Release, so that a reader who sees one store of an update also sees the odd sequence. */
#define PROF_IMPL_STORE(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELEASE)

/* An atomic load and a comparison with 0, which gcc would not make one instruction. */
#if defined(__x86_64__) && defined(__GCC_ASM_FLAG_OUTPUTS__) && !defined(__clang__) && \
	!defined(__NVCC__) && !defined(__NVCOMPILER)
#define PROF_IMPL_TEST_ZERO(result, suffix, field) \
	__asm__ __volatile__("cmp{" suffix " $0, %1| %1, 0}" : "=@ccz"(result) : "m"(field))
#else
#define PROF_IMPL_TEST_ZERO(result, suffix, field) \
	((result) = !__atomic_load_n(&(field), __ATOMIC_RELAXED))
#endif

/* Adds to a field that only this thread writes: no lock prefix, and still a single store. */
PROF_IMPL_INLINE void prof_impl_add(uint64_t *field, uint64_t amount)
{
#if defined(__x86_64__) && defined(__clang__) && !defined(__clang_analyzer__)
	/* In Intel syntax clang gives the memory no size, so it must come from a register. */
	__asm__ __volatile__("add{q %1, %0| %0, %1}" : "+m"(*field) : "r"(amount));
#elif defined(__x86_64__) && !defined(__clang__)
	__asm__ __volatile__("add{q %1, %0| %0, %1}" : "+m"(*field) : "er"(amount));
#else
	PROF_IMPL_STORE(*field, *field + amount);
#endif
}

PROF_IMPL_INLINE uint64_t prof_impl_bits(double value)
{
	uint64_t bits;

	__builtin_memcpy(&bits, &value, sizeof bits);
	return bits;
}

PROF_IMPL_INLINE double prof_impl_real(uint64_t bits)
{
	double value;

	__builtin_memcpy(&value, &bits, sizeof value);
	return value;
}

PROF_IMPL_INLINE void prof_impl_store_real(uint64_t *field, double value)
{
#if defined(__x86_64__) && defined(__SSE2__) && !defined(__AVX__) && !defined(__clang__)
	/* gcc would take an atomic store by way of an integer register. */
	__asm__ __volatile__("movsd {%1, %0|%0, %1}" : "=m"(*field) : "x"(value));
#else
	PROF_IMPL_STORE(*field, prof_impl_bits(value));
#endif
}

PROF_IMPL_INLINE void prof_impl_add_real(uint64_t *field, double amount)
{
	prof_impl_store_real(field, prof_impl_real(*field) + amount);
}

/* The clobber keeps arithmetic on the log from moving across it. */
PROF_IMPL_INLINE uint32_t prof_impl_float_control(void)
{
#if defined(__x86_64__)
	uint32_t control;

#if defined(__has_feature)
#if __has_feature(memory_sanitizer)
	control = 0; /* it does not see the next line write */
#endif
#endif
	__asm__ __volatile__("stmxcsr %0" : "=m"(control) : : "memory");
	return control;
#elif defined(__aarch64__)
	uint64_t control;

	__asm__ __volatile__("mrs %0, fpcr" : "=r"(control) : : "memory");
	return PROF_IMPL_CAST(uint32_t, control);
#else
	return 0;
#endif
}

/* Times are summed as integers, but a sum of flops may have to be rounded. */
PROF_IMPL_INLINE int prof_impl_rounding_traps(void)
{
#if defined(__x86_64__)
	return !(prof_impl_float_control() & 0x1000);
#else
	return (prof_impl_float_control() & 0x1000) != 0;
#endif
}

/* The processor's clock. Where prof knows none, or does not trust it, no gate ever opens. */
#ifdef PROF_IMPL_FAKE_TICKS
uint64_t PROF_IMPL_FAKE_TICKS(void);
#endif
PROF_IMPL_INLINE uint64_t prof_impl_ticks(void)
{
#if defined(PROF_IMPL_FAKE_TICKS)
	return PROF_IMPL_FAKE_TICKS();
#elif defined(__x86_64__)
	uint64_t ticks;

	__asm__ __volatile__("rdtsc\n\tshl{q $32, %%rdx| rdx, 32}\n\tor{q %%rdx, %%rax| rax, rdx}"
			     : "=a"(ticks)
			     :
			     : "rdx", "cc", "memory");
	return ticks;
#elif defined(__aarch64__)
	uint64_t ticks;

	__asm__ __volatile__("mrs %0, cntvct_el0" : "=r"(ticks) : : "memory");
	return ticks;
#else
	return 0;
#endif
}

PROF_IMPL_INLINE uint64_t prof_impl_gate(const struct prof_impl_log *self)
{
	return __atomic_load_n(&self->gate, __ATOMIC_RELAXED);
}

PROF_IMPL_INLINE int prof_impl_is_closed(const struct prof_impl_log *self)
{
	int is_closed;

	PROF_IMPL_TEST_ZERO(is_closed, "q", self->gate);
	return PROF_IMPL_UNLIKELY(is_closed) != 0;
}

PROF_IMPL_INLINE void prof_impl_push(struct prof_impl_log *self, struct prof_impl_node *node,
				     uint64_t now)
{
	PROF_IMPL_STORE(node->start_ticks, now);
	PROF_IMPL_STORE(self->top, node);
}

PROF_IMPL_INLINE void prof_impl_reenter(struct prof_impl_node *node)
{
	node->key += PROF_IMPL_KEY_REENTRY;
	prof_impl_add(&node->reentries, 1);
}

/* An open node is never just above the top, so the usual START needs no test for a re-entry. */
PROF_IMPL_INLINE int prof_impl_try_node(struct prof_impl_log *self, struct prof_impl_node *node,
					uint64_t tag)
{
	if (PROF_IMPL_UNLIKELY(node->tag != tag)) {
		/* Loaded again, so that the usual case need not keep it. */
		if (__atomic_load_n(&node->tag, __ATOMIC_RELAXED) != tag + PROF_IMPL_TAG_UNTIMED ||
		    node->below != self->top)
			return 0;
		prof_impl_push(self, node, 1);
	} else if (PROF_IMPL_LIKELY(node->below == self->top)) {
		prof_impl_push(self, node, prof_impl_ticks());
	} else if (node->start_ticks) {
		prof_impl_reenter(node);
	} else {
		return 0;
	}
	return 1;
}

PROF_IMPL_INLINE int prof_impl_try_start(struct prof_impl_log *self, prof_event_t event)
{
	uint32_t id = PROF_IMPL_CAST(uint32_t, event);
	uint64_t tag = prof_impl_gate(self) + id;

	return prof_impl_try_node(self, self->cache[id & self->cache_mask], tag);
}

PROF_IMPL_INLINE void prof_impl_add_flops(struct prof_impl_log *self, double flops)
{
	struct prof_impl_node *node = self->top;

	node->key |= PROF_IMPL_KEY_WORK;
	prof_impl_add_real(&node->open_flops, flops);
	prof_impl_add_real(&self->stage->flops, flops);
}

PROF_IMPL_INLINE void prof_impl_add_bytes(struct prof_impl_log *self, uint64_t bytes)
{
	struct prof_impl_node *node = self->top;

	node->key |= PROF_IMPL_KEY_WORK;
	prof_impl_add(&node->open_bytes, bytes);
	prof_impl_add(&self->stage->bytes, bytes);
}

#endif
