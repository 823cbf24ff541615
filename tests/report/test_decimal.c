/* SPDX-License-Identifier: MIT */
/* The writers' numbers, against the C library's. */
#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "base/decimal.h"
#include "base/hash.h"
#include "support/test.h"

enum {
	RANDOM_NUMBERS = 200000
};

static void check_real(double x)
{
	char text[PROFI_DECIMAL_BYTES], expected[64];

	*profi_decimal_real(text, x) = '\0';
	(void)snprintf(expected, sizeof expected, "%.17g", x);
	assert_string_equal(text, expected);
}

TEST(reals_are_as_printf_writes_them)
{
	for (int exponent = -20; exponent <= 20; exponent++) {
		double power = strtod(format("1e%d", exponent), NULL);

		check_real(power);
		check_real(nextafter(power, 0));
		check_real(nextafter(power, DBL_MAX));
	}
	check_real(-DBL_MAX);
	check_real(-DBL_MIN);
	for (uint64_t i = 1; i <= RANDOM_NUMBERS; i++) {
		uint64_t bits = profi_hash_mix(profi_hash_mix(0, i), 0);

		check_real(ldexp((double)bits, -60 - (int)(i % 44)));
		/* Those of few bits may lie halfway between two texts. */
		check_real(ldexp((double)(bits % 4096), -10 - (int)(i % 30)));
	}
}

static void check_whole(uint64_t number)
{
	char text[PROFI_DECIMAL_BYTES], expected[64];
	int length;

	*profi_decimal_count(text, number) = '\0';
	(void)snprintf(expected, sizeof expected, "%" PRIu64, number);
	assert_string_equal(text, expected);
	*profi_decimal_seconds(text, number) = '\0';
	length = snprintf(expected, sizeof expected, "%" PRIu64 ".%09" PRIu64, number / 1000000000,
			  number % 1000000000);
	while (expected[length - 1] == '0')
		length--;
	expected[length - (expected[length - 1] == '.')] = '\0';
	assert_string_equal(text, expected);
}

TEST(counts_and_seconds_have_every_digit_and_no_more)
{
	for (uint64_t power = 1, digits = 1; digits <= 20; digits++, power *= 10) {
		check_whole(power - 1);
		check_whole(power);
	}
	check_whole(UINT64_MAX);
	for (uint64_t i = 1; i <= RANDOM_NUMBERS; i++)
		check_whole(profi_hash_mix(0, i) >> i % 64);
}
