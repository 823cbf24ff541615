/* SPDX-License-Identifier: MIT */
#include "core/log/node.h"

#include "core/state/problems.h"

const struct profi_extras profi_no_extras;
const struct profi_work profi_no_work;

/* If they are no longer those that were seen, it gives the present ones in their place. */
static bool replace_extras(struct profi_node *node, struct profi_extras **seen,
			   struct profi_extras *made)
{
	return __atomic_compare_exchange_n(&node->extras, seen, made, false, __ATOMIC_SEQ_CST,
					   __ATOMIC_SEQ_CST);
}

struct profi_extras *profi_node_need_extras(struct profi_arena *arena, struct profi_node *node)
{
	struct profi_extras *extras = PROFI_LOAD(node->extras), *made;

	if (extras && !extras->is_lent)
		return extras;
	made = profi_arena_take(arena, sizeof *made);
	if (!made)
		return NULL;
	do {
		*made = extras ? *extras : profi_no_extras;
		made->is_lent = false;
	} while (!replace_extras(node, &extras, made));
	return made;
}

bool profi_node_share(struct profi_arena *arena, struct profi_node *node,
		      struct profi_sharing *sharing)
{
	struct profi_extras *extras = PROFI_LOAD(node->extras);
	struct profi_extras *made = extras ? NULL : profi_arena_take(arena, sizeof *made);

	if (made) {
		*made = (struct profi_extras){.sharing = sharing, .is_lent = true};
		if (replace_extras(node, &extras, made))
			return true;
	}
	if (extras)
		__atomic_store_n(&extras->sharing, sharing, __ATOMIC_SEQ_CST);
	return extras != NULL;
}

struct profi_work *profi_node_need_work(struct profi_arena *arena, struct profi_node *node)
{
	struct profi_work *work = node->work;

	if (work)
		return work;
	work = profi_arena_take(arena, sizeof *work);
	if (work)
		work->zeroings_done = UINT32_MAX;
	else
		profi_problem_no_memory(node->event->text);
	PROF_IMPL_STORE(node->work, work);
	return work;
}

void *profi_node_add_part(struct profi_arena *arena, struct profi_node *node, size_t offset,
			  size_t size)
{
	char *extras = (char *)profi_node_need_extras(arena, node);
	void *part = extras ? profi_arena_take(arena, size) : NULL;

	if (part)
		PROF_IMPL_STORE(*(void **)(extras + offset), part);
	return part;
}
