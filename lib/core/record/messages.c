/* SPDX-License-Identifier: MIT */
#include "core/record/messages.h"

#include "base/hash.h"
#include "core/log/cache.h"
#include "core/record/sync.h"
#include "core/state/problems.h"

enum {
	FIRST_TALLIES = 32
};

/* A tally's key is a peer plus one with this bit, or else a size's bucket plus one. */
#define PEER_KEY (UINT64_C(1) << 63)

static struct profi_tally *slot_of(const struct profi_tallies *tallies, uint64_t key)
{
	for (uint64_t at = profi_hash_mix(0, key);; at++) {
		struct profi_tally *tally = &tallies->slots[at & (tallies->capacity - 1)];

		if (!tally->key || tally->key == key)
			return tally;
	}
}

static bool make_room(struct profi_log *log)
{
	const struct profi_tallies *old = &log->tallies;
	struct profi_tallies grown = *old;

	if (2 * old->count < old->capacity)
		return true;
	grown.capacity = old->capacity ? 2 * old->capacity : FIRST_TALLIES;
	grown.slots = profi_arena_take(&log->arena, grown.capacity * sizeof *grown.slots);
	if (!grown.slots)
		return false;
	for (uint32_t i = 0; i < old->capacity; i++)
		if (old->slots[i].key)
			*slot_of(&grown, old->slots[i].key) = old->slots[i];
	profi_lock();
	/* In this order, so that a reader in another process never looks past the end. */
	PROF_IMPL_STORE(log->tallies.slots, grown.slots);
	PROF_IMPL_STORE(log->tallies.capacity, grown.capacity);
	profi_unlock();
	return true;
}

__attribute__((noinline)) static struct profi_tally *add_tally(struct profi_log *log, uint64_t key)
{
	struct profi_tally *tally;

	if (key & PEER_KEY && log->tallies.peers == PROFI_MAX_PEERS)
		key = PEER_KEY;
	if (!make_room(log)) {
		profi_problem_no_memory("");
		return NULL;
	}
	tally = slot_of(&log->tallies, key);
	if (!tally->key) {
		log->tallies.count++;
		log->tallies.peers += key > PEER_KEY;
		PROF_IMPL_STORE(tally->key, key);
	}
	return tally;
}

static inline void add_to_tally(struct profi_log *log, uint64_t key, uint64_t bytes)
{
	struct profi_tally *tally = log->tallies.capacity ? slot_of(&log->tallies, key) : NULL;

	if (!tally || !tally->key)
		tally = add_tally(log, key);
	if (tally) {
		prof_impl_add(&tally->messages, 1);
		prof_impl_add(&tally->bytes, bytes);
	}
}

void profi_tally_message(struct prof_impl_log *self, uint32_t peer, uint64_t bytes)
{
	struct profi_log *log = profi_log_of(self);

	profi_log_sync(log);
	if (log->paused)
		return;
	add_to_tally(log, PEER_KEY | (uint32_t)(peer + 1), bytes);
	add_to_tally(log, profi_histogram_low(bytes & ~PEER_KEY) + 1, bytes);
}

void profi_trace_message(struct prof_impl_log *self, prof_event_t event,
			 const struct profi_message *message)
{
	struct profi_log *log = profi_log_of(self);
	const struct profi_node *node = profi_open_node(log, event);

	if (node)
		PROFI_TELL(message, (log, node, message));
}

int profi_tallies_collect(const struct profi_log *log, uint32_t rank, struct profi_profile *profile)
{
	int error = 0;

	for (uint32_t i = 0; i < log->tallies.capacity && !error; i++) {
		const struct profi_tally *tally = &log->tallies.slots[i];
		uint64_t messages = PROFI_LOAD(tally->messages), key = PROFI_LOAD(tally->key);

		if (!messages)
			continue;
		if (key & PEER_KEY)
			error = profi_profile_add_peer(profile, rank, (uint32_t)key - 1, messages,
						       PROFI_LOAD(tally->bytes));
		else
			error = profi_histogram_add(&profile->message_bytes, key - 1, messages);
	}
	return error;
}
