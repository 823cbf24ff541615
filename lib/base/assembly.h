/* SPDX-License-Identifier: MIT */
/* The frame around a hidden function that is written in assembly. */
#ifndef PROFI_ASSEMBLY_H
#define PROFI_ASSEMBLY_H

#define PROFI_ASM_LABEL(name) ".globl " name "\n.hidden " name "\n" name ":\n"
#define PROFI_ASM_BEGIN(name)                         \
	".pushsection .text\n.balign 16\n.type " name \
	", %function\n" PROFI_ASM_LABEL(name) ".cfi_startproc\n"
#define PROFI_ASM_END(name) ".cfi_endproc\n.size " name ", . - " name "\n.popsection"

#endif
