/* SPDX-License-Identifier: MIT */
#include "read/live/image.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "read/live/version_1.h"

enum {
	WORD = sizeof(uint64_t),
	SMALLEST_PAGE = 1024,
};

struct profi_extent {
	uint64_t address;
	uint64_t size;
	uint64_t offset;
};

static const struct {
	enum profi_live_record record;
	bool is_number;
} kinds[PROFI_LIVE_FIELD_COUNT] = {
#define PROFI_LIVE_FIELD(record, name, member) {PROFI_RECORD_##record, true},
#define PROFI_LIVE_LINK(record, name, member) {PROFI_RECORD_##record, false},
#define PROFI_LIVE_SIZE(record) {PROFI_RECORD_##record, false},
#include "services/live/fields.def"
};

static bool is_number_size(uint32_t size)
{
	return size == 1 || size == 2 || size == 4 || size == WORD;
}

uint64_t profi_image_number(const char *at, uint32_t size)
{
	switch (size) {
	case 1:
		return PROFI_LOAD(*(const uint8_t *)at);
	case 2:
		return PROFI_LOAD(*(const uint16_t *)at);
	case 4:
		return PROFI_LOAD(*(const uint32_t *)at);
	case WORD:
		return PROFI_LOAD(*(const uint64_t *)at);
	default:
		return 0;
	}
}

static bool has_name(uint32_t id, const struct profi_live_field *field)
{
	return strncmp(profi_live_fields[id].name, field->name, sizeof field->name) == 0;
}

static struct profi_live_field renamed(struct profi_live_field field)
{
	const struct profi_live_renaming *each = profi_version_1_renamings;

	for (size_t i = 0; i < sizeof profi_version_1_renamings / sizeof *each; i++)
		if (strncmp(field.name, each[i].then, sizeof field.name) == 0)
			(void)snprintf(field.name, sizeof field.name, "%s", each[i].now);
	return field;
}

/* A file of this version lists each field at its own position. */
static bool learn_field(struct profi_image *image, const struct profi_live_field *listed,
			uint32_t position)
{
	const struct profi_live_field field = renamed(*listed);
	uint64_t end = (uint64_t)field.offset + field.size;
	uint32_t id =
		position < PROFI_LIVE_FIELD_COUNT && has_name(position, &field) ? position : 0;
	uint32_t *span;

	while (id < PROFI_LIVE_FIELD_COUNT && !has_name(id, &field))
		id++;
	if (id == PROFI_LIVE_FIELD_COUNT)
		return true;
	if (end > PROFI_LIVE_MAX_SPAN ||
	    field.offset % (is_number_size(field.size) ? field.size : WORD))
		return false;
	image->fields[id].offset = field.offset;
	image->fields[id].size = field.size;
	span = &image->spans[kinds[id].record];
	*span = (uint32_t)profi_max(*span, (end + WORD - 1) / WORD * WORD);
	return true;
}

static const char *read_header(struct profi_image *image, const struct profi_live_prefix *prefix)
{
	const struct profi_live_field *fields =
		(const struct profi_live_field *)(image->bytes + sizeof *prefix);

	if (prefix->chunks_offset > image->size)
		return "it is cut short";
	if (sizeof *prefix + (uint64_t)prefix->field_count * sizeof *fields > prefix->chunks_offset)
		return "its header is damaged";
	for (uint32_t i = 0; i < prefix->field_count; i++)
		if (!learn_field(image, &fields[i], i))
			return "its list of fields is damaged";
	if ((uint64_t)prefix->root_offset + image->spans[PROFI_RECORD_root] >
		    prefix->chunks_offset ||
	    (prefix->root_offset | prefix->chunks_offset | prefix->page_size) % WORD ||
	    prefix->page_size < SMALLEST_PAGE || !image->fields[PROFI_AT_root_length].size)
		return "its header is damaged";
	image->root = image->bytes + prefix->root_offset;
	image->page_size = prefix->page_size;
	image->scanned = prefix->chunks_offset;
	return NULL;
}

const char *profi_image_open(struct profi_image *image, const void *bytes, size_t size)
{
	struct profi_live_prefix prefix;

	*image = (struct profi_image){.bytes = bytes, .size = size};
	if (!size)
		return "it is empty";
	if (memcmp(bytes, PROFI_LIVE_MAGIC, profi_min(size, sizeof prefix.magic)) != 0)
		return "it is not a live file of prof's";
	if (size < sizeof prefix)
		return "it is cut short";
	memcpy(&prefix, bytes, sizeof prefix);
	if (prefix.byte_order == __builtin_bswap32(PROFI_LIVE_BYTE_ORDER))
		return "it is from a machine with the other byte order";
	if (prefix.byte_order != PROFI_LIVE_BYTE_ORDER || !prefix.version)
		return "its header is damaged";
	if (prefix.version > PROFI_LIVE_VERSION)
		return "it is from a newer version of prof";
	return read_header(image, &prefix);
}

void profi_image_close(struct profi_image *image)
{
	free(image->extents);
	image->extents = NULL;
}

static int by_address(const void *left, const void *right)
{
	const struct profi_extent *a = left, *b = right;

	return profi_compare(a->address, b->address);
}

static bool add_extent(struct profi_image *image, struct profi_extent extent)
{
	struct profi_extent *extents =
		reallocarray(image->extents, image->extent_count + 1, sizeof *extents);

	if (!extents)
		return false;
	image->extents = extents;
	image->extents[image->extent_count++] = extent;
	return true;
}

/* Learns of the chunks that have come since the last time. False if there are none. */
static bool scan(struct profi_image *image)
{
	uint64_t end =
		profi_min(PROFI_IMAGE_GET(image, image->root, PROFI_AT_root_length), image->size);
	size_t known = image->extent_count;

	while (image->scanned + image->spans[PROFI_RECORD_chunk] < end) {
		const char *chunk = image->bytes + image->scanned;
		struct profi_extent extent = {PROFI_IMAGE_GET(image, chunk, PROFI_AT_chunk_self),
					      PROFI_IMAGE_GET(image, chunk, PROFI_AT_chunk_size),
					      image->scanned};

		if (!extent.size || extent.size > end - image->scanned || extent.address % WORD ||
		    !add_extent(image, extent))
			break;
		image->scanned +=
			(extent.size + image->page_size - 1) / image->page_size * image->page_size;
	}
	if (image->extent_count > known)
		qsort(image->extents, image->extent_count, sizeof *image->extents, by_address);
	return image->extent_count > known;
}

static int holds(const void *key, const void *item)
{
	const struct profi_extent *extent = item;
	uint64_t address = *(const uint64_t *)key;

	return address < extent->address ? -1 : address - extent->address >= extent->size;
}

static const struct profi_extent *extent_of(const struct profi_image *image, uint64_t address)
{
	if (!image->extents)
		return NULL;
	return bsearch(&address, image->extents, image->extent_count, sizeof *image->extents,
		       holds);
}

/* Also says how many bytes of the chunk are left from there. */
static const char *locate(struct profi_image *image, uint64_t address, uint64_t *room)
{
	const struct profi_extent *extent = extent_of(image, address);

	if (!extent && scan(image))
		extent = extent_of(image, address);
	if (!extent) {
		image->is_damaged = true;
		return NULL;
	}
	*room = extent->size - (address - extent->address);
	return image->bytes + extent->offset + (address - extent->address);
}

const char *profi_image_bytes(struct profi_image *image, uint64_t address, uint64_t size)
{
	uint64_t room = 0;
	const char *bytes = address ? locate(image, address, &room) : NULL;

	if (!bytes || (size <= room && address % WORD == 0))
		return bytes;
	image->is_damaged = true;
	return NULL;
}

const char *profi_image_record(struct profi_image *image, enum profi_live_record record,
			       uint64_t address)
{
	return profi_image_bytes(image, address, image->spans[record]);
}

const char *profi_image_text(struct profi_image *image, uint64_t address, size_t *length)
{
	uint64_t room = 0;
	const char *text = locate(image, address, &room);

	*length = text ? strnlen(text, profi_min(*length, room)) : 0;
	return text;
}

static void store_number(char *to, uint32_t size, uint64_t number)
{
	if (size == sizeof(bool))
		*(bool *)to = number != 0;
	else if (size == sizeof(uint16_t))
		memcpy(to, &(uint16_t){(uint16_t)number}, size);
	else if (size == sizeof(uint32_t))
		memcpy(to, &(uint32_t){(uint32_t)number}, size);
	else if (size == WORD)
		memcpy(to, &number, size);
}

void profi_image_decode(const struct profi_image *image, enum profi_live_record record,
			const char *from, void *to)
{
	for (int id = 0; id < PROFI_LIVE_FIELD_COUNT; id++)
		if (kinds[id].record == record && kinds[id].is_number)
			store_number((char *)to + profi_live_fields[id].offset,
				     profi_live_fields[id].size, PROFI_IMAGE_GET(image, from, id));
}

void profi_image_grab(const struct profi_image *image, enum profi_live_record record,
		      const char *from, uint64_t to[PROFI_LIVE_MAX_SPAN / sizeof(uint64_t)])
{
	for (size_t i = 0, count = image->spans[record] / WORD; i < count; i++)
		to[i] = PROFI_LOAD(((const uint64_t *)from)[i]);
}
