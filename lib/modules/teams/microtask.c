/* SPDX-License-Identifier: MIT */
/* C cannot make a call with a number of arguments that it computes, but surplus ones do no harm. */
#include "modules/teams/module.h"

#define TYPES_4 uintptr_t, uintptr_t, uintptr_t, uintptr_t
#define TYPES_8 TYPES_4, TYPES_4
#define TYPES_32 TYPES_8, TYPES_8, TYPES_8, TYPES_8
#define TYPES_128 TYPES_32, TYPES_32, TYPES_32, TYPES_32
#define WORDS_4(at) words[at], words[(at) + 1], words[(at) + 2], words[(at) + 3]
#define WORDS_8(at) WORDS_4(at), WORDS_4((at) + 4)
#define WORDS_32(at) WORDS_8(at), WORDS_8((at) + 8), WORDS_8((at) + 16), WORDS_8((at) + 24)
#define WORDS_128(at) WORDS_32(at), WORDS_32((at) + 32), WORDS_32((at) + 64), WORDS_32((at) + 96)

unsigned profi_microtask_words(unsigned count)
{
	if (count <= 8)
		return 8;
	return count <= 32 ? 32 : PROFI_MAX_MICROTASK_WORDS;
}

void profi_microtask_call(uintptr_t body, const uintptr_t *words, unsigned count)
{
	switch (profi_microtask_words(count)) {
	case 8:
		((void (*)(TYPES_8))body)(WORDS_8(0));
		break;
	case 32:
		((void (*)(TYPES_32))body)(WORDS_32(0));
		break;
	default:
		((void (*)(TYPES_128))body)(WORDS_128(0));
	}
}
