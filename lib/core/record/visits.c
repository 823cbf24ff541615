/* SPDX-License-Identifier: MIT */
#include "core/record/visits.h"

#include "core/log/cache.h"
#include "core/log/floats.h"
#include "core/record/budget.h"
#include "core/record/orphans.h"
#include "core/record/wall.h"
#include "core/state/observer.h"

static bool is_main(const struct profi_log *log)
{
	return log == profi_registry.main_log;
}

const struct profi_name *profi_stage_wanted(const struct profi_log *log)
{
	const struct profi_stack *stack = &log->stage_stack;

	if (stack->depth)
		return stack->entries[stack->depth - 1].name;
	if (log->place && !log->place->event)
		return log->place->stage;
	if (is_main(log))
		return profi_names_at(&profi_registry.stages, PROFI_MAIN_STAGE);
	return PROFI_LOAD(profi_registry.main_stage);
}

static uint32_t hash_of(const void *stage)
{
	return ((const struct profi_stage_log *)stage)->name->hash;
}

struct profi_stage_log *profi_stage_log(struct profi_log *log, const struct profi_name *name)
{
	struct profi_stage_log *stage = profi_find_stage_log(log, name);

	if (stage || !profi_index_make_room(&log->stages, &log->arena, hash_of))
		return stage;
	stage = profi_arena_take(&log->arena, sizeof *stage);
	if (!stage)
		return NULL;
	stage->name = name;
	stage->older = log->newest_stage;
	stage->root.head.key = PROFI_KEY_NO_CALL;
	stage->root.head.due_ticks = UINT64_MAX;
	stage->root.stage = &stage->head;
	stage->root.same_event = stage->older ? &stage->older->root : NULL;
	stage->root.is_idle = log->used.is_whole;
	if (!profi_group_join(log, &stage->root))
		return NULL;
	profi_index_add(&log->stages, name->hash, stage);
	PROF_IMPL_STORE(log->newest_stage, stage);
	profi_touch(log, &stage->root);
	return stage;
}

static struct profi_node *outermost_call(const struct profi_log *log)
{
	struct profi_node *outermost = NULL;

	for (struct profi_node *node = profi_top(log); node && node->event;
	     node = profi_below(node))
		outermost = node;
	return outermost;
}

static void end_visit(struct profi_log *log, struct profi_stage_log *stage,
		      const struct profi_node *outermost, uint64_t now)
{
	struct prof_impl_node *root = &stage->root.head;
	uint64_t covered = root->child_ticks;

	if (log->guest) {
		covered += log->guest->head.child_ticks;
		PROF_IMPL_STORE(log->guest->head.child_ticks, 0);
	}
	if (outermost)
		covered += profi_covered_ticks(outermost, now);
	prof_impl_add(&root->sequence, 1);
	if (root->start_ticks) {
		uint64_t ticks = profi_max(profi_since(now, root->start_ticks), covered);

		prof_impl_add(&root->total_ticks, ticks);
		prof_impl_add(&root->self_ticks, ticks - covered);
		if (root->total_ticks > PROFI_LOAD(root->due_ticks))
			profi_wall_tell(log, &stage->root, ticks, now);
	}
	prof_impl_add(&stage->covered_ticks, covered);
	PROF_IMPL_STORE(root->start_ticks, 0);
	PROF_IMPL_STORE(root->child_ticks, 0);
	prof_impl_add(&root->sequence, 1);
	profi_touch(log, &stage->root);
}

bool profi_stage_enter(struct profi_log *log, const struct profi_name *name)
{
	PROFI_HOLD_FLOATS();
	struct profi_stage_log *stage = profi_stage_log(log, name);
	struct profi_node *outermost = outermost_call(log);
	struct profi_stage_log *left = profi_stage_of(log->head.stage);
	uint64_t now = profi_now(), entered = left ? left->root.head.start_ticks : 0;

	if (!stage) {
		profi_problem_no_memory(name->text);
		return false;
	}
	if (is_main(log) && profi_registry.main_stage != name)
		PROFI_TELL(leaves, (NULL));
	profi_before_leaving(log);
	profi_orphans_leave_stage(log, now);
	if (left)
		end_visit(log, left, outermost, now);
	if (outermost) {
		profi_node_move(outermost, log->guest ? log->guest : &stage->root, now);
		profi_budget_follow(log, outermost);
	} else if (!log->guest) {
		PROF_IMPL_STORE(log->head.top, &stage->root.head);
	}
	if (log->stage_stack.depth || is_main(log)) {
		if (!stage->root.is_timed)
			profi_wall_watch(log, &stage->root);
		if (!stage->first_ticks)
			PROF_IMPL_STORE(stage->first_ticks, now);
		PROF_IMPL_STORE(stage->root.head.start_ticks, now);
	}
	PROF_IMPL_STORE(log->head.stage, &stage->head);
	profi_touch(log, &stage->root);
	profi_take_permit(log);
	if (is_main(log) && profi_registry.main_stage != name) {
		PROF_IMPL_STORE(profi_registry.main_stage, name);
		profi_notify();
	}
	if (left && log->timeline)
		PROFI_TELL(stage, (log, left->name->id, entered, profi_since(now, entered)));
	return true;
}

bool profi_stage_settle(struct profi_log *log)
{
	return profi_stage_enter(log, profi_stage_wanted(log));
}
