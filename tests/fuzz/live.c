/* SPDX-License-Identifier: MIT */
/*
 * Live files. They are nearly all zeros, so in an input one marked word may stand for a run of
 * them. A real file is an input as it is, and the mutator squeezes it before it changes anything.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "fuzz/fuzz.h"
#include "read/live/reader.h"
#include "services/live/layout.h"

#define RUN_MARK UINT64_C(0x5a45524f53000000)
#define RUN_LENGTH UINT64_C(0xffff)

enum {
	WORD = sizeof(uint64_t),
	ZEROS_KEPT = 16, /* at the start of each run, where they may be fields of a record */
	LARGEST_FILE = 2 << 20,
};

static uint64_t word_at(const uint8_t *data, size_t i)
{
	uint64_t word;

	memcpy(&word, data + i * WORD, WORD);
	return word;
}

static void set_word(uint8_t *data, size_t i, uint64_t word)
{
	memcpy(data + i * WORD, &word, WORD);
}

/* Gives the size of the file, and fills it in unless it is NULL. */
UNWATCHED static size_t expand(const uint8_t *data, size_t size, uint8_t *file)
{
	size_t length = 0;

	for (size_t i = 0; i < size / WORD; i++) {
		uint64_t word = word_at(data, i);
		bool is_run = (word & ~RUN_LENGTH) == RUN_MARK;

		if (file && !is_run)
			set_word(file, length, word);
		length += is_run ? word & RUN_LENGTH : 1;
	}
	if (file)
		memcpy(file + length * WORD, data + size / WORD * WORD, size % WORD);
	return length * WORD + size % WORD;
}

static void check_threads(const struct profi_live_process *process)
{
	const struct profi_strings *strings = &process->profile.strings;

	for (uint32_t i = 0; i < process->thread_count; i++) {
		const struct profi_live_thread *thread = &process->threads[i];

		REQUIRE(profi_strings_find(strings, thread->stage) != PROFI_NONE);
		for (uint32_t depth = 0; depth < thread->depth; depth++)
			REQUIRE(profi_strings_find(strings, thread->frames[depth].name) !=
				PROFI_NONE);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	size_t length = expand(data, size, NULL);
	uint8_t *file = length && length <= LARGEST_FILE ? calloc(length, 1) : NULL;
	struct profi_live_process process;
	const char *why;
	int error;

	if (!file)
		return 0;
	expand(data, size, file);
	error = profi_live_read_bytes(file, length, &process, &why);
	free(file);
	if (error) {
		REQUIRE(error == -EBADMSG && why && *why);
		return 0;
	}
	check_threads(&process);
	fuzz_exercise(&process.profile);
	profi_live_process_free(&process);
	return 0;
}

UNWATCHED static size_t squeeze(uint8_t *data, size_t count)
{
	size_t kept = 0, zeros = 0;

	for (size_t i = 0; i < count; i++) {
		uint64_t word = word_at(data, i);

		zeros = word || zeros == RUN_LENGTH ? 0 : zeros + 1;
		if (zeros > ZEROS_KEPT + 1)
			kept--;
		set_word(data, kept++, zeros > ZEROS_KEPT ? RUN_MARK + zeros - ZEROS_KEPT : word);
	}
	return kept;
}

/* Most of the header is the names of fields, which only have to match. */
static size_t pick_word(unsigned *seed, size_t count)
{
	const size_t prefix = sizeof(struct profi_live_prefix) / WORD;
	const size_t field = sizeof(struct profi_live_field) / WORD;
	const size_t header = prefix + PROFI_LIVE_FIELD_COUNT * field;
	size_t choice = fuzz_below(seed, 32);

	if (count <= header || choice == 0)
		return fuzz_below(seed, count);
	if (choice == 1)
		return fuzz_below(seed, prefix);
	if (choice < 5)
		return prefix + fuzz_below(seed, PROFI_LIVE_FIELD_COUNT) * field + field - 1;
	return header + fuzz_below(seed, count - header);
}

static bool is_address(uint64_t word)
{
	return word >> 40 && !(word >> 48) && word % WORD == 0;
}

static size_t pick_address(unsigned *seed, const uint8_t *data, size_t count)
{
	size_t i = pick_word(seed, count);

	for (int tries = 0; tries < 100 && !is_address(word_at(data, i)); tries++)
		i = pick_word(seed, count);
	return i;
}

/* In place, since to move anything would break every address after it. */
static void mutate_bytes(uint8_t *data, size_t size)
{
	uint8_t bytes[2 * WORD];

	size = profi_min(size, sizeof bytes);
	memcpy(bytes, data, size);
	LLVMFuzzerMutate(bytes, size, size);
	memcpy(data, bytes, size);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned seed)
{
	size_t count = squeeze(data, size / WORD), choice = fuzz_below(&seed, 100), i;
	uint64_t word;

	if (!count || choice == 0)
		return LLVMFuzzerMutate(data, count * WORD, most);
	i = choice < 20 ? pick_address(&seed, data, count) : pick_word(&seed, count);
	word = word_at(data, i);
	if (choice < 15 || choice >= 95)
		set_word(data, i, word_at(data, pick_address(&seed, data, count)));
	else if (choice < 20)
		set_word(data, i, word + (fuzz_below(&seed, 33) - 16) * WORD);
	else if (choice < 60)
		set_word(data, i, fuzz_number(&seed, word));
	else if (choice < 70)
		set_word(data, i, fuzz_number(&seed, word >> 32) << 32 | (uint32_t)word);
	else
		mutate_bytes(data + i * WORD, (count - i) * WORD);
	return count * WORD;
}
