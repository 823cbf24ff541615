/* SPDX-License-Identifier: MIT */
#include "core/log/changes.h"

enum {
	FIRST_CAPACITY = 32
};

/* The group of a level that has room for one more, of which `latest` was the last. */
static struct profi_group *open_group(struct profi_log *log, struct profi_group *latest,
				      uint16_t level)
{
	struct profi_group *parent = NULL, *group;

	if (latest && latest->count < PROFI_GROUP_SIZE)
		return latest;
	group = profi_arena_take(&log->arena, sizeof *group);
	if (group && level + 1 < PROFI_GROUP_LEVELS)
		parent = open_group(log, latest ? latest->parent : NULL, level + 1);
	if (!group || (!parent && level + 1 < PROFI_GROUP_LEVELS))
		return NULL;
	*group = (struct profi_group){.parent = parent,
				      .older = parent ? parent->newest : latest,
				      .least_stage = INT32_MAX,
				      .level = level};
	if (parent) {
		parent->count++;
		PROF_IMPL_STORE(parent->newest, group);
	}
	return group;
}

static bool join(struct profi_log *log, struct profi_node *node)
{
	int32_t stage = profi_stage_of(node->stage)->name->id;
	const struct profi_node *older = node->same_event;
	struct profi_group *group = NULL;

	if (profi_extras(node)->group)
		return true;
	if ((!older || join(log, node->same_event)) && profi_node_need_extras(&log->arena, node))
		group = open_group(log, older ? older->extras->group : NULL, 0);
	if (!group)
		return false;
	node->extras->group = group;
	group->count++;
	PROF_IMPL_STORE(group->newest, node);
	for (; group; group = group->parent) {
		PROF_IMPL_STORE(group->least_stage,
				stage < group->least_stage ? stage : group->least_stage);
		PROF_IMPL_STORE(group->most_stage,
				stage > group->most_stage ? stage : group->most_stage);
		PROF_IMPL_STORE(group->stage_bits, group->stage_bits | profi_stage_bit(stage));
	}
	return true;
}

bool profi_group_join(struct profi_log *log, struct profi_node *node)
{
	const struct profi_node *older = node;
	bool has_joined;

	for (int i = 0; older && i < PROFI_GROUP_SIZE; i++)
		older = older->same_event;
	if (!older || profi_extras(node->same_event)->group)
		return !older || join(log, node);
	/* Readers know the older nodes already. */
	profi_lock();
	has_joined = join(log, node);
	profi_unlock();
	return has_joined;
}

void profi_count_edit(const struct profi_node *node)
{
	for (struct profi_group *group = profi_extras(node)->group; group; group = group->parent)
		group->edits++;
}

/* Without memory, the next reset looks at all nodes. */
void profi_note_use(struct profi_log *log, struct profi_node *node)
{
	const size_t each = sizeof(struct profi_node *);
	struct profi_used *used = &log->used;

	node->is_idle = false;
	if (used->count == used->capacity) {
		uint32_t capacity = used->capacity ? 2 * used->capacity : FIRST_CAPACITY;
		struct profi_node **nodes = profi_arena_grow(&log->arena, used->nodes,
							     used->count * each, capacity * each);

		if (!nodes) {
			used->is_whole = false;
			return;
		}
		profi_arena_give_back(&log->arena, used->nodes, used->count * each);
		used->nodes = nodes;
		used->capacity = capacity;
	}
	used->nodes[used->count++] = node;
}

static struct profi_node *make_idle(struct profi_node *node)
{
	node->is_idle = true;
	profi_count_edit(node);
	return node;
}

void profi_clear_used(struct profi_log *log, void (*clear)(struct profi_node *node, uint64_t ticks),
		      uint64_t ticks)
{
	struct profi_used *used = &log->used;
	struct profi_node *node;

	for (uint32_t i = 0; used->is_whole && i < used->count; i++)
		clear(make_idle(used->nodes[i]), ticks);
	for (node = log->newest_node; !used->is_whole && node; node = node->older)
		clear(make_idle(node), ticks);
	for (node = &log->newest_stage->root; !used->is_whole && node; node = node->same_event)
		clear(make_idle(node), ticks);
	used->count = 0;
	/* A log is cleared once at its start, and most are never cleared again. */
	used->is_whole = log->newest_node || log->stages.count > 1;
	for (node = profi_top(log); node->event; node = profi_below(node))
		profi_touch(log, node);
	profi_touch(log, node);
	profi_touch(log, &profi_stage_of(log->head.stage)->root);
}
