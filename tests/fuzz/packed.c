/* SPDX-License-Identifier: MIT */
/* Packed profiles, as ranks send them and live files hold them. */
#include <errno.h>

#include "fuzz/fuzz.h"
#include "profile/pack.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct profi_profile profile = {0};
	int error = profi_profile_unpack(&profile, data, size);

	if (error)
		REQUIRE(error == -EBADMSG && !profile.strings.table.count && !profile.runs.count);
	else
		fuzz_exercise(&profile);
	return 0;
}

/* A change to a byte seldom makes a large number, and most often shifts all that follow. */
static size_t change_number(uint8_t *data, size_t size, size_t most, unsigned *seed)
{
	size_t start = fuzz_below(seed, size), end, length = 0;
	uint64_t number = 0;
	uint8_t bytes[10];

	while (start && data[start - 1] >= 0x80)
		start--;
	for (end = start; end < size && end - start < sizeof bytes;) {
		number |= (uint64_t)(data[end] & 0x7f) << 7 * (end - start);
		if (data[end++] < 0x80)
			break;
	}
	number = fuzz_number(seed, number);
	/* The reals of a series are stored back to front. */
	if (!fuzz_below(seed, 8))
		number = __builtin_bswap64(number);
	for (; number >= 0x80; number >>= 7)
		bytes[length++] = (uint8_t)(number | 0x80);
	bytes[length++] = (uint8_t)number;
	return fuzz_splice(data, size, most, start, end, bytes, length);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
	if (!size || !fuzz_below(&seed, 3))
		return LLVMFuzzerMutate(data, size, most);
	return change_number(data, size, most, &seed);
}
