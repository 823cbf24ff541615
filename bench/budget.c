/* SPDX-License-Identifier: MIT */
/*
 * What PROF_BUDGET=1% saves, and how good its estimates are. A budget is fixed when prof starts, so
 * each measurement is made in a child, against a yardstick that is timed in turn with it there.
 */
#include <prof.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases.h"
#include "measure.h"
#include "solver.h"

enum {
	ROUNDS = 201,
	PAIRS = 40 * PAIRS_STEP,
	CALLS = 10000000,
	CALLS_PER_ROUND = 16000,
	EVENT_NS = 200,
	LONG_CALL = 10, /* times the others */
	PERIOD = 16,
	SOLVES = 7,
	TURNS = 9,
};

struct result {
	double value, error;
};

static struct result in_child(const char *budget, struct result (*measure)(long), long argument)
{
	struct result *shared = mmap(NULL, sizeof *shared, PROT_READ | PROT_WRITE,
				     MAP_SHARED | MAP_ANONYMOUS, -1, 0),
		      result;
	int status = 1;

	(void)fflush(stdout);
	if (shared != MAP_FAILED && fork() == 0) {
		/* It would warn of each event that counting alone is over the budget. */
		close(STDERR_FILENO);
		prof_set("budget", budget);
		*shared = measure(argument);
		_exit(0);
	}
	if (wait(&status) < 0 || status)
		give_up("a measurement failed, or prof did not count every call");
	result = *shared;
	munmap(shared, sizeof *shared);
	return result;
}

static struct prof_perf_info info_of(const char *name)
{
	struct prof_perf_info info;

	if (prof_get_perf_info(PROF_STAGE_ALL, prof_event(name), &info))
		give_up("no figures");
	return info;
}

static double time_ns(void (*run)(uint64_t), uint64_t count)
{
	double start = now_ns();

	run(count);
	return now_ns() - start;
}

static struct result empty_event(long unused)
{
	double ratios[ROUNDS];
	struct spread ratio;

	(void)unused;
	for (int i = 0; i < ROUNDS; i++) {
		double before = time_ns(read_counter_twice, PAIRS), ns = time_ns(one_event, PAIRS);

		ratios[i] = 2 * ns / (before + time_ns(read_counter_twice, PAIRS));
	}
	if (info_of("one").calls != (uint64_t)ROUNDS * PAIRS)
		give_up("calls are missing");
	ratio = spread_of(ratios, ROUNDS);
	return (struct result){ratio.median, (ratio.high - ratio.low) / 2};
}

static uint64_t chain = 1, steps, long_steps;

/* Each step waits for the one before, in this call or the last, so calls cannot overlap. */
__attribute__((noinline)) static void work(uint64_t call)
{
	uint64_t value = chain;

	for (uint64_t left = call % PERIOD ? steps : long_steps; left; left--)
		value = (value ^ value >> 29) * 0xbf58476d1ce4e5b9U;
	chain = value;
}

static void bare_loop(uint64_t calls)
{
	for (uint64_t i = 0; i < calls; i++)
		work(i);
}

static void timed_loop(uint64_t calls)
{
	for (uint64_t i = 0; i < calls; i++) {
		PROF_START("work");
		work(i);
		PROF_STOP("work");
	}
}

static struct result estimate(long long_call)
{
	double tries[ROUNDS], bare_ns = 0;
	struct prof_perf_info info;

	steps = long_steps = 100;
	for (int i = 0; i < ROUNDS; i++)
		tries[i] = time_ns(bare_loop, 1000) / 1000;
	steps = (uint64_t)(100 * EVENT_NS / spread_of(tries, ROUNDS).median);
	long_steps = steps * (uint64_t)long_call;
	for (int i = 0; i < CALLS / CALLS_PER_ROUND; i++) {
		bare_ns += time_ns(bare_loop, CALLS_PER_ROUND);
		timed_loop(CALLS_PER_ROUND);
	}
	info = info_of("work");
	if (info.calls != CALLS || info.untimed_calls < CALLS / 2)
		give_up("calls are missing, or were not sampled");
	return (struct result){info.time_s * 1e9 / bare_ns - 1, info.time_error_s * 1e9 / bare_ns};
}

/* The slowdown, and the bare time of a row. */
static struct result solver(long side)
{
	double ratios[SOLVES], rows_ns[SOLVES];
	uint64_t rows = solve_with_rows(side);

	for (int i = 0; i < SOLVES; i++) {
		double start = now_ns(), bare_rows = (double)solve_bare(side), middle = now_ns();

		rows += solve_with_rows(side);
		ratios[i] = (now_ns() - middle) / (middle - start);
		rows_ns[i] = (middle - start) / bare_rows;
	}
	if (info_of("matvec row").calls + info_of("dot row").calls + info_of("waxpy row").calls !=
	    rows)
		give_up("calls are missing");
	return (struct result){spread_of(ratios, SOLVES).median - 1,
			       spread_of(rows_ns, SOLVES).median};
}

static void compare_solvers(long side)
{
	double full[TURNS], budgeted[TURNS], shares[TURNS], row_ns = 0;
	struct spread share;

	for (int i = 0; i < TURNS; i++) {
		struct result result = in_child("0", solver, side);

		full[i] = result.value;
		row_ns = result.error;
		budgeted[i] = in_child("1%", solver, side).value;
		shares[i] = budgeted[i] / full[i];
	}
	share = spread_of(shares, TURNS);
	printf("  solver, rows of %3ld (%3.0f ns)   %+.0f%% in full, %+.0f%% under the budget: "
	       "%.2f of it "
	       "(quartiles %.2f to %.2f; target 0.5)\n",
	       side, row_ns, 100 * spread_of(full, TURNS).median,
	       100 * spread_of(budgeted, TURNS).median, share.median, share.low, share.high);
}

int main(void)
{
	struct result result;

	prof_set("output", "none");
	puts("PROF_BUDGET=1%");
	result = in_child("1%", empty_event, 0);
	printf("  an empty event                 %.2f times the floor (+-%.2f; target 0.35)\n",
	       result.value, result.error);
	result = in_child("1%", estimate, 1);
	printf("  estimate of a 200 ns event     %+.1f%% (it says +-%.1f%%; target 5%%)\n",
	       100 * result.value, 100 * result.error);
	result = in_child("1%", estimate, LONG_CALL);
	printf("  with every 16th call 10 times  %+.1f%% (it says +-%.1f%%; target 5%%)\n",
	       100 * result.value, 100 * result.error);
	compare_solvers(32);
	compare_solvers(128);
	return 0;
}
