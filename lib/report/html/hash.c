/* SPDX-License-Identifier: MIT */
/* SHA-256, by FIPS 180-4. POSIX has no tool that could take the page's hashes at build time. */
#include "report/html/hash.h"

enum {
	BLOCK_BYTES = 64,
	LENGTH_BYTES = 8,
	ROUNDS = 64,
	WORDS = 8,
};

static const uint32_t round_constants[ROUNDS] = {
	0x428a2f98, 0x71374491, 0xb5c0fbcf, 0xe9b5dba5, 0x3956c25b, 0x59f111f1, 0x923f82a4,
	0xab1c5ed5, 0xd807aa98, 0x12835b01, 0x243185be, 0x550c7dc3, 0x72be5d74, 0x80deb1fe,
	0x9bdc06a7, 0xc19bf174, 0xe49b69c1, 0xefbe4786, 0x0fc19dc6, 0x240ca1cc, 0x2de92c6f,
	0x4a7484aa, 0x5cb0a9dc, 0x76f988da, 0x983e5152, 0xa831c66d, 0xb00327c8, 0xbf597fc7,
	0xc6e00bf3, 0xd5a79147, 0x06ca6351, 0x14292967, 0x27b70a85, 0x2e1b2138, 0x4d2c6dfc,
	0x53380d13, 0x650a7354, 0x766a0abb, 0x81c2c92e, 0x92722c85, 0xa2bfe8a1, 0xa81a664b,
	0xc24b8b70, 0xc76c51a3, 0xd192e819, 0xd6990624, 0xf40e3585, 0x106aa070, 0x19a4c116,
	0x1e376c08, 0x2748774c, 0x34b0bcb5, 0x391c0cb3, 0x4ed8aa4a, 0x5b9cca4f, 0x682e6ff3,
	0x748f82ee, 0x78a5636f, 0x84c87814, 0x8cc70208, 0x90befffa, 0xa4506ceb, 0xbef9a3f7,
	0xc67178f2,
};

static uint32_t rotate(uint32_t x, unsigned bits)
{
	return x >> bits | x << (32 - bits);
}

static void expand(uint32_t schedule[ROUNDS], const unsigned char *block)
{
	for (size_t i = 0; i < BLOCK_BYTES / 4; i++, block += 4)
		schedule[i] = (uint32_t)block[0] << 24 | (uint32_t)block[1] << 16 |
			      (uint32_t)block[2] << 8 | block[3];
	for (size_t i = BLOCK_BYTES / 4; i < ROUNDS; i++) {
		uint32_t far = schedule[i - 15], near = schedule[i - 2];

		schedule[i] = schedule[i - 16] + (rotate(far, 7) ^ rotate(far, 18) ^ far >> 3) +
			      schedule[i - 7] + (rotate(near, 17) ^ rotate(near, 19) ^ near >> 10);
	}
}

static void add_block(uint32_t hash[WORDS], const unsigned char *block)
{
	uint32_t schedule[ROUNDS], v[WORDS];

	expand(schedule, block);
	memcpy(v, hash, sizeof v);
	for (size_t i = 0; i < ROUNDS; i++) {
		uint32_t a = v[0], e = v[4];
		uint32_t choice = (e & v[5]) ^ (~e & v[6]);
		uint32_t majority = (a & v[1]) ^ (a & v[2]) ^ (v[1] & v[2]);
		uint32_t sum = v[7] + (rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25)) + choice +
			       round_constants[i] + schedule[i];

		memmove(v + 1, v, sizeof v - sizeof *v);
		v[4] += sum;
		v[0] = sum + (rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22)) + majority;
	}
	for (size_t i = 0; i < WORDS; i++)
		hash[i] += v[i];
}

static void add_text(uint32_t hash[WORDS], const char *text)
{
	unsigned char tail[2 * BLOCK_BYTES] = {0};
	size_t length = strlen(text), rest = length % BLOCK_BYTES;
	size_t tail_bytes = rest < BLOCK_BYTES - LENGTH_BYTES ? BLOCK_BYTES : sizeof tail;

	for (size_t at = 0; at < length - rest; at += BLOCK_BYTES)
		add_block(hash, (const unsigned char *)text + at);
	memcpy(tail, text + length - rest, rest);
	tail[rest] = 0x80;
	for (size_t i = 0; i < LENGTH_BYTES; i++)
		tail[tail_bytes - 1 - i] = (unsigned char)((uint64_t)length * 8 >> (8 * i));
	for (size_t at = 0; at < tail_bytes; at += BLOCK_BYTES)
		add_block(hash, tail + at);
}

void profi_put_hash_source(struct profi_sink *sink, const char *text)
{
	static const char base64[] =
		"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
	/* The last digit takes two bits from a word of zeros. */
	uint32_t hash[WORDS + 1] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
				    0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};

	add_text(hash, text);
	profi_put(sink, "'sha256-");
	for (unsigned bit = 0; bit < 32 * WORDS; bit += 6) {
		uint64_t pair = (uint64_t)hash[bit / 32] << 32 | hash[bit / 32 + 1];

		profi_put_char(sink, base64[pair >> (58 - bit % 32) & 63]);
	}
	profi_put(sink, "='");
}
