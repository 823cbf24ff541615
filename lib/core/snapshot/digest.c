/* SPDX-License-Identifier: MIT */
/* Telling whether anything has been recorded since a file was written, without taking a snapshot.
 */
#include "base/hash.h"
#include "core/snapshot/snapshot.h"

static uint64_t add_nodes(uint64_t digest, const struct profi_log *log)
{
	for (const struct profi_node *node = PROFI_LOAD(log->newest_node); node;
	     node = node->older) {
		digest = profi_hash_word(digest, PROFI_LOAD(node->head.sequence));
		digest = profi_hash_word(digest, PROFI_LOAD(node->head.start_ticks));
		digest = profi_hash_word(digest, PROFI_LOAD(node->head.reentries));
		digest = profi_hash_word(digest, PROFI_LOAD(profi_work(node)->credit_flops) +
							 PROFI_LOAD(profi_work(node)->bytes));
	}
	return digest;
}

/* All work goes to a stage too, so it need not be looked for in the nodes. */
static uint64_t add_stages(uint64_t digest, const struct profi_log *log)
{
	for (const struct profi_stage_log *stage = PROFI_LOAD(log->newest_stage); stage;
	     stage = stage->older) {
		const struct profi_counts *counts = PROFI_LOAD(profi_extras(&stage->root)->counts);
		uint64_t own = profi_hash_mix(0, PROFI_LOAD(stage->pushes));

		own = profi_hash_mix(own, PROFI_LOAD(stage->head.flops));
		own = profi_hash_mix(own, PROFI_LOAD(stage->head.bytes));
		for (int id = 0; counts && id < PROFI_COUNT_KINDS; id++)
			own = profi_hash_mix(own, PROFI_LOAD(counts->total[id]));
		digest += own; /* 0 for a stage that the thread has only followed */
	}
	return digest;
}

uint64_t profi_digest(void)
{
	uint64_t digest;

	profi_lock();
	digest = profi_hash_mix(profi_registry.edits, profi_registry.resets << 32);
	for (const struct profi_log *log = profi_registry.logs; log; log = log->next)
		digest = add_stages(add_nodes(digest, log), log);
	profi_unlock();
	return digest;
}
