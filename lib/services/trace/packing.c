/* SPDX-License-Identifier: MIT */
#include "services/trace/packing.h"

#include <string.h>

/*
 * From its low end, a short word has two marks, the id, the length and the distance. The second
 * mark says that the next word is the total of flops at the call's end.
 */
enum {
	SHORT_MARK = 1,
	FLOPS_MARK = 2,
	ID_BITS = 14,
	LENGTH_BITS = 23,
	DISTANCE_BITS = 25,
	LENGTH_SHIFT = 2 + ID_BITS,
	DISTANCE_SHIFT = LENGTH_SHIFT + LENGTH_BITS,
	DISTANCE_BIAS = 1 << (DISTANCE_BITS - 1), /* a call began before those inside it */
};

static char *put_word(char *at, uint64_t word)
{
	memcpy(at, &word, sizeof word);
	return at + sizeof word;
}

static uint64_t take_word(const char **at)
{
	uint64_t word;

	memcpy(&word, *at, sizeof word);
	*at += sizeof word;
	return word;
}

size_t profi_records_pack(struct profi_record *records, size_t count)
{
	char *at = (char *)records;
	uint64_t previous = 0;

	for (size_t i = 0; i < count; i++) {
		const struct profi_record record = records[i];
		uint64_t distance = record.start - previous + DISTANCE_BIAS, id = record.id;

		previous = record.start;
		if (record.kind == PROFI_RECORD_CALL &&
		    !(id >> ID_BITS | record.value >> LENGTH_BITS | distance >> DISTANCE_BITS)) {
			bool has_flops = i + 1 < count &&
					 records[i + 1].kind == PROFI_RECORD_FLOPS &&
					 records[i + 1].start == record.start + record.value;

			at = put_word(at, distance << DISTANCE_SHIFT |
						  record.value << LENGTH_SHIFT | id << 2 |
						  (has_flops ? FLOPS_MARK : 0) | SHORT_MARK);
			if (has_flops)
				at = put_word(at, records[++i].value);
		} else {
			at = put_word(at, id << 32 | (uint64_t)record.detail << 16 |
						  (uint64_t)record.kind << 1);
			at = put_word(put_word(at, record.start), record.value);
		}
	}
	return (size_t)(at - (char *)records);
}

static struct profi_record short_record(uint64_t word, uint64_t previous)
{
	return (struct profi_record){previous + (word >> DISTANCE_SHIFT) - DISTANCE_BIAS,
				     word >> LENGTH_SHIFT & ((1U << LENGTH_BITS) - 1),
				     (uint32_t)(word >> 2) & ((1U << ID_BITS) - 1),
				     PROFI_RECORD_CALL, 0};
}

bool profi_records_unpack(struct profi_record *records, size_t count, size_t size)
{
	const char *end = (const char *)(records + count), *at = end - size;
	struct profi_record record = {0};

	for (size_t i = 0; i < count; i++) {
		uint64_t word;

		if (at + sizeof word > end)
			return false;
		word = take_word(&at);
		if (word & SHORT_MARK) {
			record = short_record(word, record.start);
		} else if (at + 2 * sizeof word <= end) {
			record.id = (uint32_t)(word >> 32);
			record.detail = (uint16_t)(word >> 16);
			record.kind = (uint16_t)word >> 1;
			record.start = take_word(&at);
			record.value = take_word(&at);
		} else {
			return false;
		}
		if ((word & (SHORT_MARK | FLOPS_MARK)) == (SHORT_MARK | FLOPS_MARK)) {
			if (i + 1 == count || at + sizeof word > end)
				return false;
			word = take_word(&at);
			records[i++] = record;
			records[i] = (struct profi_record){record.start + record.value, word, 0,
							   PROFI_RECORD_FLOPS, 0};
		} else {
			records[i] = record;
		}
	}
	return at == end;
}
