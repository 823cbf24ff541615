/* SPDX-License-Identifier: MIT */
/*
 * A message's first record has a moment in its call, the event and the bytes, and pays for all. A
 * second has the rest of what a send has, and a third when a receive was posted.
 */
#include "services/trace/messages.h"

#include <errno.h>

#include "base/heap.h"

void profi_message_record(struct profi_buffer *buffer, const struct profi_node *node,
			  const struct profi_message *message)
{
	const struct profi_exporter *exporter = profi_trace.exporter;
	struct profi_record records[] = {
		{node->head.start_ticks, message->bytes, (uint32_t)node->event->id,
		 PROFI_RECORD_MESSAGE, (uint16_t)message->kind},
		{message->channel, (uint64_t)message->peer << 32 | message->tag, message->number,
		 PROFI_RECORD_CHANNEL, 0},
		{0, message->posted, 0, PROFI_RECORD_POSTED, 0}};
	uint64_t cost = message->kind == PROFI_ONLY_BYTES ? exporter->bytes.amount
							  : exporter->bytes.message;

	if (profi_buffer_add(buffer, records[0], cost, UINT64_MAX)) {
		if (message->kind != PROFI_ONLY_BYTES)
			profi_buffer_add(buffer, records[1], 0, 0);
		if (message->kind == PROFI_RECEIVED)
			profi_buffer_add(buffer, records[2], 0, 0);
	} else if (node->head.start_ticks <= buffer->head.full_ticks) {
		/* The reserve is for the call itself, whose sum of bytes must still be whole. */
		records[0].detail = PROFI_ONLY_BYTES;
		profi_buffer_add(buffer, records[0], 0, 0);
	}
}

bool profi_message_read(struct profi_message *message, const struct profi_record *record)
{
	if (record->kind == PROFI_RECORD_POSTED) {
		message->posted = record->value;
	} else if (record->kind == PROFI_RECORD_CHANNEL) {
		message->channel = record->start;
		message->peer = (uint32_t)(record->value >> 32);
		message->tag = (uint32_t)record->value;
		message->number = record->id;
	} else {
		message->kind = (enum profi_message_kind)record->detail;
		message->bytes = record->value;
	}
	return record->kind == PROFI_RECORD_MESSAGE;
}

void profi_message_attach(struct profi_part *part, struct profi_lanes *lanes, const char *name,
			  int64_t ns, const struct profi_message *message)
{
	struct profi_slice *slice = profi_lanes_open_at(lanes, ns);
	struct profi_slice_message *item;

	if (!slice || slice->name != name)
		return;
	item = profi_malloc(sizeof *item);
	if (!item) {
		part->sink.error = -ENOMEM;
		return;
	}
	*item = (struct profi_slice_message){slice->messages, *message};
	slice->messages = item;
}
