/* SPDX-License-Identifier: MIT */
/* Random scripts, played to prof and to the model at once. */
#include <prof.h>
#include <semaphore.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "model/compare.h"
#include "model/random.h"
#include "model/script.h"
#include "support/fake_clock.h"
#include "support/process.h"

#define AT_LITERAL_SITE(macro, event) \
	switch (event) {              \
	case 0:                       \
		macro("a");           \
		break;                \
	case 1:                       \
		macro("b");           \
		break;                \
	case 2:                       \
		macro("c");           \
		break;                \
	case 3:                       \
		macro("d");           \
		break;                \
	case 4:                       \
		macro("e");           \
		break;                \
	default:                      \
		macro("f");           \
	}

static struct worker {
	pthread_t thread;
	long id; /* 0 while there is no such thread */
	sem_t turn;
} workers[THREADS];

static sem_t turn_done;

static void start_literal(int event)
{
	AT_LITERAL_SITE(PROF_START, event)
}

static void stop_literal(int event)
{
	AT_LITERAL_SITE(PROF_STOP, event)
}

static void start_or_stop(struct step step)
{
	char name[] = {*event_names[step.subject], 0};
	bool starts = step.action == DO_START;

	if (step.naming == BY_LITERAL)
		(starts ? start_literal : stop_literal)(step.subject);
	else if (step.naming == BY_STRING && starts)
		PROF_START(name);
	else if (step.naming == BY_STRING)
		PROF_STOP(name);
	else if (starts)
		PROF_EVENT_START(prof_event(name));
	else
		PROF_EVENT_STOP(prof_event(name));
}

static int control(struct step step)
{
	switch (step.action) {
	case DO_ZERO_FLOPS:
		return prof_zero_flops(prof_event(event_names[step.subject]));
	case DO_PAUSE:
		return prof_pause();
	case DO_RESUME:
		return prof_resume();
	case DO_SET_CLASS:
		return prof_set_class(prof_event(event_names[step.subject]),
				      class_names[step.amount]);
	case DO_SWITCH_EVENTS:
		return prof_switch_events(patterns[step.subject], (int)step.amount);
	case DO_SWITCH_CLASS:
		return prof_switch_class(patterns[step.subject], (int)step.amount);
	default:
		return prof_reset();
	}
}

static void take(struct step step)
{
	switch (step.action) {
	case DO_SPEND:
		spend(step.amount);
		break;
	case DO_START:
	case DO_STOP:
		start_or_stop(step);
		break;
	case DO_FLOPS:
		PROF_FLOPS(step.amount);
		break;
	case DO_BYTES:
		PROF_BYTES(step.amount);
		break;
	case DO_PUSH:
		PROF_STAGE_PUSH(stage_names[step.subject]);
		break;
	case DO_POP:
		PROF_STAGE_POP();
		break;
	case DO_COMPARE:
		compare_queries(step.thread);
		compare_profile(profile_now());
		break;
	default:
		assert_int_equal(control(step),
				 step.action == DO_RESUME && !model.pauses ? -EINVAL : 0);
	}
	model_take(step);
}

static struct script playing;
static size_t position;

/* Takes the steps up to the next one of another thread, or the thread's own exit. */
static void take_turn(int thread)
{
	for (; position < playing.count; position++) {
		struct step step = playing.steps[position];

		if (step.thread != thread || step.action == DO_EXIT_THREAD)
			return;
		unroll(step, take);
	}
}

static void work(void)
{
	int thread = playing.steps[position].thread;

	workers[thread].id = syscall(SYS_gettid);
	for (;;) {
		sem_wait(&workers[thread].turn);
		if (playing.steps[position].action == DO_EXIT_THREAD)
			return;
		take_turn(thread);
		sem_post(&turn_done);
	}
}

/* Once the kernel has let go of the thread, the next new one is sure to get its log. */
static void end_worker(struct worker *worker)
{
	join_thread(worker->thread);
	while (syscall(SYS_tgkill, getpid(), worker->id, 0) == 0)
		sched_yield();
	worker->id = 0;
}

static void give_turn(struct step first)
{
	struct worker *worker = &workers[first.thread];

	if (!worker->id) {
		sem_init(&worker->turn, 0, 0);
		worker->thread = start_thread(work);
	}
	sem_post(&worker->turn);
	if (first.action != DO_EXIT_THREAD) {
		sem_wait(&turn_done);
		return;
	}
	end_worker(worker);
	model_take(first);
	position++;
}

/* A budget goes by what readings of the clock cost at start-up. After that they are free. */
static void start_prof(void)
{
	assert_int_equal(prof_set("output", "exit.json"), 0);
	charge_readings(allows_estimates ? 15 : 0);
	assert_int_equal(prof_init(NULL, NULL), 0);
	charge_readings(0);
	if (allows_estimates)
		assert_int_equal(prof_reset(), 0);
}

/* So that they want the same place in a thread's cache, until that has grown. */
static void set_events_apart(void)
{
	for (int id = 0; id < EVENTS * 256; id++)
		assert_true(prof_event(id % 256 ? format("unused %d", id) : event_names[id / 256]) >
			    0);
}

static void copy_script(const char *mode)
{
	FILE *file = fopen("script", mode);

	assert_non_null(file);
	assert_int_equal(*mode == 'r' ? fread(&playing, sizeof playing, 1, file)
				      : fwrite(&playing, sizeof playing, 1, file),
			 1);
	assert_int_equal(fclose(file), 0);
}

SCENARIO(play)
{
	allows_estimates = getenv("PROF_BUDGET");
	copy_script("re");
	model_begin();
	start_prof();
	if (playing.count % 2)
		set_events_apart();
	sem_init(&turn_done, 0, 0);
	while (position < playing.count) {
		if (playing.steps[position].thread)
			give_turn(playing.steps[position]);
		else
			take_turn(0);
	}
}

/* prof treats a child that was only forked differently. */
static void become_player(void)
{
	exec_scenario(play);
}

static void play_and_compare_at_exit(void)
{
	copy_script("we");
	unlink("exit.json");
	in_child(become_player);
	model_begin();
	for (size_t i = 0; i < playing.count; i++)
		unroll(playing.steps[i], model_take);
	if (model_skips_twice(0, ANY))
		return;
	model_end();
	compare_profile(load_profile("exit.json"));
}

/* What prof and the comparison say goes to the file "messages". */
static bool passes(const struct script *script)
{
	pid_t pid = fork();
	int status;

	assert_return_code(pid, errno);
	if (pid == 0) {
		assert_non_null(freopen("messages", "w", stderr));
		setvbuf(stderr, NULL, _IONBF, 0);
		playing = *script;
		play_and_compare_at_exit();
		_exit(EXIT_SUCCESS);
	}
	assert_int_equal(waitpid(pid, &status, 0), pid);
	return status == 0;
}

/* Leaves out ever shorter stretches of a script, as long as it still fails. */
static void shrink(struct script *script)
{
	static struct script shorter;

	for (size_t length = script->count / 2; length; length = length * 2 / 3) {
		for (size_t at = 0; at + length <= script->count;) {
			shorter = *script;
			shorter.count -= length;
			memmove(&shorter.steps[at], &shorter.steps[at + length],
				(shorter.count - at) * sizeof *shorter.steps);
			if (passes(&shorter))
				at += length;
			else
				*script = shorter;
		}
	}
}

static void try_script(struct script *script, const char *name)
{
	if (passes(script))
		return;
	shrink(script);
	fprintf(stderr, "%s fails, and so does this part of it:\n", name);
	print_script(script);
	assert_false(passes(script));
	fail_with("%s", read_file("messages"));
}

static void try_seeds(uint64_t count)
{
	struct seeds seeds = seeds_to_try(count);
	static struct script script;

	for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
		make_script(&script, seed, allows_estimates);
		try_script(&script, format("SEED=%ju", (uintmax_t)seed));
	}
}

/* For what few seeds come upon. */
#define TRY(name, ...) \
	try_script(&(struct script){{__VA_ARGS__}, LENGTH(((struct step[]){__VA_ARGS__}))}, name)
#define ON(thread, action, subject, amount)                      \
	{                                                        \
		DO_##action, thread, subject, BY_LITERAL, amount \
	}
#define WAIT ON(0, SPEND, 0, 100)

SCENARIO(exact)
{
	TRY("a walk while an event is open on one thread and finished on another",
	    ON(1, LOOP, 0, 1), ON(0, START, 0, 0), ON(0, COMPARE, 0, 0));
	TRY("a worker that has not noticed, at a reset, that its stage was left", ON(0, PUSH, 1, 0),
	    ON(1, FLOPS, 0, 1), ON(0, POP, 0, 0), ON(0, RESET, 0, 0), WAIT, ON(0, PUSH, 1, 0),
	    ON(1, FLOPS, 0, 1));
	TRY("a worker that is born outside the main stage", ON(0, PUSH, 1, 0), ON(0, RESET, 0, 0),
	    ON(1, FLOPS, 0, 1), WAIT, ON(0, POP, 0, 0), ON(1, LOOP, 0, 1));
	TRY("zeroing the flops of a thread whose log has gone to another", ON(1, LOOP, 0, 5),
	    ON(1, EXIT_THREAD, 0, 0), ON(1, LOOP, 0, 5), ON(0, ZERO_FLOPS, 0, 0),
	    ON(0, COMPARE, 0, 0));
	TRY("a worker that has noticed neither a pop nor a reset", ON(1, START, 0, 0),
	    ON(0, PUSH, 1, 0), ON(1, FLOPS, 0, 1), ON(0, POP, 0, 0), ON(0, RESET, 0, 0), WAIT,
	    ON(0, PUSH, 1, 0));
	try_seeds(50);
}

/* The call after a loop of 256 is the first to go untimed. */
SCENARIO(budgeted)
{
	allows_estimates = true;
	TRY("an untimed call that is open at the end", ON(0, LOOP, 0, 256), ON(0, START, 0, 0),
	    WAIT);
	TRY("an untimed call that spans stages", ON(0, LOOP, 0, 256), ON(0, START, 0, 0),
	    ON(0, PUSH, 1, 0), WAIT, ON(0, STOP, 0, 0));
	TRY("an untimed call that outlasts its caller", ON(0, START, 1, 0), ON(0, LOOP, 0, 256),
	    ON(0, START, 0, 0), ON(0, STOP, 1, 0), WAIT, ON(0, STOP, 0, 0));
	TRY("an untimed call at the root, where the timed ones were inside another event",
	    ON(0, START, 0, 0), ON(0, START, 1, 0), ON(0, STOP, 0, 0), ON(0, LOOP, 0, 256),
	    ON(0, STOP, 1, 0), ON(0, START, 0, 0), WAIT);
	try_seeds(12);
}

CLOCK_TEST(every_figure_is_the_models)
{
	assert_quiet(run_scenario(exact, .timeout_s = 3600));
}

CLOCK_TEST(under_a_budget_every_figure_is_the_models_or_is_flagged)
{
	assert_quiet(run_scenario(budgeted, .env = {"PROF_BUDGET=1%"}, .timeout_s = 3600));
}
