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

/* The innermost call that the same STOP did not leave open too. NULL if there is none. */
static struct call *lender_to(const struct thread *thread, int position)
{
	int left_by = thread->open[position]->left_by;

	while (position >= 0 && thread->open[position]->left_by == left_by)
		position--;
	return position < 0 ? NULL : thread->open[position];
}

static void borrow(const struct thread *thread, double ns, double flops, double bytes)
{
	struct call *call = innermost(thread), *lender;

	if (!call || !call->left_by)
		return;
	lender = lender_to(thread, thread->open_count - 1);
	assert_true(model.loan_count < MAX_CALLS);
	model.loans[model.loan_count++] = (struct loan){
		call,  lender, share_of(thread), lender || has_own_stage(thread) ? ns : 0,
		flops, bytes};
}

#define FOR_EACH_LOAN(each) \
	for (struct loan * (each) = model.loans; (each) < model.loans + model.loan_count; (each)++)

static void spend(struct thread *thread, double ns)
{
	struct share *share = share_of(thread);

	for (int i = 0; i < thread->open_count; i++)
		thread->open[i]->ns += ns;
	if (innermost(thread))
		innermost(thread)->self_ns += ns;
	borrow(thread, ns, 0, 0);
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

static void close_call(struct thread *thread, int position)
{
	thread->open[position]->is_open = false;
	for (thread->open_count--; position < thread->open_count; position++)
		thread->open[position] = thread->open[position + 1];
}

static void repay(struct loan *loan)
{
	if (loan->lender) {
		loan->lender->self_ns += loan->ns;
	} else {
		loan->share->self_ns += loan->ns;
		loan->share->outside_flops += loan->flops;
		loan->share->outside_bytes += loan->bytes;
	}
	loan->borrower = NULL;
}

static void end_skipped(struct thread *thread, int position)
{
	struct call *call = thread->open[position];

	FOR_EACH_LOAN(loan)
	if (loan->borrower == call)
		repay(loan);
	call->ns = call->kept_ns;
	call->self_ns = call->kept_self_ns;
	call->flops = call->kept_flops;
	call->bytes = call->kept_bytes;
	model.misuses[LEFT_OPEN][call->event]++;
	model.has_moved_paths |= call->has_held_calls;
	thread->was_skipped[call->event] = true;
	close_call(thread, position);
}

bool model_skips_twice(int number, int event)
{
	const struct thread *thread = &model.threads[number];
	int position = position_of(thread, event);
	int left_by = position < 0 ? 0 : thread->open[position]->left_by;

	for (int i = 1; i < thread->open_count; i++) {
		int upper = thread->open[i]->left_by, lower = thread->open[i - 1]->left_by;

		if (upper && lower && upper != lower &&
		    (event == ANY || upper == left_by || lower == left_by))
			return true;
	}
	return false;
}

static void start(struct thread *thread, int event)
{
	int position = position_of(thread, event);
	int left_by = position < 0 ? 0 : thread->open[position]->left_by;
	struct call *call = &model.calls[model.call_count];

	for (int i = 0; left_by && i < thread->open_count;) {
		if (thread->open[i]->left_by == left_by)
			end_skipped(thread, i);
		else
			i++;
	}
	position = position_of(thread, event);
	if (position >= 0) {
		thread->open[position]->depth++;
		thread->open[position]->reentries += is_recorded(event);
	} else if (!is_recorded(event)) {
		thread->unrecorded[event]++;
	} else {
		assert_true(++model.call_count < MAX_CALLS);
		*call = (struct call){thread->life, stage_of(thread), event, .is_open = true};
		set_path(call, innermost(thread));
		if (innermost(thread) && innermost(thread)->left_by) {
			innermost(thread)->has_held_calls = true;
			model.has_moved_paths |= thread->was_skipped[innermost(thread)->event];
		}
		thread->open[thread->open_count++] = call;
		thread->started_in_this_visit = true;
	}
}

static void leave_behind(struct call *call)
{
	FOR_EACH_LOAN(loan)
	if (loan->borrower == call)
		loan->borrower = NULL;
	call->left_by = model.overlaps;
	call->kept_ns = call->ns;
	call->kept_self_ns = call->self_ns;
	call->kept_flops = call->flops;
	call->kept_bytes = call->bytes;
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
		model.overlaps++;
		for (int i = position + 1; i < thread->open_count; i++)
			if (!thread->open[i]->left_by ||
			    thread->open[i]->left_by == thread->open[position]->left_by)
				leave_behind(thread->open[i]);
		close_call(thread, position);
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
	borrow(thread, 0, flops, bytes);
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
		call->kept_ns = call->kept_self_ns = call->kept_flops = call->kept_bytes = 0;
	}
	model.loan_count = 0;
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

static void end_all_skipped(struct thread *thread)
{
	for (int i = 0; i < thread->open_count;) {
		if (thread->open[i]->left_by)
			end_skipped(thread, i);
		else
			i++;
	}
}

static void exit_thread(struct thread *thread)
{
	end_all_skipped(thread);
	leave_open(thread);
	for (int i = 0; i < thread->open_count; i++)
		thread->open[i]->is_open = false;
	*thread = (struct thread){.life = model.lives++};
}

void model_begin(void)
{
	static struct call calls[MAX_CALLS];
	static struct loan loans[MAX_CALLS];

	model = (struct model){.calls = calls, .loans = loans};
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
	end_all_skipped(&model.threads[0]);
	FOR_EACH (thread)
		leave_open(thread);
}
