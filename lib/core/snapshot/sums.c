/* SPDX-License-Identifier: MIT */
#include "core/snapshot/sums.h"

#include "core/log/cache.h"

struct memo {
	uint32_t key[3]; /* the group's address, and the stage */
	uint64_t thread_number, version;
	struct profi_sum sum;
};

static struct profi_table memos;
static double memos_ns_per_tick;

void profi_sums_abandon(void)
{
	/* Still pointed to, so that a leak checker in the program has nothing to report. */
	__attribute__((used)) static struct profi_table parents;

	if (memos.items)
		parents = memos;
	memos = (struct profi_table){0};
}

/* The rate is measured again only when the run has doubled in length. */
static void follow_rate(const struct profi_view *view)
{
	if (prof_impl_bits(view->ns_per_tick) == prof_impl_bits(memos_ns_per_tick))
		return;
	PROFI_EACH_ITEM (struct memo, memo, memos)
		profi_row_free(&memo->sum.row);
	profi_table_free(&memos);
	memos_ns_per_tick = view->ns_per_tick;
}

static struct memo *memo_for(const struct profi_question *question, const struct profi_group *group,
			     bool may_add)
{
	const uint64_t address = (uintptr_t)group;
	const uint32_t key[3] = {(uint32_t)address, (uint32_t)(address >> 32),
				 question->stage ? (uint32_t)question->stage->id : 0};

	return may_add ? profi_table_get(&memos, sizeof(struct memo), key)
		       : profi_table_find(&memos, sizeof(struct memo), key);
}

static uint64_t version_of(const struct profi_group *group)
{
	return PROFI_LOAD(group->changes) + group->edits;
}

/* NULL unless it still holds. A log that has passed to another thread has new groups in old places.
 */
static const struct profi_sum *recall(const struct profi_question *question,
				      const struct profi_log *log, const struct profi_group *group)
{
	const struct memo *memo = memo_for(question, group, false);

	return memo && memo->thread_number == log->thread_number &&
			       memo->version == version_of(group)
		       ? &memo->sum
		       : NULL;
}

static bool is_about(const struct profi_question *question, const struct profi_node *node)
{
	return !question->stage || profi_stage_of(node->stage)->name == question->stage;
}

static bool may_be_about(const struct profi_question *question, const struct profi_group *group)
{
	return !question->stage || (PROFI_LOAD(group->least_stage) <= question->stage->id &&
				    question->stage->id <= PROFI_LOAD(group->most_stage));
}

static int add_sum(struct profi_sum *sum, const struct profi_sum *part)
{
	for (unsigned counter = 0; counter < profi_registry.counter_count; counter++)
		profi_counter_add(&sum->counters[counter], part->counters[counter]);
	sum->nodes += part->nodes;
	sum->is_fleeting |= part->is_fleeting;
	return profi_row_merge(&sum->row, &part->row);
}

static int add_root(const struct profi_question *question, const struct profi_log *log,
		    const struct profi_node *root, struct profi_sum *sum)
{
	struct profi_row total = {0}, outside = {0};

	if (!profi_read_stage(log, profi_stage_of(root->stage), &question->view, &total, &outside))
		return 0;
	sum->nodes++;
	return profi_row_merge(&sum->row, &total);
}

static int add_node(const struct profi_question *question, const struct profi_log *log,
		    const struct profi_node *node, struct profi_sum *sum)
{
	const struct profi_sharing *sharing = PROFI_LOAD(profi_extras(node)->sharing);

	if (!is_about(question, node))
		return 0;
	/* How much of the calls that it has yet to tell of overlaps, depends on other threads. */
	sum->is_fleeting |=
		sharing && PROFI_LOAD(sharing->told_ticks) != PROFI_LOAD(node->head.total_ticks);
	if (!question->event)
		return add_root(question, log, node, sum);
	for (unsigned counter = 0; counter < profi_registry.counter_count; counter++)
		profi_counter_add(&sum->counters[counter],
				  profi_counter_of(&question->view, log, node, counter, false));
	sum->nodes++;
	return profi_read_node(log, node, &question->view, NULL, &sum->row, NULL);
}

/* From this one on, those that are in the group, or in none. */
#define EACH_NODE(node, newest, in_group)           \
	for (struct profi_node * (node) = (newest); \
	     (node) && profi_extras(node)->group == (in_group); (node) = (node)->same_event)

static int add_groups(const struct profi_question *question, const struct profi_log *log,
		      const struct profi_group *newest, struct profi_sum *sum);

static int add_afresh(const struct profi_question *question, const struct profi_log *log,
		      const struct profi_group *group, struct profi_sum *sum)
{
	uint64_t version = version_of(group);
	struct profi_sum part = {0};
	struct memo *memo = NULL;
	int error = group->level ? add_groups(question, log, PROFI_LOAD(group->newest), &part) : 0;

	EACH_NODE(node, group->level ? NULL : PROFI_LOAD(group->newest), group)
	error = error ? error : add_node(question, log, node, &part);
	error = error ? error : add_sum(sum, &part);
	if (!error && part.nodes >= PROFI_GROUP_SIZE && !part.is_fleeting &&
	    !(part.row.flags & PROF_INFO_TORN))
		memo = memo_for(question, group, true);
	profi_row_free(memo ? &memo->sum.row : &part.row);
	if (memo) {
		memo->thread_number = log->thread_number;
		memo->version = version;
		memo->sum = part;
	}
	return error;
}

static int add_groups(const struct profi_question *question, const struct profi_log *log,
		      const struct profi_group *newest, struct profi_sum *sum)
{
	int error = 0;

	for (const struct profi_group *group = newest; group && !error; group = group->older) {
		const struct profi_sum *known;

		if (!may_be_about(question, group))
			continue;
		known = recall(question, log, group);
		error = known ? add_sum(sum, known) : add_afresh(question, log, group, sum);
	}
	return error;
}

/* What the question is about: groups of the highest level, and the nodes that are in none. */
struct members {
	const struct profi_group *groups;
	struct profi_node *loose;
};

static struct members members_of(const struct profi_question *question, const struct profi_log *log)
{
	struct profi_node *newest = question->event ? profi_newest_node_of(log, question->event)
						    : &PROFI_LOAD(log->newest_stage)->root;
	const struct profi_group *group = newest ? profi_extras(newest)->group : NULL;

	while (group && group->parent)
		group = group->parent;
	return (struct members){group, group ? group->loose : newest};
}

int profi_sum_log(const struct profi_question *question, const struct profi_log *log,
		  struct profi_sum *sum)
{
	const struct profi_node *present =
		question->event ? profi_cached_for_reader(log, question->event)
				: &profi_stage_of(PROFI_LOAD(log->head.stage))->root;
	struct members members = members_of(question, log);
	int error;

	if (profi_log_is_void(&question->view, log))
		return present ? add_node(question, log, present, sum) : 0;
	if (present)
		profi_count_edit(present);
	follow_rate(&question->view);
	error = add_groups(question, log, members.groups, sum);
	EACH_NODE(node, members.loose, NULL)
	error = error ? error : add_node(question, log, node, sum);
	return error;
}

static void zero_nodes(const struct profi_question *question, struct profi_node *newest,
		       const struct profi_group *group)
{
	EACH_NODE(node, newest, group)
	{
		struct profi_device_sums *device = PROFI_LOAD(profi_extras(node)->device);
		struct profi_work *work = PROFI_LOAD(node->work);

		if (!is_about(question, node))
			continue;
		if (work)
			PROF_IMPL_STORE(work->zeroings_asked, work->zeroings_asked + 1);
		if (device)
			device->flops = 0;
		profi_count_edit(node);
	}
}

static bool has_flops(const struct profi_sum *sum)
{
	return sum->row.values[PROFI_FLOPS].count || sum->row.values[PROFI_DEVICE_FLOPS].count;
}

static void zero_groups(const struct profi_question *question, const struct profi_log *log,
			const struct profi_group *newest)
{
	for (const struct profi_group *group = newest; group; group = group->older) {
		const struct profi_sum *known = recall(question, log, group);

		if (!may_be_about(question, group) || (known && !has_flops(known)))
			continue;
		if (group->level)
			zero_groups(question, log, PROFI_LOAD(group->newest));
		else
			zero_nodes(question, PROFI_LOAD(group->newest), group);
	}
}

/* The sum is only so that groups without flops are known. */
void profi_zero_flops_in(const struct profi_question *question, const struct profi_log *log)
{
	struct members members = members_of(question, log);
	struct profi_sum sum = {0};

	if (members.groups)
		profi_sum_log(question, log, &sum);
	profi_row_free(&sum.row);
	zero_groups(question, log, members.groups);
	zero_nodes(question, members.loose, NULL);
}
