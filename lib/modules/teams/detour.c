/* SPDX-License-Identifier: MIT */
#include "modules/teams/detour.h"

#include "base/assembly.h"

extern const char profi_after_call[] PROF_IMPL_HIDDEN;

/* clang-format off */
#if defined(PROFI_DETOUR_STUB) && defined(__x86_64__)
/* The detour is in r11. A call with a variable number of arguments has a count in rax. */
__asm__(PROFI_ASM_BEGIN("profi_detour_enter")
	"sub $88, %rsp\n"
	".cfi_adjust_cfa_offset 88\n"
	"mov %rdi, 0(%rsp)\n"
	"mov %rsi, 8(%rsp)\n"
	"mov %rdx, 16(%rsp)\n"
	"mov %rcx, 24(%rsp)\n"
	"mov %r8, 32(%rsp)\n"
	"mov %r9, 40(%rsp)\n"
	"mov %rax, 80(%rsp)\n"
	"mov 88(%rsp), %rax\n"
	"mov %rax, 64(%rsp)\n"
	"lea 96(%rsp), %rax\n"
	"mov %rax, 72(%rsp)\n"
	"mov %r11, %rdi\n"
	"mov %rsp, %rsi\n"
	"call *(%r11)\n"
	"mov %rax, %r11\n"
	"mov 0(%rsp), %rdi\n"
	"mov 8(%rsp), %rsi\n"
	"mov 16(%rsp), %rdx\n"
	"mov 24(%rsp), %rcx\n"
	"mov 32(%rsp), %r8\n"
	"mov 40(%rsp), %r9\n"
	"mov 80(%rsp), %rax\n"
	"add $88, %rsp\n"
	".cfi_adjust_cfa_offset -88\n"
	"jmp *%r11\n"
	PROFI_ASM_END("profi_detour_enter"));

__asm__(PROFI_ASM_BEGIN("profi_call_with")
	"push %rbp\n"
	".cfi_def_cfa_offset 16\n"
	".cfi_offset %rbp, -16\n"
	"mov %rsp, %rbp\n"
	".cfi_def_cfa_register %rbp\n"
	"mov %rdi, %r11\n"
	"mov %rsi, %r10\n"
	"1: pushq -8(%r10, %rdx, 8)\n"
	"dec %rdx\n"
	"cmp $6, %rdx\n"
	"ja 1b\n"
	"mov 0(%r10), %rdi\n"
	"mov 8(%r10), %rsi\n"
	"mov 16(%r10), %rdx\n"
	"mov 24(%r10), %rcx\n"
	"mov 32(%r10), %r8\n"
	"mov 40(%r10), %r9\n"
	"call *%r11\n"
	PROFI_ASM_LABEL("profi_after_call")
	"leave\n"
	".cfi_def_cfa %rsp, 8\n"
	"ret\n"
	PROFI_ASM_END("profi_call_with"));
#elif defined(PROFI_DETOUR_STUB)
/* The detour is in x16. */
__asm__(PROFI_ASM_BEGIN("profi_detour_enter")
	"stp x29, x30, [sp, -96]!\n"
	".cfi_def_cfa_offset 96\n"
	".cfi_offset 29, -96\n"
	".cfi_offset 30, -88\n"
	"mov x29, sp\n"
	"stp x0, x1, [sp, 16]\n"
	"stp x2, x3, [sp, 32]\n"
	"stp x4, x5, [sp, 48]\n"
	"stp x6, x7, [sp, 64]\n"
	"add x0, sp, 96\n"
	"stp x30, x0, [sp, 80]\n"
	"mov x0, x16\n"
	"add x1, sp, 16\n"
	"ldr x16, [x16]\n"
	"blr x16\n"
	"mov x16, x0\n"
	"ldp x0, x1, [sp, 16]\n"
	"ldp x2, x3, [sp, 32]\n"
	"ldp x4, x5, [sp, 48]\n"
	"ldp x6, x7, [sp, 64]\n"
	"ldp x29, x30, [sp], 96\n"
	".cfi_restore 29\n"
	".cfi_restore 30\n"
	".cfi_def_cfa_offset 0\n"
	"br x16\n"
	PROFI_ASM_END("profi_detour_enter"));

__asm__(PROFI_ASM_BEGIN("profi_call_with")
	"stp x29, x30, [sp, -16]!\n"
	".cfi_def_cfa_offset 16\n"
	".cfi_offset 29, -16\n"
	".cfi_offset 30, -8\n"
	"mov x29, sp\n"
	".cfi_def_cfa_register 29\n"
	"mov x16, x0\n"
	"mov x9, x1\n"
	"add x12, x1, x2, lsl 3\n"
	"b 2f\n"
	"1: ldp x10, x11, [x12, -16]!\n"
	"stp x10, x11, [sp, -16]!\n"
	"sub x2, x2, 2\n"
	"2: cmp x2, 8\n"
	"b.hi 1b\n"
	"ldp x0, x1, [x9]\n"
	"ldp x2, x3, [x9, 16]\n"
	"ldp x4, x5, [x9, 32]\n"
	"ldp x6, x7, [x9, 48]\n"
	"blr x16\n"
	PROFI_ASM_LABEL("profi_after_call")
	"mov sp, x29\n"
	"ldp x29, x30, [sp], 16\n"
	".cfi_restore 29\n"
	".cfi_restore 30\n"
	".cfi_def_cfa sp, 0\n"
	"ret\n"
	PROFI_ASM_END("profi_call_with"));
#else
/* No call is led through a detour here, so nothing comes to these. */
const char profi_after_call[1];

uintptr_t profi_call_with(uintptr_t function, const uintptr_t *words, size_t count)
{
	(void)function, (void)words, (void)count;
	__builtin_trap();
}
#endif
/* clang-format on */

bool profi_is_body_caller(uintptr_t code)
{
	return code == (uintptr_t)profi_after_call;
}

uintptr_t profi_call_make(const struct profi_call *call, uintptr_t function, unsigned arguments)
{
	uintptr_t words[8] = {0};

	for (unsigned i = 0; i < arguments; i++)
		words[i] = i < PROFI_ARGUMENT_REGISTERS ? call->registers[i]
							: call->stack[i - PROFI_ARGUMENT_REGISTERS];
	return profi_call_with(function, words, 8);
}

static uintptr_t give_back(uintptr_t result)
{
	return result;
}

uintptr_t profi_call_return(struct profi_call *call, uintptr_t result)
{
	call->registers[0] = result;
	return (uintptr_t)give_back;
}
