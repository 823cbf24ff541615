/* SPDX-License-Identifier: MIT */
#include "services/trace/part.h"

#include <errno.h>

enum {
	PIECE_BYTES = 256 * 1024
};

void profi_part_write(struct profi_part *part, const void *data, size_t size)
{
	if (part->sink.error || !size)
		return;
	if (part->to_rank_0)
		part->sink.error = part->to_rank_0->send(part->to_rank_0, 0, data, size);
	else if (profi_descriptor_is_ours(&part->file))
		part->sink.error = profi_descriptor_write(&part->file, data, size);
	else
		part->sink.error = -EBADF;
}

void profi_part_flush(struct profi_part *part)
{
	profi_part_write(part, part->sink.data, part->sink.length);
	part->sink.length = part->kept = 0;
}

bool profi_part_keep(struct profi_part *part)
{
	size_t size = part->sink.length - part->kept;

	if (size > part->room) {
		part->sink.length = part->kept;
		return false;
	}
	part->room -= size;
	part->kept += size;
	if (part->kept >= PIECE_BYTES)
		profi_part_flush(part);
	return true;
}
