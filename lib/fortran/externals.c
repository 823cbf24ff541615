/* SPDX-License-Identifier: MIT */
/*
 * The recording calls for Fortran that has no "use prof". A name gets an underscore, arguments come
 * by address, and the length of each string follows them all.
 */
#include <prof.h>

#include <stdbool.h>
#include <string.h>

#include "fortran/names.h"

/*
 * Nothing tells an amount's type. An integer, or 4 bytes with whatever follows them, most often
 * reads as a REAL*8 that is far too small or large. Tests the bits, as NaN may trap.
 */
static bool is_plausible(uint64_t bits)
{
	return bits << 1 == 0 || (bits >= prof_impl_bits(0x1p-32) && bits < prof_impl_bits(0x1p80));
}

/* A COMMON block need not align its members. */
static uint64_t bits_at(const void *amount)
{
	uint64_t bits;

	memcpy(&bits, amount, sizeof bits);
	return bits;
}

/* 64 bits, so that the result is right for a default integer of either width. */
int64_t prof_event_(const char *name, size_t length)
{
	PROFI_C_STRING(copy);

	return prof_event(profi_without_blanks(&copy, name, length));
}

void prof_start_(const char *name, size_t length)
{
	prof_impl_fortran_start(name, length);
}

void prof_stop_(const char *name, size_t length)
{
	prof_impl_fortran_stop(name, length);
}

void prof_event_start_(const prof_event_t *event)
{
	prof_impl_event_start(*event, NULL, 0);
}

void prof_event_stop_(const prof_event_t *event)
{
	prof_impl_event_stop(*event, NULL, 0);
}

void prof_attr_begin_(const char *key, const char *value, size_t key_length, size_t value_length)
{
	PROFI_C_STRING(key_copy);
	PROFI_C_STRING(value_copy);

	prof_impl_attr_begin(profi_without_blanks(&key_copy, key, key_length),
			     profi_without_blanks(&value_copy, value, value_length), NULL, 0);
}

void prof_attr_end_(const char *key, size_t length)
{
	PROFI_C_STRING(copy);

	prof_impl_attr_end(profi_without_blanks(&copy, key, length), NULL, 0);
}

void prof_stage_push_(const char *name, size_t length)
{
	PROFI_C_STRING(copy);

	prof_impl_stage_push(profi_without_blanks(&copy, name, length), NULL, 0);
}

void prof_stage_pop_(void)
{
	prof_impl_stage_pop(NULL, 0);
}

void prof_flops_(const void *amount)
{
	uint64_t bits = bits_at(amount);

	if (is_plausible(bits))
		prof_impl_flops(prof_impl_real(bits), NULL, 0);
	else
		prof_impl_flops(-1, NULL, PROF_IMPL_NOT_REAL8);
}

void prof_bytes_(const void *amount)
{
	uint64_t bits = bits_at(amount);

	if (is_plausible(bits))
		prof_impl_bytes(prof_impl_whole_bytes(prof_impl_real(bits)), NULL, 0);
	else
		prof_impl_bytes(-1, NULL, PROF_IMPL_NOT_REAL8);
}
