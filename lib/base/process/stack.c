/* SPDX-License-Identifier: MIT */
#include "base/process/stack.h"

#include <prof.h>
#include <signal.h>
#include <stdbool.h>

#include "base/assembly.h"
#include "base/pages.h"

/* Or valgrind would take the change of stacks for one huge frame. */
#if __has_include(<valgrind/valgrind.h>)
#include <valgrind/valgrind.h>
#else
#define VALGRIND_STACK_REGISTER(start, end) 0
#endif

enum {
	STACK_BYTES = 512 << 10,
	GUARD_BYTES = 64 << 10, /* the largest page */
};

PROF_IMPL_HIDDEN void profi_call_on_stack(void *arg, void (*work)(void *arg), char *top);

/* clang-format off */
#if defined(__x86_64__) && defined(__LP64__)
__asm__(PROFI_ASM_BEGIN("profi_call_on_stack")
	"push %rbp\n"
	".cfi_def_cfa_offset 16\n"
	".cfi_offset %rbp, -16\n"
	"mov %rsp, %rbp\n"
	".cfi_def_cfa_register %rbp\n"
	"mov %rdx, %rsp\n"
	"call *%rsi\n"
	"leave\n"
	".cfi_def_cfa %rsp, 8\n"
	"ret\n"
	PROFI_ASM_END("profi_call_on_stack"));
#elif defined(__aarch64__) && defined(__LP64__)
__asm__(PROFI_ASM_BEGIN("profi_call_on_stack")
	"stp x29, x30, [sp, #-16]!\n"
	"mov x29, sp\n"
	".cfi_def_cfa x29, 16\n"
	".cfi_offset x29, -16\n"
	".cfi_offset x30, -8\n"
	"mov sp, x2\n"
	"blr x1\n"
	"mov sp, x29\n"
	"ldp x29, x30, [sp], #16\n"
	".cfi_def_cfa sp, 0\n"
	".cfi_restore x29\n"
	".cfi_restore x30\n"
	"ret\n"
	PROFI_ASM_END("profi_call_on_stack"));
#else
void profi_call_on_stack(void *arg, void (*work)(void *arg), char *top)
{
	(void)top;
	work(arg);
}
#endif
/* clang-format on */

/* Two, for work that nests. The start leaves one here for the last report. */
static char *idle[2];

static char *take_stack(void)
{
	char *stack = NULL;

	for (size_t i = 0; i < sizeof idle / sizeof *idle && !stack; i++)
		stack = __atomic_exchange_n(&idle[i], NULL, __ATOMIC_ACQUIRE);
	if (stack)
		return stack;
	stack = profi_map(STACK_BYTES);
	if (stack) {
		mprotect(stack, GUARD_BYTES, PROT_NONE);
		(void)VALGRIND_STACK_REGISTER(stack, stack + STACK_BYTES);
	}
	return stack;
}

static void give_back(char *stack)
{
	for (size_t i = 0; i < sizeof idle / sizeof *idle && stack; i++)
		stack = __atomic_exchange_n(&idle[i], stack, __ATOMIC_ACQ_REL);
	if (stack)
		munmap(stack, STACK_BYTES);
}

/*
 * A garbage collector stops a thread by a signal and then scans its stack, which it expects to
 * know. So all signals wait but those of a fault, and those by which a job is ended or stopped.
 */
static void hold_signals(sigset_t *before)
{
	static const int free_ones[] = {SIGSEGV, SIGBUS,  SIGFPE,  SIGILL, SIGTRAP,
					SIGSYS,  SIGABRT, SIGHUP,  SIGINT, SIGQUIT,
					SIGTERM, SIGALRM, SIGXCPU, SIGTSTP};
	sigset_t held;

	sigfillset(&held);
	for (size_t i = 0; i < sizeof free_ones / sizeof *free_ones; i++)
		sigdelset(&held, free_ones[i]);
	pthread_sigmask(SIG_BLOCK, &held, before);
}

struct call {
	void (*work)(void *arg);
	void *arg;
	uintptr_t caller_frame;
	sigset_t mask;
};

/* If the caller is on the stack for signals, the kernel now takes that for free, and would use it.
 */
static void run(void *arg)
{
	const struct call *call = arg;
	stack_t for_signals;
	bool is_in_use = sigaltstack(NULL, &for_signals) == 0 &&
			 call->caller_frame - (uintptr_t)for_signals.ss_sp < for_signals.ss_size &&
			 sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL) == 0;

	call->work(call->arg);
	if (is_in_use)
		sigaltstack(&for_signals, NULL);
}

void profi_on_spare_stack(void (*work)(void *arg), void *arg)
{
	PROFI_KEEP_ERRNO();
	struct call call = {work, arg, .caller_frame = (uintptr_t)__builtin_frame_address(0)};
	char *stack = take_stack();

	if (!stack) {
		work(arg);
		return;
	}
	hold_signals(&call.mask);
	profi_call_on_stack(&call, run, stack + STACK_BYTES);
	pthread_sigmask(SIG_SETMASK, &call.mask, NULL);
	give_back(stack);
}
