/* SPDX-License-Identifier: MIT */
#include "model/model.h"

#include <fnmatch.h>
#include <math.h>

const char *const event_names[EVENTS] = {"a", "b", "c", "d", "e", "f"};
const char *const stage_names[STAGES] = {"main", "solve", "a"};
const char *const class_names[CLASSES] = {"a", "io"};
const char *const patterns[PATTERNS] = {"*", "a", "b", "[b-d]", "i?"};

struct model model;

#define FOR_EACH(each) \
	for (struct thread * (each) = model.threads; (each) < model.threads + THREADS; (each)++)

static int stage_of(const struct thread *thread)
{
	if (!thread->pushed_count)
		thread = &model.threads[0];
	return thread->pushed_count ? thread->pushed[thread->pushed_count - 1] : 0;
}

int model_stage(int thread)
{
	return stage_of(&model.threads[thread]);
}

static bool has_own_stage(const struct thread *thread)
{
	return thread == &model.threads[0] || thread->pushed_count;
}

static struct share *share_of(const struct thread *thread)
{
	return &model.shares[thread->life][stage_of(thread)];
}

static struct call *innermost(const struct thread *thread)
{
	return thread->open_count ? thread->open[thread->open_count - 1] : NULL;
}

static void use_stage(const struct thread *thread)
{
	double *first_ns = &model.first_use_ns[stage_of(thread)];

	*first_ns = fmin(*first_ns, model.elapsed_ns);
	share_of(thread)->took_part = true;
}

static void spend(struct thread *thread, double ns)
{
	struct share *share = share_of(thread);

	for (int i = 0; i < thread->open_count; i++)
		thread->open[i]->ns += ns;
	if (innermost(thread))
		innermost(thread)->self_ns += ns;
	if (has_own_stage(thread)) {
		share->ns += ns;
		share->self_ns += innermost(thread) ? 0 : ns;
		use_stage(thread);
	}
	if (innermost(thread) && thread->started_in_this_visit)
		share->took_part = true;
}

static void pass_time(double ns)
{
	FOR_EACH (thread)
		if (ns > 0)
			spend(thread, ns);
	model.elapsed_ns += ns;
	model.paused_ns += model.pauses ? ns : 0;
}

static bool is_recorded(int event)
{
	bool is_on = true;

	for (int i = 0; i < model.switch_count; i++) {
		const struct step *rule = &model.switches[i];
		const char *name =
			rule->action == DO_SWITCH_CLASS ? model.classes[event] : event_names[event];

		if (name && fnmatch(patterns[rule->subject], name, 0) == 0)
			is_on = rule->amount;
	}
	return is_on && !model.pauses;
}

static int position_of(const struct thread *thread, int event)
{
	for (int i = 0; i < thread->open_count; i++)
		if (thread->open[i]->event == event)
			return i;
	return -1;
}

/* After an overlap, the caller's path may hold the event already. It goes back to that place. */
static void set_path(struct call *call, const struct call *caller)
{
	const char *above = caller ? caller->path : "", *name = event_names[call->event];
	const char *place = strchr(above, *name);
	size_t length = place ? (size_t)(place - 1 - above) : strlen(above);

	memcpy(call->path, above, length);
	call->path[length] = (char)('0' + call->stage);
	call->path[length + 1] = *name;
}

static void start(struct thread *thread, int event)
{
	int position = position_of(thread, event);
	struct call *call = &model.calls[model.call_count];

	if (position >= 0) {
		thread->open[position]->depth++;
		thread->open[position]->reentries += is_recorded(event);
	} else if (!is_recorded(event)) {
		thread->unrecorded[event]++;
	} else {
		assert_true(++model.call_count < MAX_CALLS);
		*call = (struct call){thread->life, stage_of(thread), event, .is_open = true};
		set_path(call, innermost(thread));
		thread->open[thread->open_count++] = call;
		thread->started_in_this_visit = true;
	}
}

static void stop(struct thread *thread, int event)
{
	int position = position_of(thread, event);

	if (position < 0 && thread->unrecorded[event]) {
		thread->unrecorded[event]--;
	} else if (position < 0) {
		model.misuses[STRAY_STOP][event]++;
	} else if (thread->open[position]->depth) {
		thread->open[position]->depth--;
	} else {
		model.misuses[OVERLAP][event] += thread->open[position] != innermost(thread);
		thread->open[position]->is_open = false;
		for (thread->open_count--; position < thread->open_count; position++)
			thread->open[position] = thread->open[position + 1];
	}
}

static void work(struct thread *thread, double flops, double bytes)
{
	struct share *share = share_of(thread);

	if (model.pauses)
		return;
	if (flops < 0 || bytes < 0) {
		model.misuses[flops < 0 ? BAD_FLOPS : BAD_BYTES]
			     [innermost(thread) ? innermost(thread)->event : EVENTS]++;
		return;
	}
	for (int i = 0; i < thread->open_count; i++) {
		thread->open[i]->flops += flops;
		thread->open[i]->bytes += bytes;
	}
	share->flops += flops;
	share->bytes += bytes;
	share->outside_flops += innermost(thread) ? 0 : flops;
	share->outside_bytes += innermost(thread) ? 0 : bytes;
	share->took_part |= flops + bytes > 0;
}

static void zero_flops(int stage, int event)
{
	for (struct call *call = model.calls; call < model.calls + model.call_count; call++)
		if (call->stage == stage && call->event == event && !call->is_open)
			call->flops = 0;
}

static void begin_visits(void)
{
	FOR_EACH (thread) {
		double *first_ns = &model.first_ns[stage_of(thread)];

		*first_ns = fmin(*first_ns, model.elapsed_ns);
		thread->started_in_this_visit = false;
	}
}

static void push(struct thread *thread, int stage)
{
	thread->pushed[thread->pushed_count++] = stage;
	share_of(thread)->pushes++;
	use_stage(thread);
	begin_visits();
}

static void pop(struct thread *thread)
{
	if (thread->pushed_count)
		thread->pushed_count--;
	else
		model.misuses[STRAY_POP][EVENTS]++;
	begin_visits();
}

static void reset(void)
{
	for (struct call *call = model.calls; call < model.calls + model.call_count; call++) {
		call->is_forgotten = !call->is_open;
		call->spans_reset = true;
		call->reentries = call->ns = call->self_ns = call->flops = call->bytes = 0;
	}
	memset(model.shares, 0, sizeof model.shares);
	model.elapsed_ns = model.paused_ns = 0;
	for (int stage = 0; stage < STAGES; stage++)
		model.first_ns[stage] = model.first_use_ns[stage] = INFINITY;
	begin_visits();
}

static void leave_open(const struct thread *thread)
{
	for (int i = 0; i < thread->open_count; i++)
		model.misuses[LEFT_OPEN][thread->open[i]->event]++;
}

static void exit_thread(struct thread *thread)
{
	leave_open(thread);
	for (int i = 0; i < thread->open_count; i++)
		thread->open[i]->is_open = false;
	*thread = (struct thread){.life = model.lives++};
}

void model_begin(void)
{
	static struct call calls[MAX_CALLS];

	model = (struct model){.calls = calls};
	FOR_EACH (thread)
		thread->life = model.lives++;
	reset();
}

void model_take(struct step step)
{
	struct thread *thread = &model.threads[step.thread];

	switch (step.action) {
	case DO_SPEND:
		pass_time((double)step.amount);
		break;
	case DO_START:
		start(thread, step.subject);
		break;
	case DO_STOP:
		stop(thread, step.subject);
		break;
	case DO_FLOPS:
		work(thread, (double)step.amount, 0);
		break;
	case DO_BYTES:
		work(thread, 0, (double)step.amount);
		break;
	case DO_ZERO_FLOPS:
		zero_flops(stage_of(thread), step.subject);
		break;
	case DO_PUSH:
		push(thread, step.subject);
		break;
	case DO_POP:
		pop(thread);
		break;
	case DO_PAUSE:
		model.pauses++;
		break;
	case DO_RESUME:
		model.pauses -= model.pauses > 0;
		break;
	case DO_SET_CLASS:
		model.classes[step.subject] = class_names[step.amount];
		break;
	case DO_SWITCH_EVENTS:
	case DO_SWITCH_CLASS:
		model.switches[model.switch_count++] = step;
		break;
	case DO_RESET:
		reset();
		break;
	case DO_EXIT_THREAD:
		exit_thread(thread);
		break;
	default:
		break;
	}
}

void model_end(void)
{
	FOR_EACH (thread)
		leave_open(thread);
}
