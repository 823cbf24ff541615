/* SPDX-License-Identifier: MIT */
/* What calls have moved: as records, as the arguments of slices, and as flows between them. */
#ifndef PROFI_TRACE_MESSAGES_H
#define PROFI_TRACE_MESSAGES_H

#include "services/trace/buffer.h"
#include "services/trace/lanes.h"

/* While the node's call is open. */
void profi_message_record(struct profi_buffer *buffer, const struct profi_node *node,
			  const struct profi_message *message);

/* Takes a message's records, the last one first. True once it is whole. */
bool profi_message_read(struct profi_message *message, const struct profi_record *record);

/* Gives it to the call of that name which was open at the moment, unless that was dropped. */
void profi_message_attach(struct profi_part *part, struct profi_lanes *lanes, const char *name,
			  int64_t ns, const struct profi_message *message);

#endif
