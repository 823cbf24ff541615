/* SPDX-License-Identifier: MIT */
#include "base/decimal.h"

#include <prof.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

enum {
	E8 = 100000000,
	NS_PER_S = 1000000000,
	FRACTION_BITS = 52,
	EXPONENT_BIAS = 1023,
	MOST_PLAIN_PLACES = 4, /* beyond them, %g writes the exponent */
};

#define TENS(tens) \
	tens "0" tens "1" tens "2" tens "3" tens "4" tens "5" tens "6" tens "7" tens "8" tens "9"

/* These write leading zeros. They go by halves, so that few divisions wait for another. */
static inline char *two_digits(char *out, uint32_t value)
{
	static const char pairs[] = TENS("0") TENS("1") TENS("2") TENS("3") TENS("4") TENS("5")
		TENS("6") TENS("7") TENS("8") TENS("9");

	return (char *)memcpy(out, &pairs[(size_t)2 * value], 2) + 2;
}

static inline char *four_digits(char *out, uint32_t value)
{
	return two_digits(two_digits(out, value / 100), value % 100);
}

static inline char *eight_digits(char *out, uint32_t value)
{
	return four_digits(four_digits(out, value / 10000), value % 10000);
}

static inline char *nine_digits(char *out, uint32_t value)
{
	*out = (char)('0' + value / E8);
	return eight_digits(out + 1, value % E8);
}

/* Takes back the zeros that end a fraction, and its point if nothing else is left. */
static char *trim_fraction(char *end)
{
	while (end[-1] == '0')
		end--;
	return end - (end[-1] == '.');
}

char *profi_decimal_digits(char *out, uint64_t count)
{
	unsigned length = 1;

	for (uint64_t least = 1; least <= count / 10; least *= 10)
		length++;
	for (unsigned i = length; i--; count /= 10)
		out[i] = (char)('0' + count % 10);
	return out + length;
}

char *profi_decimal_seconds(char *out, uint64_t ns)
{
	out = profi_decimal_count(out, ns / NS_PER_S);
	if (ns % NS_PER_S == 0)
		return out;
	*out = '.';
	return trim_fraction(nine_digits(out + 1, (uint32_t)(ns % NS_PER_S)));
}

#ifdef __SIZEOF_INT128__
/* The 17 digits of an x from 1e-10 to 1, and how many places past the point the first one is. */
static uint64_t leading_digits(double x, unsigned *places)
{
	const uint64_t one = UINT64_C(1) << FRACTION_BITS, least = UINT64_C(10000000000000000);
	uint64_t bits = prof_impl_bits(x), digits;
	/* The value is scaled / 2^shift. To multiply it by 10 is to take 5 here and 2 there. */
	unsigned __int128 scaled = (unsigned __int128)(bits % one + one) * (least >> 16), half;
	unsigned shift = EXPONENT_BIAS + FRACTION_BITS - (unsigned)(bits / one) - 16;

	for (*places = 0; scaled >> shift < least; ++*places, shift--)
		scaled *= 5;
	/* To the nearest, and a tie to the even. No double in the range is so near a power of ten
	 * that this carries. */
	half = (unsigned __int128)1 << (shift - 1);
	digits = (uint64_t)(scaled >> shift);
	return (uint64_t)((scaled + half - 1 + digits % 2) >> shift);
}

static char *small_real(char *out, double x)
{
	unsigned places;
	uint64_t digits = leading_digits(x, &places);
	bool is_plain = places <= MOST_PLAIN_PLACES;
	char *first = out + 1 + (is_plain ? places : 0), *end;

	memcpy(out, "0.000", sizeof "0.000");
	end = eight_digits(nine_digits(first, (uint32_t)(digits / E8)), (uint32_t)(digits % E8));
	if (is_plain)
		return trim_fraction(end);
	out[0] = *first;
	out[1] = '.';
	end = trim_fraction(end);
	*end++ = 'e';
	*end++ = '-';
	return two_digits(end, places);
}
#endif

/* Flops are nearly always whole and deviations under a second, and printf takes ten times as long.
 */
char *profi_decimal_real(char *out, double x)
{
	if (x >= 0 && x < 0x1p53 && (double)(int64_t)x == x)
		return profi_decimal_count(out, (uint64_t)(int64_t)x);
#ifdef __SIZEOF_INT128__
	if (x >= 1e-10 && x < 1)
		return small_real(out, x);
#endif
	return out + snprintf(out, PROFI_DECIMAL_BYTES, "%.17g", x);
}
