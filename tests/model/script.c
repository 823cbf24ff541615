/* SPDX-License-Identifier: MIT */
#include "model/script.h"

#include "model/random.h"

enum {
	LONG_LOOP = 300,
	TIME_BITS = 30,
	WORK_BITS = 34, /* sums stay exact in a double */
};

/* Each script has its own mix, so that no kind of step always hides what another does. */
struct author {
	uint64_t random;
	unsigned weights[ACTION_COUNT], total_weight;
	unsigned threads, events, time_bits;
	bool misuses, has_long_loops;
	int last_event;
};

static void choose_mix(struct author *author)
{
	static const unsigned usual[ACTION_COUNT] = {
		[DO_SPEND] = 60,  [DO_START] = 40,       [DO_STOP] = 40,     [DO_FLOPS] = 12,
		[DO_BYTES] = 8,   [DO_ZERO_FLOPS] = 2,   [DO_PUSH] = 6,      [DO_POP] = 8,
		[DO_PAUSE] = 2,   [DO_RESUME] = 8,       [DO_SET_CLASS] = 2, [DO_SWITCH_EVENTS] = 4,
		[DO_RESET] = 2,   [DO_SWITCH_CLASS] = 2, [DO_LOOP] = 6,      [DO_EXIT_THREAD] = 4,
		[DO_COMPARE] = 1,
	};
	uint64_t *random = &author->random;

	for (enum action action = 0; action < ACTION_COUNT; action++) {
		bool is_needed = action <= DO_STOP || action == DO_POP || action == DO_RESUME ||
				 action >= DO_LOOP;

		author->weights[action] = is_needed || !one_in(random, 3) ? usual[action] : 0;
		author->total_weight += author->weights[action];
	}
	author->threads = 1 + random_below(random, THREADS);
	author->events = 2 + random_below(random, EVENTS - 1);
	author->time_bits = author->has_long_loops ? 10 : 1 + random_below(random, TIME_BITS);
	author->misuses = !one_in(random, 3);
}

static enum action choose_action(struct author *author)
{
	unsigned ticket = random_below(&author->random, author->total_weight);
	enum action action = 0;

	while (ticket >= author->weights[action])
		ticket -= author->weights[action++];
	return action;
}

/* The last event comes again often, which finds what its calls have left behind. */
static int choose_event(struct author *author)
{
	if (!one_in(&author->random, 3))
		author->last_event = (int)random_below(&author->random, author->events);
	return author->last_event;
}

/* False for a stop that would be a misuse, where none is wanted. */
static bool choose_stop(struct step *step, bool may_misuse)
{
	const struct thread *thread = &model.threads[step->thread];

	if (may_misuse || (thread->unrecorded[step->subject] && !thread->open_count))
		return true;
	if (thread->open_count)
		step->subject = thread->open[thread->open_count - 1]->event;
	return thread->open_count;
}

/* False if the step is better left out. */
static bool fill_in(struct author *author, struct step *step)
{
	uint64_t *random = &author->random;
	bool may_misuse = author->misuses && one_in(random, 4);

	switch (step->action) {
	case DO_SPEND:
		step->amount = (int64_t)random_size(random, author->time_bits);
		return true;
	case DO_START:
		return !model_skips_twice(step->thread, step->subject);
	case DO_STOP:
		return choose_stop(step, may_misuse);
	case DO_FLOPS:
	case DO_BYTES:
		step->amount = may_misuse ? -1 : (int64_t)random_size(random, WORK_BITS);
		return true;
	case DO_PUSH:
		step->subject = (int)random_below(random, STAGES);
		return true;
	case DO_POP:
		return may_misuse || model.threads[step->thread].pushed_count;
	case DO_RESUME:
		return may_misuse || model.pauses;
	case DO_SET_CLASS:
		step->amount = random_below(random, CLASSES);
		return true;
	case DO_SWITCH_EVENTS:
	case DO_SWITCH_CLASS:
		step->subject = (int)random_below(random, PATTERNS);
		step->amount = !one_in(random, step->subject ? 2 : 8);
		return true;
	case DO_EXIT_THREAD:
		return step->thread && !model_skips_twice(step->thread, ANY) &&
		       (author->misuses || !model.threads[step->thread].open_count);
	case DO_LOOP:
		step->amount = (author->has_long_loops ? LONG_LOOP : 1) + random_below(random, 40);
		return !model_skips_twice(step->thread, step->subject) &&
		       !model_skips_twice(step->thread, (step->subject + 1) % EVENTS);
	default:
		return true;
	}
}

void make_script(struct script *script, uint64_t seed, bool has_long_loops)
{
	struct author author = {.random = seed, .has_long_loops = has_long_loops};
	size_t length = 1 + random_below(&author.random, MAX_STEPS - 1);
	int thread = 0;

	choose_mix(&author);
	model_begin();
	for (script->count = 0; script->count < length;) {
		struct step step = {.action = choose_action(&author)};

		if (one_in(&author.random, 8))
			thread = (int)random_below(&author.random, author.threads);
		step.thread = thread;
		step.subject = choose_event(&author);
		step.naming = random_below(&author.random, NAMINGS);
		if (fill_in(&author, &step)) {
			script->steps[script->count++] = step;
			unroll(step, model_take);
		}
	}
	script->steps[script->count++] = (struct step){.action = DO_COMPARE, .thread = thread};
}

void print_script(const struct script *script)
{
#define ACTION_NAME(name) #name,
	static const char *const actions[] = {ACTIONS(ACTION_NAME)};
	static const char *const namings[] = {"literal", "string", "handle"};

	for (const struct step *step = script->steps; step < script->steps + script->count;
	     step++) {
		const char *subject = "";

		if (step->action == DO_PUSH)
			subject = stage_names[step->subject];
		else if (step->action == DO_SWITCH_EVENTS || step->action == DO_SWITCH_CLASS)
			subject = patterns[step->subject];
		else if (step->action == DO_START || step->action == DO_STOP ||
			 step->action == DO_LOOP || step->action == DO_ZERO_FLOPS ||
			 step->action == DO_SET_CLASS)
			subject = event_names[step->subject];
		fprintf(stderr, "thread %d: %-13s %-5s %12jd  %s\n", step->thread,
			actions[step->action], subject, (intmax_t)step->amount,
			namings[step->naming]);
	}
}

/* The low bits of the number of rounds say whether they hold work, and a call of the next event. */
void unroll(struct step step, void (*take)(struct step))
{
	int inner = (step.subject + 1) % EVENTS;

	if (step.action != DO_LOOP) {
		take(step);
		return;
	}
	for (int64_t round = 0; round < step.amount; round++) {
		take((struct step){DO_START, step.thread, step.subject, step.naming, 0});
		take((struct step){
			.action = DO_SPEND, .thread = step.thread, .amount = 100 + round % 7});
		if (step.amount & 1)
			take((struct step){
				.action = DO_FLOPS, .thread = step.thread, .amount = round % 3});
		if (step.amount & 2) {
			take((struct step){DO_START, step.thread, inner, step.naming, 0});
			take((struct step){
				.action = DO_SPEND, .thread = step.thread, .amount = 50});
			take((struct step){DO_STOP, step.thread, inner, step.naming, 0});
		}
		take((struct step){DO_STOP, step.thread, step.subject, step.naming, 0});
	}
}
