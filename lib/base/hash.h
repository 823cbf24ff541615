/* SPDX-License-Identifier: MIT */
/* Hashes for tables in memory. Their values are never stored or sent. */
#ifndef PROFI_HASH_H
#define PROFI_HASH_H

#include <stdint.h>
#include <string.h>

static inline uint64_t profi_hash_mix(uint64_t hash, uint64_t word)
{
	hash = (hash ^ word) * 0x9e3779b97f4a7c15U;
	return hash ^ hash >> 32;
}

/* The product does not depend on the hash so far, so those of a name's words overlap. */
static inline uint64_t profi_hash_word(uint64_t hash, uint64_t word)
{
	hash += word * 0xd6e8feb86659fd93U;
	return hash << 23 | hash >> 41;
}

static inline uint64_t profi_hash_bytes(const char *bytes, size_t length)
{
	uint64_t hash = length;
	uint64_t word = 0;

	if (length < sizeof word) {
		for (size_t i = 0; i < length; i++)
			word = word << 8 | (unsigned char)bytes[i];
	} else {
		for (size_t i = 0; i + sizeof word < length; i += sizeof word) {
			memcpy(&word, bytes + i, sizeof word);
			hash = profi_hash_word(hash, word);
		}
		memcpy(&word, bytes + length - sizeof word, sizeof word);
	}
	return profi_hash_mix(profi_hash_word(hash, word), 0);
}

#endif
