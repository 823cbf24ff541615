/* SPDX-License-Identifier: MIT */
#include "core/snapshot/memos.h"

enum {
	FEWEST_NODES = 8 /* that are worth the memory */
};

struct memo {
	uint32_t key[3];
	uint64_t thread_number, version;
	struct profi_sum sum;
};

static struct profi_table memos;
static double ns_per_tick;

int profi_sum_add(struct profi_sum *sum, const struct profi_sum *part)
{
	for (unsigned counter = 0; counter < profi_registry.counter_count; counter++)
		profi_counter_add(&sum->counters[counter], part->counters[counter]);
	sum->nodes += part->nodes;
	sum->has_stage |= part->has_stage;
	sum->is_fleeting |= part->is_fleeting;
	return profi_row_merge(&sum->row, &part->row);
}

/* The length is measured again only when the run has lasted twice as long. */
void profi_memos_follow(const struct profi_view *view)
{
	if (prof_impl_bits(view->ns_per_tick) == prof_impl_bits(ns_per_tick))
		return;
	PROFI_EACH_ITEM (struct memo, memo, memos)
		profi_row_free(&memo->sum.row);
	profi_table_free(&memos);
	ns_per_tick = view->ns_per_tick;
}

#define KEY_IN_TABLE(key)                                                          \
	((const uint32_t[]){(uint32_t)(uintptr_t)(key)->subject,                   \
			    (uint32_t)((uint64_t)(uintptr_t)(key)->subject >> 32), \
			    (key)->stage ? (uint32_t)(key)->stage->id : 0})

const struct profi_sum *profi_memo_find(const struct profi_memo_key *key)
{
	const struct memo *memo = profi_table_find(&memos, sizeof *memo, KEY_IN_TABLE(key));

	return memo && memo->thread_number == key->thread_number && memo->version == key->version
		       ? &memo->sum
		       : NULL;
}

void profi_memo_keep(const struct profi_memo_key *key, struct profi_sum *sum)
{
	bool is_worth_it = sum->nodes >= FEWEST_NODES && !sum->is_fleeting &&
			   !(sum->row.flags & PROF_INFO_TORN);
	struct memo *memo =
		is_worth_it ? profi_table_get(&memos, sizeof *memo, KEY_IN_TABLE(key)) : NULL;

	profi_row_free(memo ? &memo->sum.row : &sum->row);
	if (memo) {
		memo->thread_number = key->thread_number;
		memo->version = key->version;
		memo->sum = *sum;
	}
}

void profi_memos_abandon(void)
{
	/* Still pointed to, so that a leak checker in the program has nothing to report. */
	__attribute__((used)) static struct profi_table parents[1];

	if (memos.items)
		parents[0] = memos;
	memos = (struct profi_table){0};
}
