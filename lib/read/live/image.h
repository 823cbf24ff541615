/* SPDX-License-Identifier: MIT */
/*
 * The bytes of a live file, which its process may be changing. Every access is checked here, and
 * one that is out of bounds marks the image as damaged.
 */
#ifndef PROFI_LIVE_IMAGE_H
#define PROFI_LIVE_IMAGE_H

#include "services/live/layout.h"

/* No record's fields reach further. */
#define PROFI_LIVE_MAX_SPAN 4096

struct profi_image {
	const char *bytes;
	size_t size; /* that may be read */
	const char *root;
	uint64_t page_size;
	struct {
		uint32_t offset;
		uint32_t size; /* 0 if the file lacks it */
	} fields[PROFI_LIVE_FIELD_COUNT];
	uint32_t spans[PROFI_LIVE_RECORD_COUNT];

	struct profi_extent *extents; /* by address */
	size_t extent_count;
	uint64_t scanned; /* the offset up to which the chunks are known */

	bool may_change; /* its process is running */
	bool is_damaged;
};

/* Gives NULL, or else a phrase that says what is wrong. */
const char *profi_image_open(struct profi_image *image, const void *bytes, size_t size);
void profi_image_close(struct profi_image *image);

/* Where so many bytes at one of the writer's addresses are. NULL for address 0, or for damage. */
const char *profi_image_bytes(struct profi_image *image, uint64_t address, uint64_t size);
const char *profi_image_record(struct profi_image *image, enum profi_live_record record,
			       uint64_t address);

/* The text at an address, of which up to *length bytes can be read; then its real length. */
const char *profi_image_text(struct profi_image *image, uint64_t address, size_t *length);

/* An aligned number of 1, 2, 4 or 8 bytes; 0 for any other size. */
uint64_t profi_image_number(const char *at, uint32_t size);

#define PROFI_IMAGE_GET(image, record, id) \
	profi_image_number((record) + (image)->fields[id].offset, (image)->fields[id].size)

/* Copies each of a record's plain numbers into this version's struct for it. */
void profi_image_decode(const struct profi_image *image, enum profi_live_record record,
			const char *from, void *to);

/* Copies a record as fast as may be, to be decoded later. */
void profi_image_grab(const struct profi_image *image, enum profi_live_record record,
		      const char *from, uint64_t to[PROFI_LIVE_MAX_SPAN / sizeof(uint64_t)]);

#endif
