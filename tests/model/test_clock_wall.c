/* SPDX-License-Identifier: MIT */
/* Random schedules of several threads, whose wall times are held against the exact unions. */
#include <math.h>
#include <pthread.h>
#include <semaphore.h>

#include "model/random.h"
#include "support/fake_clock.h"
#include "support/record.h"

enum {
	MOST_THREADS = 8,
	MOST_STEPS = 40000,
	EVENTS = 2,
};

enum act {
	START,
	STOP,
	JOIN_TEAM,
	LEAVE_TEAM,
	EXIT,
};

static const char *const names[EVENTS] = {"a", "b"};

static struct step {
	int64_t ns;
	unsigned thread, event, number;
	enum act act;
} steps[MOST_STEPS];
static unsigned step_count;

static struct actor {
	pthread_t thread;
	sem_t turn;
	bool is_alive;
} actors[MOST_THREADS];
static sem_t finished;
static const struct step *present;
static prof_place_t team;

static void plan(int64_t ns, unsigned thread, enum act act, unsigned event)
{
	assert_true(step_count < MOST_STEPS);
	steps[step_count] = (struct step){ns, thread, event, step_count, act};
	step_count++;
}

static int64_t plan_call(int64_t ns, unsigned thread, unsigned event, int64_t length)
{
	plan(ns, thread, START, event);
	plan(ns + length, thread, STOP, event);
	return ns + length;
}

static int by_time(const void *left, const void *right)
{
	const struct step *a = left, *b = right;

	if (a->ns != b->ns)
		return a->ns < b->ns ? -1 : 1;
	return a->number < b->number ? -1 : 1;
}

/* Only one thread acts at a time. It takes all the steps in a row that are its own. */
static void *act(void *arg)
{
	struct actor *actor = arg;

	for (sem_wait(&actor->turn); present->act != EXIT;) {
		if (present->act == START)
			PROF_START(names[present->event]);
		else if (present->act == STOP)
			PROF_STOP(names[present->event]);
		else
			assert_int_equal(prof_set_place(present->act == JOIN_TEAM ? team : 0), 0);
		if (present + 1 < steps + step_count && present[1].thread == present->thread) {
			spend(present[1].ns - present->ns);
			present++;
		} else {
			sem_post(&finished);
			sem_wait(&actor->turn);
		}
	}
	sem_post(&finished);
	return NULL;
}

/* Those that have no step to exit stay, idle, as the threads of a pool do. */
static void perform(void)
{
	int64_t now = 0;

	qsort(steps, step_count, sizeof *steps, by_time);
	sem_init(&finished, 0, 0);
	PROF_START("outer");
	team = prof_get_place();
	for (present = steps; present < steps + step_count; now = present++->ns) {
		struct actor *actor = &actors[present->thread];

		spend(present->ns - now);
		if (!actor->is_alive) {
			sem_init(&actor->turn, 0, 0);
			assert_int_equal(pthread_create(&actor->thread, NULL, act, actor), 0);
		}
		sem_post(&actor->turn);
		sem_wait(&finished);
		actor->is_alive = present->act != EXIT;
		if (!actor->is_alive)
			pthread_join(actor->thread, NULL);
	}
	PROF_STOP("outer");
}

/* Of one event, up to the last step. With is_inner, only while its thread is in the other too. */
static double union_s(unsigned event, bool is_inner)
{
	bool is_open[MOST_THREADS][EVENTS] = {{false}};
	int64_t covered = 0;

	for (unsigned i = 0; i + 1 < step_count; i++) {
		bool is_covered = false;

		if (steps[i].act <= STOP)
			is_open[steps[i].thread][steps[i].event] = steps[i].act == START;
		for (unsigned thread = 0; thread < MOST_THREADS; thread++)
			is_covered |=
				is_open[thread][event] && (!is_inner || is_open[thread][!event]);
		covered += is_covered ? steps[i + 1].ns - steps[i].ns : 0;
	}
	return (double)covered / 1e9;
}

static uint64_t seed_of_scenario(void)
{
	return strtoull(scenario_argv[1], NULL, 10);
}

static void for_seeds(void (*scenario)(void), uint64_t count)
{
	struct seeds seeds = seeds_to_try(count);

	for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
		const struct run *run = run_scenario(scenario, .env = {"PROF_OUTPUT=none"},
						     .args = {format("%ju", (uintmax_t)seed)});

		if (run->status != 0)
			fail_with("SEED=%ju: %s", (uintmax_t)seed, run->err);
	}
}

/* From 100 us up to so many powers of two more. */
static int64_t long_length(uint64_t *state, unsigned bits)
{
	return 100 * US + (int64_t)random_size(state, bits) * 10 * US;
}

/* Each thread has its own pace, so calls of all lengths lie across, within and beside others. */
SCENARIO(long_calls)
{
	uint64_t state = seed_of_scenario();
	unsigned threads = 2 + random_below(&state, MOST_THREADS - 1);
	bool come_and_go = one_in(&state, 2);
	const json_t *profile, *node;
	double inner_s = 0;
	size_t i;

	for (unsigned thread = 0; thread < threads; thread++) {
		unsigned bits = 1 + random_below(&state, 12),
			 idleness = random_below(&state, 3 * threads);
		int64_t ns = 0;

		for (int calls = 0; calls < 300 && (ns < 400 * MS || calls < 3); calls++) {
			int64_t start = ns + idleness * (long_length(&state, bits) - 100 * US);

			if (calls && one_in(&state, 3)) {
				ns = plan_call(start, thread, 1, long_length(&state, bits));
			} else {
				plan(start, thread, START, 0);
				ns = plan_call(start + long_length(&state, bits), thread, 1,
					       long_length(&state, bits));
				plan(ns, thread, STOP, 0);
			}
			if (come_and_go && one_in(&state, 20))
				plan(ns, thread, EXIT, 0);
		}
	}
	perform();
	profile = profile_now();
	for (unsigned event = 0; event < EVENTS; event++) {
		assert_near(info_of(names[event]).wall_s, union_s(event, false), 0.05);
		assert_near(real_of(event_row(profile, "main", names[event]), "wall_s"),
			    union_s(event, false), 0.05);
		assert_int_equal(info_of(names[event]).flags, 0);
	}
	json_array_foreach(member(profile, "tree"), i, node)
	{
		if (strcmp(text_of(node, "name"), "b") == 0 &&
		    !json_is_null(member(node, "parent")))
			inner_s = real_of(node, "wall_s");
	}
	assert_near(inner_s, union_s(1, true), 0.05);
}

TEST(calls_of_100_microseconds_or_more_have_their_union_to_5_percent)
{
	for_seeds(long_calls, 60);
}

static int64_t plan_loop(uint64_t *state, int64_t ns, unsigned thread, unsigned calls,
			 unsigned most_ns)
{
	while (calls--)
		ns = plan_call(ns + most_ns / 64, thread, 0,
			       most_ns / 2 + random_below(state, most_ns / 2));
	return ns;
}

/* The slowest thread changes from region to region, and serial work lies between them. */
static void plan_regions(uint64_t *state, bool are_new_threads)
{
	unsigned threads = 2 + random_below(state, 5), most_ns = 500U << random_below(state, 8);
	unsigned calls = 1 + random_below(state, 40),
		 serial_ns = 100000 + random_below(state, 1000000);
	int64_t end = 0;

	for (int region = 0; region < 25; region++) {
		int64_t start = end + serial_ns;

		for (unsigned thread = 0; thread < threads; thread++) {
			int64_t ns =
				start + (are_new_threads
						 ? thread * random_below(state, 2 * calls * most_ns)
						 : 0);

			if (!are_new_threads)
				plan(ns, thread, JOIN_TEAM, 0);
			ns = plan_loop(state, ns, thread, calls + random_below(state, calls),
				       most_ns);
			plan(ns, thread, are_new_threads ? EXIT : LEAVE_TEAM, 0);
			end = ns > end ? ns : end;
		}
	}
}

static void assert_short_calls(bool are_new_threads)
{
	uint64_t state = seed_of_scenario();

	plan_regions(&state, are_new_threads);
	perform();
	assert_near(info_of("a").wall_s, union_s(0, false), 0.10);
	assert_int_equal(info_of("a").flags, 0);
}

SCENARIO(parallel_loops)
{
	assert_short_calls(false);
}

SCENARIO(short_lived_threads)
{
	assert_short_calls(true);
}

TEST(short_calls_in_parallel_loops_have_their_union_to_10_percent)
{
	for_seeds(parallel_loops, 30);
}

TEST(short_calls_of_short_lived_threads_have_their_union_to_10_percent)
{
	for_seeds(short_lived_threads, 30);
}

/* Frequent short calls with pauses between, which may fall together or take turns. */
SCENARIO(scattered_calls)
{
	uint64_t state = seed_of_scenario();
	unsigned threads = 2 + random_below(&state, 3), most_ns = 250U << random_below(&state, 8);
	unsigned idleness = 1 + random_below(&state, 12);
	struct prof_perf_info info;

	for (unsigned thread = 0; thread < threads; thread++)
		for (int64_t ns = 0, calls = 0; calls < 1000; calls++)
			ns = plan_call(ns + random_below(&state, idleness * most_ns), thread, 0,
				       1 + random_below(&state, most_ns));
	perform();
	info = info_of("a");
	assert_true(info.wall_s >= info.max_thread_s && info.wall_s <= info.time_s);
	if (info.flags & PROF_INFO_BOUNDED)
		assert_true(info.wall_s < 1.05 * union_s(0, false));
	else
		assert_near(info.wall_s, union_s(0, false), 0.10);
}

TEST(a_wall_time_that_is_not_known_to_10_percent_is_marked_as_a_lower_bound)
{
	for_seeds(scattered_calls, 30);
}
