/* SPDX-License-Identifier: MIT */
/* Hashes for tables in memory. Their values may differ between releases. */
#ifndef PROFI_HASH_H
#define PROFI_HASH_H

#include <stdbool.h>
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

static inline uint64_t profi_word_at(const char *bytes)
{
	uint64_t word;

	memcpy(&word, bytes, sizeof word);
	return word;
}

/* Up to the last eight bytes. With the length, it holds all of a shorter text. */
__attribute__((always_inline)) static inline uint64_t profi_last_word(const char *bytes,
								      size_t length)
{
	const unsigned char *each = (const unsigned char *)bytes;
	uint32_t first, last;

	if (length >= sizeof(uint64_t))
		return profi_word_at(bytes + length - sizeof(uint64_t));
	if (length < sizeof first)
		return length ? (uint64_t)(each[0] << 16 | each[length / 2] << 8 | each[length - 1])
			      : 0;
	memcpy(&first, bytes, sizeof first);
	memcpy(&last, bytes + length - sizeof last, sizeof last);
	return (uint64_t)first << 32 | last;
}

__attribute__((always_inline)) static inline uint64_t profi_hash_bytes(const char *bytes,
								       size_t length)
{
	uint64_t hash = length;

	for (size_t i = 0; i + sizeof hash < length; i += sizeof hash)
		hash = profi_hash_word(hash, profi_word_at(bytes + i));
	return profi_hash_mix(profi_hash_word(hash, profi_last_word(bytes, length)), 0);
}

/* For names, which are mostly too short to be worth a call of memcmp(). */
__attribute__((always_inline)) static inline bool profi_same_bytes(const char *a, const char *b,
								   size_t length)
{
	if (profi_last_word(a, length) != profi_last_word(b, length))
		return false;
	for (size_t i = 0; i + sizeof(uint64_t) < length; i += sizeof(uint64_t))
		if (profi_word_at(a + i) != profi_word_at(b + i))
			return false;
	return true;
}

#endif
