/* SPDX-License-Identifier: MIT */
/*
 * A node is timed in full until a window of its calls, and all its calls together, are too short
 * for the budget. From then on, a gap of a random number of calls is only counted, and a burst of a
 * few is timed. The first call of a burst takes the mispredictions and is not used. The others
 * stand for the whole gap, and are added to the node as if its calls had been measured. Since the
 * length of a gap is drawn without regard to the calls, that is unbiased whatever their pattern.
 */
#include "core/budget.h"

#include "core/problems.h"
#include "core/record.h"
#include "core/settings.h"
#include "core/snapshot.h"

enum {
	WINDOW = 256,
	USED = PROFI_BURST - 1,
	BURST_COST = 4 * PROFI_BURST, /* in pairs, with the fences and the work here */
	SHORTEST_GAP = 4,             /* on average; a gap is up to twice as long */
	LONGEST_GAP = 512,            /* bounds the calls that pass before a change is seen */
	CALLS_PER_GAP = 16,           /* at least, so that the last gap is a small part of all */
	MEMORY = 32,                  /* bursts, in the mean of recent calls */
};

struct profi_budget profi_budget;

void profi_budget_start(void)
{
	double share = profi_setting_real(PROFI_SET_BUDGET) / 100;

	if (share > 0 && *profi_setting(PROFI_SET_TRACE)) {
		profi_problem(PROFI_BAD_SETTING, "budget", NULL, 0,
			      "it is ignored, since a trace needs every call timed");
	} else if (share > 0) {
		profi_measure_overhead();
		profi_budget.share = share;
	}
}

static struct profi_sampling *sampling_of(struct profi_log *log, struct profi_node *node)
{
	if (!node->sampling)
		PROF_IMPL_STORE(node->sampling,
				profi_arena_take(&log->arena, sizeof *node->sampling));
	return node->sampling;
}

/* Without memory, a node is simply timed in full. */
void profi_budget_watch(struct profi_log *log, struct profi_node *node)
{
	if (!(node->head.key & PROFI_KEYS_OF_BUDGET) && sampling_of(log, node) &&
	    !node->sampling->is_exempt)
		node->head.key |= PROFI_KEY_BUDGETED;
}

/* Throughout a gap, nested events add to a frame that no STOP clears. */
void profi_budget_end_gap(struct profi_node *node)
{
	uint64_t ticks = node->head.child_ticks;

	PROF_IMPL_STORE(node->head.child_ticks, 0);
	prof_impl_add(&node->sampling->hidden_ticks, ticks);
}

/* The calls of a gap that is cut short keep the time of those before them. */
void profi_budget_release(struct profi_node *node)
{
	if (node->head.skips)
		profi_budget_end_gap(node);
	node->sampling->is_exempt = true;
	node->head.key &= ~PROFI_KEYS_OF_BUDGET;
	PROF_IMPL_STORE(node->sampling->gap, node->sampling->gap - node->head.skips);
	PROF_IMPL_STORE(node->head.skips, 0);
}

static bool fits(double ticks)
{
	return ticks * profi_budget.share >= profi_registry.pair_ticks;
}

static double without_timer(uint64_t ticks)
{
	return (double)ticks - profi_registry.timer_ticks;
}

static double positive(double number)
{
	return number > 0 ? number : 0;
}

/* SplitMix64. The seed is the time of the thread's first gap. */
static uint64_t next_random(struct profi_log *log)
{
	uint64_t bits = (log->random ? log->random : log->head.stop_ticks) + 0x9e3779b97f4a7c15U;

	log->random = bits;
	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
	return bits ^ bits >> 31;
}

static void begin_gap(struct profi_log *log, struct profi_node *node)
{
	struct profi_sampling *sampling = node->sampling;
	double allowed = prof_impl_real(sampling->mean_ticks) * profi_budget.share;
	double spare = allowed - profi_registry.count_ticks;
	double cost = BURST_COST * profi_registry.pair_ticks;
	uint64_t mean = profi_min(LONGEST_GAP, node->head.sequence / 2 / CALLS_PER_GAP);

	/* Where counting takes most of the budget or more, timing may add a quarter of it. */
	if (spare < allowed / 4)
		spare = allowed / 4;
	if (cost < spare * (double)mean)
		mean = (uint64_t)(cost / spare);
	mean = profi_max(mean, SHORTEST_GAP);
	sampling->last_ticks = log->head.stop_ticks;
	PROF_IMPL_STORE(sampling->gap, 1 + ((next_random(log) >> 32) * 2 * mean >> 32));
	PROF_IMPL_STORE(node->head.skips, (uint32_t)sampling->gap);
}

static void tell_if_over_budget(const struct profi_node *node, double mean_ticks)
{
	struct profi_sampling *sampling = node->sampling;

	if (sampling->is_over_budget ||
	    mean_ticks * profi_budget.share >= profi_registry.count_ticks)
		return;
	sampling->is_over_budget = true;
	profi_problem(PROFI_OVER_BUDGET, node->event->text, NULL, 0,
		      "its calls are so short that to count them takes more than the budget");
}

static void end_window(struct profi_log *log, struct profi_node *node)
{
	struct profi_sampling *sampling = node->sampling;
	double mean = (double)sampling->window_ticks / WINDOW;

	sampling->window_ticks = 0;
	if (fits(mean) || fits((double)node->head.total_ticks / ((double)node->head.sequence / 2)))
		return;
	node->head.key ^= PROFI_KEYS_OF_BUDGET;
	/* Of a pair's two readings, half of each falls between them. */
	mean = positive(mean - profi_registry.pair_ticks / 2);
	PROF_IMPL_STORE(sampling->mean_ticks, prof_impl_bits(mean));
	begin_gap(log, node);
}

/* Adds calls of one length to the figures that describe the spread. */
static void spread(struct profi_log *log, struct profi_node *node, double ticks, uint64_t calls)
{
	struct prof_impl_node *head = &node->head;
	double length = (double)profi_whole(ticks + 0.5) + 1;
	uint32_t bucket = (uint32_t)(prof_impl_bits(length) >> PROFI_BUCKET_SHIFT);

	if (length - 1 < (double)head->min_ticks)
		PROF_IMPL_STORE(head->min_ticks, (uint64_t)length - 1);
	prof_impl_add_real(&head->squares, length * length * (double)calls);
	if (bucket - head->first_bucket < head->bucket_count ||
	    profi_widen_window(log, node, bucket))
		prof_impl_add(&head->buckets[bucket - head->first_bucket], calls);
}

/* No more time is claimed than has passed. The rest waits, so that nothing is lost on average. */
static uint64_t claim(struct profi_sampling *sampling, double ticks, uint64_t passed)
{
	double claimed;

	sampling->owed_ticks += ticks;
	sampling->unused_ticks += (double)passed;
	claimed = sampling->owed_ticks < sampling->unused_ticks ? sampling->owed_ticks
								: sampling->unused_ticks;
	claimed = (double)profi_whole(claimed);
	sampling->owed_ticks -= claimed;
	sampling->unused_ticks -= claimed;
	return (uint64_t)claimed;
}

static void end_burst(struct profi_log *log, struct profi_node *node, struct profi_node *below)
{
	struct profi_sampling *sampling = node->sampling;
	uint64_t calls = sampling->gap, timed = 0, shortest = UINT64_MAX, passed, ticks;
	double recent = prof_impl_real(sampling->mean_ticks), mean = 0, estimate, error;
	bool is_slow;

	for (int i = 0; i < PROFI_BURST; i++) {
		timed += sampling->burst_ticks[i];
		shortest = profi_min(shortest, sampling->burst_ticks[i]);
		mean += i ? without_timer(sampling->burst_ticks[i]) / USED : 0;
	}
	passed = profi_since(log->head.stop_ticks, sampling->last_ticks + timed);
	estimate = (double)calls * mean - PROFI_BURST * profi_registry.timer_ticks;
	/* It became slow somewhere in the gap, and the time that has passed tells best where. */
	is_slow = fits(without_timer(shortest));
	if (is_slow && estimate > (double)passed)
		estimate = (double)passed;
	error = estimate - (double)calls * recent;
	ticks = claim(sampling, estimate, passed);
	recent = positive(recent + (mean - recent) / MEMORY);

	for (uint64_t i = 0; i < USED; i++)
		spread(log, node, without_timer(sampling->burst_ticks[i + 1]), (calls + i) / USED);
	prof_impl_add(&node->head.total_ticks, ticks);
	prof_impl_add(&node->head.self_ticks, ticks);
	prof_impl_add(&sampling->untimed_calls, calls);
	prof_impl_add_real(&sampling->variance, error * error);
	PROF_IMPL_STORE(sampling->gap, 0);
	PROF_IMPL_STORE(sampling->mean_ticks, prof_impl_bits(recent));
	if (sampling_of(log, below))
		prof_impl_add(&below->sampling->hidden_ticks, ticks);

	if (is_slow || fits(recent)) {
		node->head.key ^= PROFI_KEYS_OF_BUDGET;
		return;
	}
	tell_if_over_budget(node, recent);
	begin_gap(log, node);
}

void profi_budget_note(struct profi_log *log, struct profi_node *node, struct profi_node *below,
		       uint64_t ticks)
{
	struct profi_sampling *sampling = node->sampling;
	bool is_sampled = node->head.key & PROFI_KEY_SAMPLED;

	if (is_sampled)
		sampling->burst_ticks[sampling->timed_calls] = ticks;
	else
		sampling->window_ticks += ticks;
	if (++sampling->timed_calls < (is_sampled ? PROFI_BURST : WINDOW))
		return;
	sampling->timed_calls = 0;
	if (is_sampled)
		end_burst(log, node, below);
	else
		end_window(log, node);
}
