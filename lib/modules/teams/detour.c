/* SPDX-License-Identifier: MIT */
#include "modules/teams/detour.h"

#define BEGIN                                                                                     \
	".pushsection .text\n.balign 16\n.globl profi_detour_enter\n.hidden profi_detour_enter\n" \
	".type profi_detour_enter, %function\nprofi_detour_enter:\n.cfi_startproc\n"
#define END ".cfi_endproc\n.size profi_detour_enter, . - profi_detour_enter\n.popsection"

/* clang-format off */
#if defined(PROFI_DETOUR_STUB) && defined(__x86_64__)
/* The detour is in r11. A call with a variable number of arguments has a count in rax. */
__asm__(BEGIN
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
	END);
#elif defined(PROFI_DETOUR_STUB)
/* The detour is in x16. */
__asm__(BEGIN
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
	END);
#endif
/* clang-format on */

uintptr_t profi_call_make(const struct profi_call *call, uintptr_t function, unsigned arguments)
{
	typedef uintptr_t word;
	word words[8] = {0};

	for (unsigned i = 0; i < arguments; i++)
		words[i] = i < PROFI_ARGUMENT_REGISTERS ? call->registers[i]
							: call->stack[i - PROFI_ARGUMENT_REGISTERS];
	return ((word(*)(word, word, word, word, word, word, word, word))function)(
		words[0], words[1], words[2], words[3], words[4], words[5], words[6], words[7]);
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
