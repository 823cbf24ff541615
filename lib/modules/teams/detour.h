/* SPDX-License-Identifier: MIT */
/*
 * A detour lets C code see and change the arguments of a call, and then jumps to where that code
 * says. It leaves no frame behind, so a runtime gives its tool the program's own return address.
 * The arguments must be integers or pointers.
 */
#ifndef PROFI_DETOUR_H
#define PROFI_DETOUR_H

#include <prof.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* PROFI_DETOUR_STUB is the 16 bytes of assembly that lead to the detour at an address. */
#if defined(__x86_64__) && defined(__LP64__)
#define PROFI_ARGUMENT_REGISTERS 6
#define PROFI_DETOUR_STUB(address) "endbr64\nlea " address "(%rip), %r11\njmp profi_detour_enter\n"
#elif defined(__aarch64__) && defined(__LP64__)
#define PROFI_ARGUMENT_REGISTERS 8
#define PROFI_DETOUR_STUB(address) \
	"hint 34\nadrp x16, " address "\nadd x16, x16, :lo12:" address "\nb profi_detour_enter\n"
#else
#define PROFI_ARGUMENT_REGISTERS 8
#endif

/* The assembly knows the layout. */
struct profi_call {
	uintptr_t registers[8];
	uintptr_t return_address;
	const uintptr_t *stack; /* the arguments that the registers do not hold */
};

struct profi_detour;

/* Gives the function to go on to. */
typedef uintptr_t (*profi_detour_hook)(const struct profi_detour *detour, struct profi_call *call);

/* The assembly knows its size, and that the hook comes first. */
struct profi_detour {
	profi_detour_hook hook;
	uintptr_t function; /* that it stands for */
	uint16_t entry;     /* a position in entries.def */
	bool is_libgomp;
	uint32_t state; /* the pool's own */
};

/* Calls a function with so many arguments: an even number, and 8 or more. A surplus does no harm.
 */
uintptr_t profi_call_with(uintptr_t function, const uintptr_t *words, size_t count);

/* Whether an address is the one that this call returns to, as does a tail call in the function. */
bool profi_is_body_caller(uintptr_t code);

/* For a hook that calls the function by itself, which takes up to 8 arguments. */
uintptr_t profi_call_make(const struct profi_call *call, uintptr_t function, unsigned arguments);

/* What such a hook then gives, so that the caller gets this result. */
uintptr_t profi_call_return(struct profi_call *call, uintptr_t result);

/* pool.c. The address to call for a detour like this one, or 0 if all are taken. It has no lock. */
uintptr_t profi_detour_get(struct profi_detour wanted);
bool profi_is_detour(uintptr_t address);

#endif
