/* SPDX-License-Identifier: MIT */
/*
 * A node is timed in full until a window of its calls, and all its calls together, are too short
 * for the budget. From then on, a gap of a random number of calls is only counted, and a burst of a
 * few is timed. The first call of a burst takes the mispredictions and is not used. The others
 * stand for the whole gap, and are added to the node as if its calls had been measured. Since the
 * length of a gap is drawn without regard to the calls, that is unbiased whatever their pattern.
 * What is timed inside an untimed call is added as it is, so only the rest is estimated.
 */
#include "core/record/budget.h"

#include "base/values.h"
#include "core/log/cache.h"
#include "core/log/usual_stop.h"
#include "core/state/observer.h"

#define SHARE_OF_FUNCTIONS 0.01

enum {
	WINDOW = 256,
	USED = PROFI_BURST - 1,
	BURST_COST = 4 * PROFI_BURST, /* in pairs, with the fences and the work here */
	SHORTEST_GAP = 4,             /* on average; a gap is up to twice as long */
	LONGEST_GAP = 1024,           /* bounds the calls that pass before a change is seen */
	CALLS_PER_GAP = 64,           /* at least, so that the last gap is a small part of all */
	MEMORY = 32,                  /* bursts, in the mean of recent calls */
};

struct profi_setting profi_budget_setting =
	PROFI_SETTING("budget", "PROF_BUDGET", "0", profi_check_percentage,
		      "such as 1%: events too short for it are timed on some of their calls",
		      .is_fixed_at_start = true);

double profi_budget_share;

void profi_budget_start(void)
{
	double wanted = profi_setting_real(&profi_budget_setting) / 100;

	if (wanted > 0 && profi_observers.hear_calls) {
		profi_problem(PROFI_BAD_SETTING, "budget", NULL, 0,
			      "it is ignored, since a trace needs every call timed");
	} else if (wanted > 0) {
		profi_measure_overhead();
		profi_budget_share = wanted;
	}
}

static struct profi_estimate *estimate_of(struct profi_log *log, struct profi_node *node)
{
	return PROFI_NEED(&log->arena, node, estimate);
}

void profi_budget_follow(struct profi_log *log, const struct profi_node *node)
{
	struct profi_node *below = profi_node_of(node->head.below);

	if (node->head.key & PROFI_KEY_ESTIMATED && estimate_of(log, below))
		PROF_IMPL_STORE(profi_extras(below)->estimate->has_estimated_child, true);
}

void profi_budget_inherit(struct profi_log *log, struct profi_node *heir,
			  const struct profi_node *node)
{
	if (profi_extras(node)->estimate &&
	    (node->head.skips || profi_extras(node)->estimate->has_estimated_child) &&
	    estimate_of(log, heir))
		PROF_IMPL_STORE(profi_extras(heir)->estimate->has_estimated_child, true);
}

/* Without memory, a node is simply timed in full. So is a folded one, for its markers. */
void profi_budget_watch(struct profi_log *log, struct profi_node *node)
{
	if (!(node->head.key & PROFI_KEYS_OF_BUDGET) && !node->is_folded &&
	    estimate_of(log, node) && !profi_extras(node)->estimate->is_exempt)
		node->head.key |= PROFI_KEY_BUDGETED;
	profi_budget_follow(log, node);
}

/* The calls of a gap that is cut short wait for the next burst. */
void profi_budget_interrupt(struct profi_node *node)
{
	struct profi_estimate *estimate = profi_extras(node)->estimate;

	PROF_IMPL_STORE(estimate->gap, estimate->gap - node->head.skips);
	PROF_IMPL_STORE(node->head.skips, 0);
	estimate->window_ticks = estimate->timed_calls = 0;
	node->head.key = (node->head.key & ~(uint64_t)PROFI_KEY_ESTIMATED) | PROFI_KEY_BUDGETED;
	profi_retag(node);
}

void profi_budget_release(struct profi_node *node)
{
	profi_budget_interrupt(node);
	profi_extras(node)->estimate->is_exempt = true;
	node->head.key &= ~(uint64_t)PROFI_KEY_BUDGETED;
}

static double share(void)
{
	return profi_budget_share > 0 ? profi_budget_share : SHARE_OF_FUNCTIONS;
}

static bool fits(double ticks)
{
	return ticks * share() >= profi_registry.pair_ticks;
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
	struct profi_estimate *estimate = profi_extras(node)->estimate;
	double allowed = estimate->mean_ticks * share();
	double spare = allowed - profi_registry.count_ticks;
	double cost = BURST_COST * profi_registry.pair_ticks;
	uint64_t mean = profi_min(LONGEST_GAP, node->head.sequence / 2 / CALLS_PER_GAP);

	/* Where counting takes most of the budget or more, timing may add a quarter of it. */
	if (spare < allowed / 4)
		spare = allowed / 4;
	if (cost < spare * (double)mean)
		mean = (uint64_t)(cost / spare);
	mean = profi_max(mean, SHORTEST_GAP);
	estimate->last_ticks = log->head.stop_ticks;
	PROF_IMPL_STORE(node->head.skips,
			(uint16_t)(1 + ((next_random(log) >> 32) * 2 * mean >> 32)));
	prof_impl_add(&estimate->gap, node->head.skips);
}

static bool fits_overall(const struct profi_node *node)
{
	return fits((double)node->head.total_ticks / ((double)node->head.sequence / 2));
}

static void end_window(struct profi_log *log, struct profi_node *node, struct profi_node *below)
{
	struct profi_estimate *estimate = profi_extras(node)->estimate;
	const struct prof_impl_node *head = &node->head;
	double mean = (double)estimate->window_ticks / WINDOW;
	double self_share = (double)head->self_ticks / (double)profi_max(head->total_ticks, 1);

	estimate->window_ticks = 0;
	/* To be watched costs as much as to be timed, and nobody has asked for a bound. */
	if (profi_budget_share <= 0 && fits(mean) && fits_overall(node) && !estimate->untimed_calls)
		profi_budget_release(node);
	/* A slow phase that outlasts any gap is never missed, so it stands for no others. */
	if (fits(mean) && ++estimate->slow_windows >= 2 * LONGEST_GAP / WINDOW)
		estimate->deferred_ticks = 0;
	if (fits(mean) || fits_overall(node) || !estimate_of(log, below) ||
	    !estimate_of(log, node->parent))
		return;
	estimate->owed_ticks += estimate->deferred_ticks;
	prof_impl_add_real(&estimate->variance,
			   estimate->deferred_ticks * estimate->deferred_ticks);
	estimate->deferred_ticks = estimate->slow_windows = 0;
	/* Of a pair's two readings, half of each falls between them. */
	estimate->mean_ticks = positive(mean - profi_registry.pair_ticks / 2);
	PROF_IMPL_STORE(estimate->self_mean, prof_impl_bits(estimate->mean_ticks * self_share));
	PROF_IMPL_STORE(profi_extras(below)->estimate->has_estimated_child, true);
	/* After an overlap that is another frame, on which an inline start may lay the next call.
	 */
	PROF_IMPL_STORE(profi_extras(node->parent)->estimate->has_estimated_child, true);
	profi_touch(log, node->parent);
	node->head.key ^= PROFI_KEYS_OF_BUDGET;
	begin_gap(log, node);
}

/* Adds calls of one length to the figures that describe the spread. */
static void spread(struct profi_log *log, struct profi_node *node, double ticks, uint64_t calls)
{
	struct prof_impl_node *head = &node->head;
	uint64_t whole = profi_whole(ticks + 0.5);

	if (whole < head->min_ticks)
		PROF_IMPL_STORE(head->min_ticks, whole);
	profi_add_product(head->squares, whole, whole * calls);
	profi_buckets_add(log, node, profi_bucket_of(whole), calls);
}

/* Takes time for a nested event out of a frame's self time. Gives as much as there was. */
static uint64_t take_from(struct profi_log *log, struct profi_node *below, uint64_t ticks)
{
	struct prof_impl_node *head = &below->head;
	uint64_t open = ticks, earlier;

	if (head->key & PROFI_KEY_ESTIMATED && estimate_of(log, below)) {
		prof_impl_add(&profi_extras(below)->estimate->hidden_ticks, ticks);
		return ticks;
	}
	/* The root of a stage that the thread only follows has no time of its own. */
	if (head->start_ticks)
		open = profi_min(ticks, profi_since(log->head.stop_ticks,
						    head->start_ticks + head->child_ticks));
	earlier = profi_min(ticks - open, head->self_ticks);
	prof_impl_add(&head->child_ticks, open);
	PROF_IMPL_STORE(head->self_ticks, head->self_ticks - earlier);
	return open + earlier;
}

/*
 * No more is claimed than has passed, or than a measured parent has. The rest waits, so that
 * nothing is lost on average.
 */
static uint64_t claim(struct profi_log *log, struct profi_estimate *estimate,
		      struct profi_node *below)
{
	uint64_t ticks = take_from(
		log, below,
		profi_min(profi_whole(estimate->owed_ticks), profi_whole(estimate->unused_ticks)));

	estimate->owed_ticks -= (double)ticks;
	estimate->unused_ticks -= (double)ticks;
	return ticks;
}

/* Adds the gap's estimate to what is owed. True if every call of the burst fits the budget. */
static bool estimate_gap(const struct profi_log *log, struct profi_estimate *estimate)
{
	double calls = (double)estimate->gap, recent = prof_impl_real(estimate->self_mean);
	double mean = 0, self_mean = 0, passed, ticks, error;
	uint64_t timed = 0, shortest = UINT64_MAX;
	bool is_slow;

	for (int i = 0; i < PROFI_BURST; i++) {
		timed += estimate->burst[i].ticks;
		shortest = profi_min(shortest, estimate->burst[i].ticks);
		mean += i ? without_timer(estimate->burst[i].ticks) / USED : 0;
		self_mean += i ? without_timer(estimate->burst[i].self_ticks) / USED : 0;
	}
	passed = (double)profi_since(log->head.stop_ticks, estimate->last_ticks + timed);
	ticks = calls * self_mean;
	/* If the calls have become slow for good, the time that has passed tells best since when.
	 */
	is_slow = fits(without_timer(shortest));
	if (is_slow && ticks > passed) {
		estimate->deferred_ticks = ticks - passed;
		ticks = passed;
	}
	error = ticks - calls * recent;
	estimate->owed_ticks += ticks - PROFI_BURST * profi_registry.timer_ticks;
	estimate->unused_ticks += passed;
	estimate->mean_ticks =
		positive(estimate->mean_ticks + (mean - estimate->mean_ticks) / MEMORY);
	PROF_IMPL_STORE(estimate->self_mean,
			prof_impl_bits(positive(recent + (self_mean - recent) / MEMORY)));
	prof_impl_add_real(&estimate->variance, error * error);
	return is_slow;
}

static void end_burst(struct profi_log *log, struct profi_node *node, struct profi_node *below)
{
	struct profi_estimate *estimate = profi_extras(node)->estimate;
	bool is_slow = estimate_gap(log, estimate);
	uint64_t calls = estimate->gap, ticks = claim(log, estimate, below);

	for (uint64_t i = 0; i < USED; i++)
		spread(log, node, without_timer(estimate->burst[i + 1].ticks), (calls + i) / USED);
	prof_impl_add(&node->head.total_ticks, ticks);
	prof_impl_add(&node->head.self_ticks, ticks);
	prof_impl_add(&estimate->untimed_calls, calls);
	PROF_IMPL_STORE(estimate->gap, 0);
	if (is_slow || fits(estimate->mean_ticks) || fits_overall(node))
		node->head.key ^= PROFI_KEYS_OF_BUDGET;
	else
		begin_gap(log, node);
}

bool profi_budget_note(struct profi_log *log, struct profi_node *node, struct profi_node *below,
		       struct profi_timed_call call)
{
	struct profi_estimate *estimate = profi_extras(node)->estimate;
	bool is_estimated = node->head.key & PROFI_KEY_ESTIMATED;

	if (is_estimated)
		estimate->burst[estimate->timed_calls] = call;
	else
		estimate->window_ticks += call.ticks;
	if (++estimate->timed_calls < (is_estimated ? PROFI_BURST : WINDOW))
		return false;
	estimate->timed_calls = 0;
	if (!is_estimated) {
		end_window(log, node, below);
		return false;
	}
	end_burst(log, node, below);
	if (estimate->is_over_budget || profi_budget_share <= 0 ||
	    estimate->mean_ticks * profi_budget_share >= profi_registry.count_ticks)
		return false;
	estimate->is_over_budget = true;
	return true;
}
