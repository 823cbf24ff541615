/* SPDX-License-Identifier: MIT */
/* Times one case whenever the driver asks. */
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>

#include "../cases.h"
#include "../measure.h"
#include "worker.h"

enum {
	FLOOR_PAIRS = 4000,
	COMPANY_PAIRS = 100,
};

static cpu_set_t processors;
static sem_t wanted;
static atomic_bool is_wanted, is_busy;

/* Virtual processors differ from moment to moment, so all tools take the same one. */
static void move_to_processor(int rank)
{
	for (size_t i = 0; i < CPU_SETSIZE; i++) {
		if (CPU_ISSET(i, &processors) && rank-- == 0) {
			cpu_set_t one;

			CPU_ZERO(&one);
			CPU_SET(i, &one);
			sched_setaffinity(0, sizeof one, &one);
		}
	}
}

/* The second thread calls the same event for as long as the first is being timed. */
static void *keep_company(void *unused)
{
	move_to_processor(1);
	tool_start_thread();
	while (sem_wait(&wanted) == 0) {
		uint64_t pairs = 0;

		is_busy = true;
		for (; is_wanted; pairs += COMPANY_PAIRS)
			one_event(COMPANY_PAIRS);
		expect_calls(pairs);
		is_busy = false;
	}
	return unused;
}

static void set_company(bool on)
{
	static pthread_t thread;
	static bool exists;

	if (!exists &&
	    (sem_init(&wanted, 0, 0) || pthread_create(&thread, NULL, keep_company, NULL)))
		give_up("cannot start a thread");
	exists = true;
	is_wanted = on;
	if (on)
		sem_post(&wanted);
	while (is_busy != on)
		sched_yield();
}

static double time_floor_ns(void)
{
	double start = now_ns();

	read_counter_twice(FLOOR_PAIRS);
	return (now_ns() - start) / FLOOR_PAIRS;
}

/* Another process has had the caches, so each part is run once before it is timed. */
static struct turn time_case(const struct bench_case *bench)
{
	double start, bare_ns = 0, floor_ns, pairs, added_ns;

	if (run_bare(bench)) {
		start = now_ns();
		run_bare(bench);
		bare_ns = now_ns() - start;
	}
	run_case(bench, tool.pairs);
	floor_ns = time_floor_ns();
	start = now_ns();
	pairs = (double)run_case(bench, tool.pairs);
	added_ns = now_ns() - start - bare_ns;
	return (struct turn){(floor_ns + time_floor_ns()) / 2, added_ns / pairs,
			     bare_ns > 0 ? added_ns / bare_ns : 0};
}

static void answer(const void *message, size_t size)
{
	if (fwrite(message, size, 1, stdout) != 1 || fflush(stdout))
		give_up("%s: the driver has gone", tool.name);
}

#define COPY(field, text) (void)snprintf(field, sizeof(field), "%s", (text) ? (text) : "")

static void make_offer(const char *why_left_out)
{
	struct offer offer = {.period = tool.period};

	COPY(offer.tool, tool.name);
	COPY(offer.why_left_out, why_left_out);
	for (size_t i = 0; i < CASES; i++) {
		const char *reason = why_not(&cases[i]);

		if (!reason && cases[i].need == THREADS && CPU_COUNT(&processors) < 2)
			reason = "has only one processor here";
		COPY(offer.cases[i].name, cases[i].name);
		COPY(offer.cases[i].why_not, reason);
	}
	answer(&offer, sizeof offer);
}

void serve_turns(const char *why_left_out)
{
	int which;

	if (sched_getaffinity(0, sizeof processors, &processors))
		give_up("cannot tell which processors to use");
	move_to_processor(0);
	make_offer(why_left_out);
	while ((which = getchar()) != EOF && which < CASES) {
		const struct bench_case *bench = &cases[which];
		struct turn turn;

		if (bench->need == THREADS)
			set_company(true);
		turn = time_case(bench);
		if (bench->need == THREADS)
			set_company(false);
		answer(&turn, sizeof turn);
	}
}
