/* SPDX-License-Identifier: MIT */
#include "core/record/counts.h"

#include "base/hash.h"
#include "core/record/samples.h"
#include "core/state/problems.h"

__attribute__((noinline)) static struct profi_counts *add_counts(struct profi_log *log,
								 struct profi_node *node)
{
	if (!PROFI_NEED(&log->arena, node, counts))
		profi_problem_no_memory(node->event ? node->event->text : "");
	return profi_extras(node)->counts;
}

static inline struct profi_counts *counts_of(struct profi_log *log, struct profi_node *node)
{
	return profi_extras(node)->counts ? profi_extras(node)->counts : add_counts(log, node);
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

void profi_counts_finish(struct profi_log *log, struct profi_node *node)
{
	struct profi_node *below = profi_below(node);
	struct profi_counts *counts = profi_extras(node)->counts;

	for (; counts->marked; counts->marked &= counts->marked - 1) {
		unsigned id = (unsigned)__builtin_ctz(counts->marked);

		if (below->parent)
			add_open(log, below, id, counts->open[id]);
		prof_impl_add(&counts->total[id], counts->open[id]);
		PROF_IMPL_STORE(counts->open[id], 0);
	}
}

void profi_counts_finish_as(struct profi_log *log, struct profi_node *node,
			    const uint64_t amounts[PROFI_COUNT_KINDS])
{
	for (unsigned id = 0; id < PROFI_COUNT_KINDS; id++) {
		struct profi_counts *counts =
			amounts[id] ? counts_of(log, node) : profi_extras(node)->counts;

		if (!counts)
			continue;
		if (counts->open[id] && profi_below(node)->parent)
			add_open(log, profi_below(node), id, counts->open[id]);
		prof_impl_add(&counts->total[id], amounts[id]);
		PROF_IMPL_STORE(counts->open[id], 0);
	}
}

void profi_counts_share(struct profi_log *log, struct profi_node *node,
			const struct profi_node *above)
{
	struct profi_counts *counts = counts_of(log, node);

	for (unsigned id = 0; counts && id < PROFI_COUNT_KINDS; id++)
		prof_impl_add(&counts->total[id], profi_extras(above)->counts->open[id]);
}

static struct profi_wait_log *sampling_for(struct profi_log *log, struct profi_counts *counts,
					   uint32_t role, uint32_t size_class)
{
	struct profi_wait_log *sampling = counts->newest_sampling;

	while (sampling &&
	       (sampling->sample.role != role || sampling->sample.size_class != size_class))
		sampling = sampling->older;
	if (sampling)
		return sampling;
	sampling = profi_arena_take(&log->arena, sizeof *sampling);
	if (!sampling)
		return NULL;
	*sampling = (struct profi_wait_log){counts->newest_sampling,
					    .sample = {role, size_class, .threads = 1}};
	profi_wait_log_restart(sampling);
	PROF_IMPL_STORE(counts->newest_sampling, sampling);
	return sampling;
}

/* The first calls fill the sample. Ever rarer ones then replace any but the very first. */
void profi_sample_slowly(struct profi_log *log, struct profi_counts *counts, uint32_t role,
			 uint32_t size_class, uint64_t ticks)
{
	const uint64_t later = PROFI_SAMPLED_CALLS - 1;
	struct profi_wait_log *sampling = sampling_for(log, counts, role, size_class);
	uint64_t call = sampling ? sampling->sample.calls : 0, random = profi_hash_mix(0, call);

	counts->latest_sampling = sampling;
	if (!sampling)
		return;
	if (call == sampling->next_call) {
		PROF_IMPL_STORE(sampling->sample.lengths[call <= later ? call : 1 + random % later],
				ticks);
		sampling->next_call =
			call + 1 + (call < later ? 0 : (random >> 16) % (2 * call / later - 1));
	}
	prof_impl_add(&sampling->sample.calls, 1);
	prof_impl_add(&sampling->sample.time, ticks);
}

bool profi_node_add(struct profi_log *log, struct profi_node *node, enum profi_node_metric id,
		    int64_t amount)
{
#define RULE_OF(metric, key, unit, rule, ...) PROFI_RULE_##rule,
	static const enum profi_rule rules[] = {PROFI_NODE_METRICS(RULE_OF)};
	int64_t *value;

	if (!PROFI_NEED(&log->arena, node, figures)) {
		profi_problem_no_memory(node->event->text);
		return false;
	}
	value = &profi_extras(node)->figures->values[id];
	if (rules[id] == PROFI_RULE_SUM)
		PROF_IMPL_STORE(*value, *value + amount);
	else if (amount > *value)
		PROF_IMPL_STORE(*value, amount);
	return true;
}
