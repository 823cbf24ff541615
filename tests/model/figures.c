/* SPDX-License-Identifier: MIT */
#include "model/figures.h"

#include <math.h>
#include <prof.h>

#define FOR_EACH(each)                                                                         \
	for (const struct call *(each) = model.calls; (each) < model.calls + model.call_count; \
	     (each)++)

static struct range about(double value, double error)
{
	return (struct range){value - error, value + error};
}

static void add(struct range *sum, double amount)
{
	*sum = exactly(sum->low + amount);
}

/* A call is a root of its stage's tree if its parent started in another. */
static bool has_path(const struct call *call, const char *names)
{
	size_t at = strlen(call->path), count = strlen(names);

	for (; at && call->path[at - 2] == '0' + call->stage; at -= 2)
		if (!count || call->path[at - 1] != names[--count])
			return false;
	return !count;
}

static bool matches(int wanted, int actual)
{
	return wanted == ANY || wanted == actual;
}

static bool is_selected(const struct call *call, const struct selection *selection)
{
	return !call->is_forgotten && matches(selection->stage, call->stage) &&
	       matches(selection->event, call->event) && matches(selection->life, call->life) &&
	       (!selection->path || has_path(call, selection->path));
}

static int ascending(const void *left, const void *right)
{
	double a = *(const double *)left, b = *(const double *)right;

	return (a > b) - (a < b);
}

static struct range deviation(const double *values, size_t count)
{
	double mean = 0, variance = 0;

	for (size_t i = 0; i < count; i++)
		mean += values[i] / (double)count;
	for (size_t i = 0; i < count; i++)
		variance += (values[i] - mean) * (values[i] - mean) / (double)count;
	return about(sqrt(variance), 1e-6 * (1 + mean + sqrt(variance)));
}

static struct range quantile(const double *sorted, size_t count, size_t percent)
{
	double value = sorted[(count * percent + 99) / 100 - 1];

	return about(value, value / 10);
}

static void describe_calls(struct figures *figures, double *ns, const double *flops, size_t count)
{
	if (!count) {
		figures->min_s = figures->max_s = figures->stddev_s = figures->flops_stddev =
			figures->p50_s = figures->p90_s = figures->p99_s = exactly(NAN);
		return;
	}
	qsort(ns, count, sizeof *ns, ascending);
	figures->calls = exactly((double)count);
	figures->min_s = exactly(ns[0]);
	figures->max_s = exactly(ns[count - 1]);
	figures->stddev_s = deviation(ns, count);
	figures->flops_stddev = deviation(flops, count);
	figures->p50_s = quantile(ns, count, 50);
	figures->p90_s = quantile(ns, count, 90);
	figures->p99_s = quantile(ns, count, 99);
}

static void add_thread(struct figures *figures, double ns)
{
	add(&figures->threads, 1);
	figures->ranks = exactly(1);
	figures->max_thread_s = exactly(fmax(figures->max_thread_s.low, ns));
	figures->min_thread_s = exactly(fmin(figures->min_thread_s.low, ns));
}

static bool is_misused(int event)
{
	return event != ANY && (model.misuses[STRAY_STOP][event] || model.misuses[OVERLAP][event] ||
				model.misuses[LEFT_OPEN][event]);
}

struct figures expected_of_calls(struct selection selection)
{
	static double ns[MAX_CALLS], flops[MAX_CALLS];
	struct figures figures = {.min_thread_s = exactly(NAN)};
	double life_ns[MAX_LIVES] = {0};
	bool took_part[MAX_LIVES] = {0};
	size_t count = 0;

	FOR_EACH (call) {
		if (!is_selected(call, &selection))
			continue;
		took_part[call->life] |= call->reentries > 0;
		figures.flags |= call->is_open ? PROF_INFO_OPEN : 0;
		add(&figures.reentries, call->reentries);
		if (call->is_open && !selection.cuts_open_calls)
			continue;
		took_part[call->life] = true;
		add(&figures.time_s, call->ns);
		add(&figures.self_s, call->self_ns);
		add(&figures.flops, call->flops);
		add(&figures.bytes, call->bytes);
		life_ns[call->life] += call->ns;
		ns[count] = call->ns;
		flops[count++] = call->flops;
	}
	describe_calls(&figures, ns, flops, count);
	for (int life = 0; life < model.lives; life++)
		if (took_part[life])
			add_thread(&figures, life_ns[life]);
	figures.flags |= is_misused(selection.event) ? PROF_INFO_MISUSED : 0;
	return figures;
}

/* Gives whether the thread surely took part. */
static bool add_shares(struct figures *figures, int wanted, int life)
{
	bool took_part = false;
	double ns = 0;

	for (int stage = 0; stage < STAGES; stage++) {
		const struct share *share = &model.shares[life][stage];

		if (!matches(wanted, stage))
			continue;
		add(&figures->calls, share->pushes);
		add(&figures->time_s, share->ns);
		add(&figures->self_s, share->self_ns);
		add(&figures->flops, share->flops);
		add(&figures->bytes, share->bytes);
		figures->outside_flops += share->outside_flops;
		figures->outside_bytes += share->outside_bytes;
		took_part |= share->took_part;
		ns += share->ns;
	}
	if (took_part)
		add_thread(figures, ns);
	return took_part;
}

/*
 * The manual leaves two things open: whether a thread takes part in a stage by no more than being
 * there or in an event, and whether a stage is entered by a visit of no time, or by a call of its
 * own that spans a reset.
 */
struct figures expected_of_stage(int stage)
{
	struct figures figures = {0};
	bool was_there[MAX_LIVES] = {0};
	int doubtful = 0;

	if (stage != ANY)
		figures.first_s = (struct range){model.first_ns[stage], model.first_use_ns[stage]};
	FOR_EACH (call) {
		was_there[call->life] |= !call->is_forgotten;
		if (!call->is_forgotten && call->spans_reset && call->stage == stage)
			figures.first_s.low = 0;
	}
	for (int thread = 0; thread < THREADS; thread++)
		if ((!thread || model.threads[thread].pushed_count) &&
		    matches(stage, model_stage(thread)))
			was_there[model.threads[thread].life] = true;
	for (int life = 0; life < model.lives; life++)
		doubtful += !add_shares(&figures, stage, life) && was_there[life];
	figures.threads.high += doubtful;
	figures.ranks.high = figures.threads.high > 0;
	return figures;
}
