/* SPDX-License-Identifier: MIT */
/* JSON into a profile. The syntax is jansson's business, so most mutations keep it whole. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "fuzz/fuzz.h"
#include "read/json/read.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct profi_profile profile = {0};
	struct profi_phrase why = {""};

	if (profi_read_json(&profile, (const char *)data, size, &why)) {
		fuzz_require_round_trip(&profile);
		fuzz_exercise(&profile);
	} else {
		REQUIRE(*why.text && !profile.strings.table.count && !profile.runs.count);
	}
	return 0;
}

struct span {
	size_t start, end;
};

/* A member of an object, or an element of an array, which is all value. */
struct item {
	size_t start;
	struct span value;
};

static bool is_among(uint8_t c, const char *set)
{
	return c && strchr(set, c);
}

/* The first item that begins after a place. A comma in a string misleads it, which does no harm. */
UNWATCHED static struct item item_after(const uint8_t *data, size_t size, size_t at)
{
	bool is_quoted = false;
	struct item item;
	int depth = 0;

	while (at < size && !is_among(data[at++], ",[{"))
		continue;
	item = (struct item){at, {at, size}};
	for (; at < size; at++) {
		is_quoted ^= data[at] == '"';
		if (is_quoted) {
			at += data[at] == '\\';
			continue;
		}
		if (!depth && is_among(data[at], ",]}")) {
			item.value.end = at;
			break;
		}
		if (!depth && data[at] == ':')
			item.value.start = at + 1;
		depth += is_among(data[at], "[{") - is_among(data[at], "]}");
	}
	return item;
}

static void make_value(char *text, size_t size, unsigned *seed)
{
	static const char *const odd[] = {"null",
					  "[]",
					  "{}",
					  "\"\"",
					  "true",
					  "-0.0",
					  "-1e308",
					  "1.7e308",
					  "5e-324",
					  "0.9999999999",
					  "18446744073709551616",
					  "18446744073.709551615",
					  "\"\\u00001.5\"",
					  "\"\\u0000-0\"",
					  "\"\\u001b[2J\\u202e</script>\""};
	uint64_t number = fuzz_number(seed, fuzz_below(seed, 100000));

	switch (fuzz_below(seed, 5)) {
	case 0:
		snprintf(text, size, "%s", odd[fuzz_below(seed, LENGTH_OF(odd))]);
		break;
	case 1:
		snprintf(text, size, "%.17g", (union profi_value){number}.real);
		break;
	case 2:
		snprintf(text, size, "%" PRIu64 ".%09" PRIu64, number / 1000000000,
			 number % 1000000000);
		break;
	default:
		snprintf(text, size, "%" PRIu64, number);
	}
}

/* Lets libFuzzer change the inside of a value, such as a name. */
static size_t mutate_inside(uint8_t *data, size_t size, size_t most, struct span value)
{
	size_t length = value.end - value.start;
	uint8_t inside[256];

	if (length < 4 || length > sizeof inside)
		return size;
	memcpy(inside, data + value.start + 2, length - 3);
	length = LLVMFuzzerMutate(inside, length - 3, sizeof inside);
	return fuzz_splice(data, size, most, value.start + 2, value.end - 1, inside, length);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
	struct item item = item_after(data, size, fuzz_below(&seed, size + 1));
	struct item other = item_after(data, size, fuzz_below(&seed, size + 1));
	struct span value = item.value;
	char text[80];

	if (value.end == size || other.value.end == size)
		return LLVMFuzzerMutate(data, size, most);
	switch (fuzz_below(&seed, 10)) {
	case 0:
		return LLVMFuzzerMutate(data, size, most);
	case 1:
		return mutate_inside(data, size, most, value);
	case 2:
		return fuzz_splice(data, size, most, item.start - (data[item.start - 1] == ','),
				   value.end, "", 0);
	case 3:
		return fuzz_splice(data, size, most, value.start, value.end,
				   data + other.value.start, other.value.end - other.value.start);
	case 4:
		other = fuzz_below(&seed, 2) ? item : other;
		return fuzz_splice(data, size, most, item.start, item.start, data + other.start,
				   other.value.end + 1 - other.start);
	case 5:
		snprintf(text, sizeof text, "\"%s\": 1,",
			 profi_metrics[fuzz_below(&seed, PROFI_METRIC_COUNT)].key);
		return fuzz_splice(data, size, most, item.start, item.start, text, strlen(text));
	default:
		make_value(text, sizeof text, &seed);
		return fuzz_splice(data, size, most, value.start, value.end, text, strlen(text));
	}
}
