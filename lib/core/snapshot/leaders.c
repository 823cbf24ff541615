/* SPDX-License-Identifier: MIT */
#include "core/snapshot/leaders.h"

#include "core/log/buckets.h"

#include <errno.h>

#define FOR_EACH_NODE(node, registry)                                                        \
	for (const struct profi_log *log = (registry)->logs; log; log = log->next)           \
		for (const struct profi_node *(node) = PROFI_LOAD(log->newest_node); (node); \
		     (node) = (node)->older)

enum {
	GRADES = 8 * 64, /* eight to each power of two, so that to rank takes no memory */
};

uint64_t profi_count_nodes(const struct profi_registry *registry)
{
	uint64_t count = 0;

	for (const struct profi_log *log = registry->logs; log; log = log->next)
		if (PROFI_LOAD(log->newest_node))
			count += PROFI_LOAD(log->newest_node)->number + 1;
	return count;
}

static unsigned grade_of(const struct profi_node *node)
{
	double ticks = (double)PROFI_LOAD(node->head.total_ticks) / 4 + 1;

	return (unsigned)((prof_impl_bits(ticks) - prof_impl_bits(1)) >> PROFI_BUCKET_SHIFT);
}

int profi_choose_leaders(const struct profi_registry *registry, uint64_t nodes,
			 struct profi_strings *leaders)
{
	uint32_t counts[GRADES] = {0};
	unsigned lowest = GRADES - 1;

	FOR_EACH_NODE (node, registry)
		counts[grade_of(node)]++;
	while (lowest && counts[lowest] < nodes)
		nodes -= counts[lowest--];
	FOR_EACH_NODE (node, registry) {
		bool takes_last_room = grade_of(node) == lowest && nodes;

		nodes -= takes_last_room;
		if (node->event &&
		    (takes_last_room || grade_of(node) > lowest ||
		     PROFI_LOAD(node->head.start_ticks)) &&
		    profi_strings_get(leaders, node->event->text) == PROFI_NONE)
			return -ENOMEM;
	}
	return 0;
}
