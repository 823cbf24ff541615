/* SPDX-License-Identifier: MIT */
/*
 * STOP compares a node's total with what is due anyway, so a course costs it nothing more. It is
 * brought up to date whenever the node has gained a small part of the time that the run has lasted.
 * So only events that matter ever have one, and the library is called ever less often for it. Once
 * a node has one, the step is also a small part of its own time, or a short event would have few.
 */
#include "core/record/progress.h"

#include "core/record/wall.h"

enum {
	STEPS_IN_A_RUN = 256,
	STEPS_IN_A_NODE = 32,
};

uint64_t profi_progress_step(const struct profi_log *log)
{
	uint64_t ticks = profi_since(log->head.stop_ticks, PROFI_LOAD(profi_registry.begin_ticks));

	return profi_max(ticks / STEPS_IN_A_RUN, PROFI_LEAST_STEP_TICKS);
}

/* Without memory the event merely has no history. */
static struct profi_progress *progress_of(struct profi_log *log, struct profi_node *node)
{
	struct profi_node_figures *figures = PROFI_NEED(&log->arena, node, figures);

	if (figures && !figures->progress)
		PROF_IMPL_STORE(figures->progress,
				profi_arena_take(&log->arena, sizeof *figures->progress));
	return figures ? figures->progress : NULL;
}

/* The latest call goes where it lay, and those since the last update are spread before it. */
static void update(struct profi_progress *progress, const struct prof_impl_node *node,
		   uint64_t ticks, uint64_t end)
{
	uint64_t calls = (node->sequence + 1) / 2, start = profi_since(end, ticks);

	profi_course_add(&progress->course, progress->moment, start,
			 (struct profi_course_bin){
				 profi_since(calls, progress->calls + 1) * PROFI_CALL_PARTS,
				 profi_since(node->total_ticks, progress->total_ticks + ticks)});
	profi_course_add(&progress->course, start, end,
			 (struct profi_course_bin){PROFI_CALL_PARTS, ticks});
	PROF_IMPL_STORE(progress->calls, calls);
	PROF_IMPL_STORE(progress->total_ticks, node->total_ticks);
	PROF_IMPL_STORE(progress->moment, end);
}

void profi_node_is_due(struct profi_log *log, struct profi_node *node, uint64_t ticks, uint64_t now)
{
	struct profi_progress *progress =
		profi_extras(node)->figures ? profi_extras(node)->figures->progress : NULL;
	uint64_t step = profi_progress_step(log), total = node->head.total_ticks;
	uint64_t own_step = profi_min(step, total / STEPS_IN_A_NODE);
	uint64_t due = progress && progress->calls ? progress->total_ticks + own_step : step;

	if (total > due) {
		progress = progress_of(log, node);
		if (progress)
			update(progress, &node->head, ticks,
			       profi_since(now, PROFI_LOAD(profi_registry.begin_ticks)));
		due = total + own_step;
	}
	/* A thread that shares the node sets what is due last, so one of the two sees the other. */
	if (!PROFI_LOAD(profi_extras(node)->sharing))
		(void)__atomic_exchange_n(&node->head.due_ticks, due, __ATOMIC_SEQ_CST);
	if (__atomic_load_n(&node->extras, __ATOMIC_SEQ_CST) &&
	    __atomic_load_n(&profi_extras(node)->sharing, __ATOMIC_SEQ_CST))
		profi_wall_tell(log, node, ticks, now);
}
