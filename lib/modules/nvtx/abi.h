/* SPDX-License-Identifier: MIT */
/* What NVTX and a tool agree on, from version 2 of its interface on. */
#ifndef PROFI_NVTX_ABI_H
#define PROFI_NVTX_ABI_H

#include <stddef.h>
#include <stdint.h>

enum {
	PROFI_NVTX_CALLBACKS = 1, /* which export table */

	PROFI_NVTX_CORE = 1, /* which table of slots */
	PROFI_NVTX_DOMAINS = 5,

	PROFI_NVTX_NARROW = 1, /* the types of a message */
	PROFI_NVTX_WIDE = 2,
	PROFI_NVTX_REGISTERED = 3,
};

struct profi_nvtx_attributes {
	uint16_t version, size;
	uint32_t category_color_and_payload_type[5];
	uint64_t payload;
	int32_t message_type;
	const void *message;
};

typedef void (*profi_nvtx_handler)(void);

struct profi_nvtx_callbacks {
	size_t size;
	int (*get_slots)(unsigned table, profi_nvtx_handler ***slots, unsigned *count);
};

/* Each program or library that embeds NVTX calls it once. 0 declines. */
__attribute__((visibility("default"))) int
InitializeInjectionNvtx2(const void *(*get_export_table)(uint32_t which));

#endif
