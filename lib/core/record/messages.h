/* SPDX-License-Identifier: MIT */
/* The sizes and peers of the messages that a thread sends. */
#ifndef PROFI_MESSAGES_H
#define PROFI_MESSAGES_H

#include "core/log/log.h"

#include "profile/profile.h"

/* For modules: files a message by its size and its peer, which is a rank or PROFI_NONE. */
void profi_tally_message(struct prof_impl_log *self, uint32_t peer, uint64_t bytes);

/* What a call has moved, for a timeline. */
struct profi_message {
	enum profi_message_kind {
		PROFI_ONLY_BYTES, /* no other field but the bytes has a meaning */
		PROFI_SENT,
		PROFI_RECEIVED,
	} kind;
	uint32_t peer; /* or PROFI_NONE */
	uint32_t tag;
	uint32_t number; /* how many this rank had sent or received on the channel before */
	uint64_t
		channel; /* alike on both ranks, for messages that keep their order; 0 if unknown */
	uint64_t posted; /* receives take a channel's messages in this order, however they end */
	uint64_t bytes;
};

/* For modules, inside the event's call, if the log has a timeline. */
void profi_trace_message(struct prof_impl_log *self, prof_event_t event,
			 const struct profi_message *message);

/* Needs the lock. */
int profi_tallies_collect(const struct profi_log *log, uint32_t rank,
			  struct profi_profile *profile);

#endif
