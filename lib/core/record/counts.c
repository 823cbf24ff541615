/* SPDX-License-Identifier: MIT */
/* What modules count: sums that pass from frame to frame, and the sizes and peers of messages. */
#include "core/record/counts.h"

#include "base/hash.h"
#include "core/record/record.h"
#include "core/snapshot/read_log.h"
#include "core/state/problems.h"

enum {
	FIRST_TALLIES = 32
};

/* A tally's key is a peer plus one with this bit, or else a size's bucket plus one. */
#define PEER_KEY (UINT64_C(1) << 63)

#define METRIC_OF(metric) PROFI_##metric,
static const enum profi_metric_id metric_of[PROFI_COUNT_KINDS] = {PROFI_COUNTS(METRIC_OF)};

__attribute__((noinline)) static struct profi_counts *add_counts(struct profi_log *log,
								 struct profi_node *node)
{
	PROF_IMPL_STORE(node->counts, profi_arena_take(&log->arena, sizeof *node->counts));
	if (!node->counts)
		profi_problem_no_memory(node->event ? node->event->text : "");
	return node->counts;
}

static inline struct profi_counts *counts_of(struct profi_log *log, struct profi_node *node)
{
	return node->counts ? node->counts : add_counts(log, node);
}

static inline void add_open(struct profi_log *log, struct profi_node *node, unsigned id,
			    uint64_t amount)
{
	struct profi_counts *counts = counts_of(log, node);

	if (counts) {
		node->head.key |= PROFI_KEY_COUNTS;
		counts->marked |= 1U << id;
		prof_impl_add(&counts->open[id], amount);
	}
}

void profi_counts_add(struct profi_log *log, enum profi_count id, uint64_t amount)
{
	struct profi_counts *stage = counts_of(log, &profi_stage_of(log->head.stage)->root);

	add_open(log, profi_node_of(log->head.top), id, amount);
	if (stage)
		prof_impl_add(&stage->total[id], amount);
}

/* This lies between a message's arrival and the reply, so the usual case takes a short way. */
void profi_stop_counted(struct prof_impl_log *self, prof_event_t event,
			struct profi_charges *charges, enum profi_count time)
{
	struct profi_node *node = profi_node_of(self->top),
			  *below = profi_node_of(node->head.below);
	struct profi_counts *own = node->counts, *stage = profi_stage_of(self->stage)->root.counts;
	struct profi_counts *outer = NULL;
	struct profi_timing timing;

	if ((uint32_t)event < prof_impl_gate(self) && node->head.key == (uint32_t)event)
		outer = below->counts;
	if (!outer || !own || !stage || !profi_time_call(self, &node->head, &timing)) {
		profi_stop_counted_in_general(profi_log_of(self), event, charges, time);
		return;
	}
	profi_charge(charges, time, timing.ticks);
	prof_impl_add(&node->head.sequence, 1);
	for (uint32_t left = charges->marked; left; left &= left - 1) {
		unsigned id = (unsigned)__builtin_ctz(left);

		prof_impl_add(&own->total[id], charges->amounts[id]);
		prof_impl_add(&stage->total[id], charges->amounts[id]);
		if (outer != stage)
			prof_impl_add(&outer->open[id], charges->amounts[id]);
	}
	if (outer != stage) {
		outer->marked |= charges->marked;
		below->head.key |= PROFI_KEY_COUNTS;
	}
	profi_pop_call(self, &node->head, &timing);
}

void profi_counts_finish(struct profi_log *log, struct profi_node *node)
{
	struct profi_node *below = profi_below(node);
	struct profi_counts *counts = node->counts;

	for (; counts->marked; counts->marked &= counts->marked - 1) {
		unsigned id = (unsigned)__builtin_ctz(counts->marked);

		if (below->event)
			add_open(log, below, id, counts->open[id]);
		prof_impl_add(&counts->total[id], counts->open[id]);
		PROF_IMPL_STORE(counts->open[id], 0);
	}
}

void profi_counts_share(struct profi_log *log, struct profi_node *node,
			const struct profi_node *above)
{
	struct profi_counts *counts = counts_of(log, node);

	for (unsigned id = 0; counts && id < PROFI_COUNT_KINDS; id++)
		prof_impl_add(&counts->total[id], above->counts->open[id]);
}

void profi_counts_to_values(const uint64_t *counts, const struct profi_view *view,
			    union profi_value *values)
{
	for (unsigned id = 0; id < PROFI_COUNT_KINDS; id++) {
		bool is_time = profi_metrics[metric_of[id]].unit == PROFI_UNIT_NS;

		values[metric_of[id]].count =
			is_time ? profi_view_ns(view, counts[id]) : counts[id];
	}
}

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
