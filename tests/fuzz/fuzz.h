/* SPDX-License-Identifier: MIT */
/* What the fuzzers share. */
#ifndef FUZZ_H
#define FUZZ_H

#include "profile/profile.h"

#define LENGTH_OF(array) (sizeof(array) / sizeof *(array))

/* For loops over every byte, whose counts should not guide the search. The linters include gcc. */
#ifdef __clang__
#define UNWATCHED __attribute__((no_sanitize("coverage")))
#else
#define UNWATCHED
#endif

/* libFuzzer's side, and ours. */
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition))
__attribute__((noreturn)) void fuzz_fail(const char *why);

/* Whether it is UTF-8 with no control character but those listed. */
bool fuzz_is_printable(const char *text, const char *allowed);

/* From 0 up to, but not with, the limit. */
size_t fuzz_below(unsigned *seed, size_t limit);

/* A value that is likely to matter where the old one stood, as a count or as the bits of a real. */
uint64_t fuzz_number(unsigned *seed, uint64_t old);

/* Puts length bytes in place of those from start to end, if they fit. Gives the new size. */
size_t fuzz_splice(uint8_t *data, size_t size, size_t most, size_t start, size_t end,
		   const void *bytes, size_t length);

/* exercise.c. Does to a profile what prof would, and checks the results. Frees it. */
void fuzz_exercise(struct profi_profile *profile);

/* Its JSON must read back to a profile that has the same JSON. */
void fuzz_require_round_trip(const struct profi_profile *profile);

#endif
