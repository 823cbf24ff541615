/* SPDX-License-Identifier: MIT */
/*
 * The two functions that -finstrument-functions calls. A longjmp skips the second, and so does an
 * exception in clang's code. So each thread keeps its own list of the functions that it is in.
 */
#include <dlfcn.h>
#include <pthread.h>

#include "base/elf/objects.h"
#include "base/pages.h"
#include "core/outputs/releases.h"
#include "modules/functions/events.h"

#define HOOK __attribute__((weak, visibility("default"), no_instrument_function))

enum {
	FIRST_BYTES = 16 << 10,
	FARTHEST_JUMP = 256 << 10, /* a frame further off is taken to be on another stack */
};

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
HOOK void __cyg_profile_func_enter(void *function, void *caller);
HOOK void __cyg_profile_func_exit(void *function, void *caller);
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

struct frame {
	const void *function;
	uintptr_t stack;    /* where it called the hook from: the stack pointer ... */
	const void *code;   /* ... and the instruction, which differs among inlined copies */
	prof_event_t event; /* 0 if none was started */
};

/* The first frame is of no function. */
struct thread {
	struct prof_impl_log *log;
	struct frame *top, *first, *last;
	bool is_busy; /* what prof calls, and a signal's handler, may be instrumented too */
};

static __thread struct thread own;
static pthread_key_t end_key;

/* The resolver of an indirect function runs before there are thread-local variables. */
static bool is_ready;

/* Another tool's, which this library has come before. */
static void (*next_enter)(void *, void *), (*next_exit)(void *, void *);

static size_t bytes_of(const struct thread *thread)
{
	return thread->first ? (size_t)(thread->last + 1 - thread->first) * sizeof *thread->first
			     : 0;
}

static void thread_ends(void *arg)
{
	struct thread *thread = arg;

	munmap(thread->first, bytes_of(thread));
	*thread = (struct thread){0};
}

/* The C library's do nothing, and another copy of prof would count each call again. */
static int is_in_other_tool(struct dl_phdr_info *object, size_t size, void *hook)
{
	(void)size;
	return profi_segment_at(object, (uintptr_t)hook) && !profi_copy_in(object).release &&
	       strncmp(basename(object->dlpi_name), "libc.", strlen("libc.")) != 0;
}

static void *other_tools(const char *name)
{
	void *hook = dlsym(RTLD_NEXT, name);

	dlerror();
	return dl_iterate_phdr(is_in_other_tool, hook) ? hook : NULL;
}

__attribute__((constructor(101))) static void prepare(void)
{
	PROFI_KEEP_ERRNO();

	is_ready = pthread_key_create(&end_key, thread_ends) == 0;
	*(void **)&next_exit = other_tools("__cyg_profile_func_exit");
	*(void **)&next_enter = other_tools("__cyg_profile_func_enter");
}

__attribute__((noinline)) static bool make_room(struct thread *thread)
{
	PROFI_KEEP_ERRNO();
	size_t old_bytes = bytes_of(thread), bytes = old_bytes ? 2 * old_bytes : FIRST_BYTES;
	struct frame *frames;

	thread->log = profi_self();
	frames = thread->log ? profi_map(bytes) : NULL;
	if (!frames)
		return false;
	if (thread->first) {
		memcpy(frames, thread->first, old_bytes);
		munmap(thread->first, old_bytes);
	} else {
		pthread_setspecific(end_key, thread);
	}
	thread->top = frames + (thread->top - thread->first);
	thread->first = frames;
	thread->last = frames + bytes / sizeof *frames - 1;
	return true;
}

static inline void leave(struct thread *thread)
{
	prof_event_t event = thread->top--->event;

	if (event && PROF_IMPL_UNLIKELY(!prof_impl_try_stop(thread->log, event)))
		prof_impl_stop_handle(event, NULL, 0);
}

/* Stacks grow down. */
static inline bool was_skipped(const struct frame *top, const struct frame *next)
{
	return next->stack - top->stack < FARTHEST_JUMP &&
	       (next->stack != top->stack || next->code == top->code);
}

static inline void enter(struct thread *thread, struct frame frame)
{
	const struct profi_function *function;

	if (PROF_IMPL_UNLIKELY(thread->top == thread->last) && !make_room(thread))
		return;
	while (PROF_IMPL_UNLIKELY(was_skipped(thread->top, &frame)))
		leave(thread);
	function = profi_function_at(thread->log, (uintptr_t)frame.function);
	if (function && !profi_is_off(function->event))
		frame.event = function->event->id;
	*++thread->top = frame;
	if (frame.event && !prof_impl_try_start(thread->log, frame.event))
		prof_impl_start_handle(frame.event, NULL, 0);
}

/* Those above the function's own frame were skipped. Without one, it was entered unseen. */
__attribute__((noinline)) static void leave_from_below(struct thread *thread, const void *function)
{
	const struct frame *frame = thread->top;

	while (frame > thread->first && frame->function != function)
		frame--;
	while (frame > thread->first && thread->top >= frame)
		leave(thread);
}

static inline void set_busy(struct thread *thread, bool is_busy)
{
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	thread->is_busy = is_busy;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
}

/* In a shared object each use of the variable would be a call. */
static inline struct thread *own_thread(void)
{
	struct thread *thread = PROF_IMPL_LIKELY(is_ready) ? &own : NULL;

	__asm__ __volatile__("" : "+r"(thread));
	return thread;
}

void __cyg_profile_func_enter(void *function, void *caller)
{
	struct thread *thread = own_thread();

	if (thread && !thread->is_busy) {
		set_busy(thread, true);
		enter(thread, (struct frame){function, (uintptr_t)__builtin_dwarf_cfa(),
					     __builtin_return_address(0), 0});
		set_busy(thread, false);
	}
	if (PROF_IMPL_UNLIKELY(next_enter))
		next_enter(function, caller);
}

void __cyg_profile_func_exit(void *function, void *caller)
{
	struct thread *thread = own_thread();

	if (thread && !thread->is_busy && thread->top) {
		set_busy(thread, true);
		if (PROF_IMPL_LIKELY(thread->top->function == function))
			leave(thread);
		else
			leave_from_below(thread, function);
		set_busy(thread, false);
	}
	if (PROF_IMPL_UNLIKELY(next_exit))
		next_exit(function, caller);
}
