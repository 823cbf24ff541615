/* SPDX-License-Identifier: MIT */
#include "core/snapshot/sums.h"

#include "core/log/cache.h"

/*
 * The sums that are being worked out: of a group of each level, and of the rest. Under the lock,
 * and not on the stack, where together they would take more than a small thread has to spare.
 */
static struct profi_sum parts[PROFI_GROUP_LEVELS + 1];

static bool is_about(const struct profi_question *question, const struct profi_node *node)
{
	return !question->stage || profi_stage_of(node->stage)->name == question->stage;
}

static bool may_be_about(const struct profi_question *question, const struct profi_group *group)
{
	const struct profi_name *stage = question->stage;

	return !stage || (PROFI_LOAD(group->least_stage) <= stage->id &&
			  stage->id <= PROFI_LOAD(group->most_stage) &&
			  PROFI_LOAD(group->stage_bits) & profi_stage_bit(stage->id));
}

static int add_root(const struct profi_question *question, const struct profi_log *log,
		    const struct profi_node *root, struct profi_sum *sum)
{
	struct profi_row total = {0}, outside = {0};

	if (!profi_read_stage(log, profi_stage_of(root->stage), &question->view, &total, &outside))
		return 0;
	sum->has_stage = true;
	return profi_row_merge(&sum->row, &total);
}

static int add_node(const struct profi_question *question, const struct profi_log *log,
		    const struct profi_node *node, struct profi_sum *sum)
{
	const struct profi_sharing *sharing = PROFI_LOAD(profi_extras(node)->sharing);

	if (!is_about(question, node))
		return 0;
	sum->nodes++;
	/* How much of the calls that it has yet to tell of overlaps, depends on other threads. */
	sum->is_fleeting |=
		sharing && PROFI_LOAD(sharing->told_ticks) != PROFI_LOAD(node->head.total_ticks);
	if (!question->event)
		return add_root(question, log, node, sum);
	for (unsigned counter = 0; counter < profi_registry.counter_count; counter++)
		profi_counter_add(&sum->counters[counter],
				  profi_counter_of(&question->view, log, node, counter, false));
	return profi_read_node(log, node, &question->view, NULL, &sum->row, NULL);
}

/* From this one on, those that are in the group, or all if that is NULL. */
#define EACH_NODE(node, newest, in_group)                                        \
	for (struct profi_node * (node) = (newest);                              \
	     (node) && (!(in_group) || profi_extras(node)->group == (in_group)); \
	     (node) = (node)->same_event)

static int add_nodes(const struct profi_question *question, const struct profi_log *log,
		     struct profi_node *newest, const struct profi_group *group,
		     struct profi_sum *sum)
{
	int error = 0;

	EACH_NODE(node, newest, group)
	error = error ? error : add_node(question, log, node, sum);
	return error;
}

static struct profi_memo_key key_of(const struct profi_question *question,
				    const struct profi_log *log, const struct profi_group *group)
{
	return (struct profi_memo_key){group, question->stage, log->thread_number,
				       PROFI_LOAD(group->changes) + group->edits};
}

/* Adds a part that has just been worked out, unless that failed, and hands it to the memos. */
static int add_and_keep(struct profi_sum *sum, const struct profi_memo_key *key,
			struct profi_sum *part, int error)
{
	part->is_fleeting |= error != 0;
	error = error ? error : profi_sum_add(sum, part);
	profi_memo_keep(key, part);
	return error;
}

static int add_group(const struct profi_question *question, const struct profi_log *log,
		     const struct profi_group *group, struct profi_sum *sum)
{
	const struct profi_memo_key key = key_of(question, log, group);
	const struct profi_sum *known = profi_memo_find(&key);
	void *newest = PROFI_LOAD(group->newest);
	struct profi_sum *part = &parts[group->level];
	int error = 0;

	if (known)
		return profi_sum_add(sum, known);
	*part = (struct profi_sum){0};
	if (!group->level)
		error = add_nodes(question, log, newest, group, part);
	for (const struct profi_group *each = newest; group->level && each && !error;
	     each = each->older)
		if (may_be_about(question, each))
			error = add_group(question, log, each, part);
	return add_and_keep(sum, &key, part, error);
}

/* A walk over the largest groups that hold neither of two busy ones. It hashes them, or adds them.
 */
struct rest {
	const struct profi_question *question;
	const struct profi_log *log;
	const struct profi_group *busy[2];
	uint64_t hash;
	struct profi_sum *sum; /* may be NULL */
};

static bool holds(const struct profi_group *group, const struct profi_group *inner)
{
	while (inner && inner->level < group->level)
		inner = inner->parent;
	return inner == group;
}

static int walk_rest(struct rest *rest, const struct profi_group *newest)
{
	int error = 0;

	for (const struct profi_group *group = newest; group && !error; group = group->older) {
		if (!may_be_about(rest->question, group))
			continue;
		if (holds(group, rest->busy[0]) || holds(group, rest->busy[1]))
			error = group->level ? walk_rest(rest, PROFI_LOAD(group->newest)) : 0;
		else if (rest->sum)
			error = add_group(rest->question, rest->log, group, rest->sum);
		else
			rest->hash =
				profi_hash_mix(profi_hash_mix(rest->hash, (uintptr_t)group),
					       key_of(rest->question, rest->log, group).version);
	}
	return error;
}

static int add_rest(struct rest *rest, const struct profi_group *highest, struct profi_sum *sum)
{
	struct profi_memo_key key = {&highest->newest, rest->question->stage,
				     rest->log->thread_number, 0};
	const struct profi_sum *known;

	walk_rest(rest, highest);
	key.version = rest->hash;
	known = profi_memo_find(&key);
	if (known)
		return profi_sum_add(sum, known);
	rest->sum = &parts[PROFI_GROUP_LEVELS];
	*rest->sum = (struct profi_sum){0};
	return add_and_keep(sum, &key, rest->sum, walk_rest(rest, highest));
}

static struct profi_node *newest_of(const struct profi_question *question,
				    const struct profi_log *log)
{
	return question->event ? profi_newest_node_of(log, question->event)
			       : &PROFI_LOAD(log->newest_stage)->root;
}

/* The one that inline code may be changing. May be NULL. */
static const struct profi_node *in_use_of(const struct profi_question *question,
					  const struct profi_log *log)
{
	return question->event ? profi_cached_for_reader(log, question->event)
			       : &profi_stage_of(PROFI_LOAD(log->head.stage))->root;
}

/* NULL unless the node and all older ones are in groups. */
static const struct profi_group *highest_group(const struct profi_node *node)
{
	const struct profi_group *group = node ? profi_extras(node)->group : NULL;

	while (group && group->parent)
		group = group->parent;
	return group;
}

/* All that counts in a log that has yet to follow a reset. Bounded, as its owner may move frames.
 */
static int add_open(const struct profi_question *question, const struct profi_log *log,
		    struct profi_sum *sum)
{
	const struct profi_node *node = profi_top(log);

	if (!question->event)
		return add_node(question, log, &profi_stage_of(PROFI_LOAD(log->head.stage))->root,
				sum);
	for (int steps = 0; node->event && steps < PROFI_MAX_DEPTH;
	     steps++, node = profi_below(node))
		if (node->event == question->event)
			return add_node(question, log, node, sum);
	return 0;
}

int profi_sum_log(const struct profi_question *question, const struct profi_log *log,
		  struct profi_sum *sum)
{
	const struct profi_node *in_use = in_use_of(question, log);
	struct profi_node *newest = newest_of(question, log);
	const struct profi_group *highest = highest_group(newest);
	struct rest rest = {.question = question, .log = log};
	int error = 0;

	if (profi_log_is_void(&question->view, log))
		return add_open(question, log, sum);
	if (!highest)
		return add_nodes(question, log, newest, NULL, sum);
	profi_memos_follow(&question->view);
	rest.busy[0] = profi_extras(newest)->group;
	if (in_use) {
		profi_count_edit(in_use);
		rest.busy[1] = profi_extras(in_use)->group;
	}
	for (int i = 0; i < 2 && !error; i++)
		if (rest.busy[i] && (!i || rest.busy[1] != rest.busy[0]))
			error = add_group(question, log, rest.busy[i], sum);
	return error ? error : add_rest(&rest, highest, sum);
}

/* Both give the number of nodes that the question is about. */
static uint32_t zero_nodes(const struct profi_question *question, struct profi_node *newest,
			   const struct profi_group *group)
{
	uint32_t nodes = 0;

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
		nodes++;
	}
	return nodes;
}

/* A memo without figures says that a group has not changed since it was zeroed. */
static uint32_t zero_groups(const struct profi_question *question, const struct profi_log *log,
			    const struct profi_group *newest)
{
	uint32_t nodes = 0;

	for (const struct profi_group *group = newest; group; group = group->older) {
		struct profi_memo_key key = key_of(question, log, group);
		uint64_t edits = group->edits;
		const struct profi_sum *known;
		uint32_t zeroed;

		if (!may_be_about(question, group))
			continue;
		key.subject = &group->edits;
		known = profi_memo_find(&key);
		if (known) {
			nodes += known->nodes;
			continue;
		}
		zeroed = group->level ? zero_groups(question, log, PROFI_LOAD(group->newest))
				      : zero_nodes(question, PROFI_LOAD(group->newest), group);
		/* With these edits, but not with what the owner has changed meanwhile. */
		key.version += group->edits - edits;
		*parts = (struct profi_sum){.nodes = zeroed};
		profi_memo_keep(&key, parts);
		nodes += zeroed;
	}
	return nodes;
}

void profi_zero_flops_in(const struct profi_question *question, const struct profi_log *log)
{
	const struct profi_node *in_use = in_use_of(question, log);
	struct profi_node *newest = newest_of(question, log);
	const struct profi_group *group = highest_group(newest);

	if (in_use)
		profi_count_edit(in_use);
	if (group)
		zero_groups(question, log, group);
	else
		zero_nodes(question, newest, NULL);
}
