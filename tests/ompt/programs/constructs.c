/* SPDX-License-Identifier: MIT */
/* The argument picks a case. The tests find a construct's line by the comment on it. */
#include <errno.h>
#include <omp.h>
#include <prof_ompt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : abort())

static int counter;

static void count(void)
{
	__atomic_fetch_add(&counter, 1, __ATOMIC_SEQ_CST);
}

static void await_count(int value)
{
	while (__atomic_load_n(&counter, __ATOMIC_SEQ_CST) < value)
		usleep(100);
}

static void sharing(void)
{
	for (int round = 0; round < 4; round++) {
#pragma omp parallel num_threads(3) /* sharing */
		{
#pragma omp for schedule(dynamic) nowait
			for (int i = 0; i < 9; i++)
				count();
#pragma omp barrier
			PROF_START("mine");
#pragma omp single nowait
			count();
			PROF_STOP("mine");
#pragma omp critical
			count();
#pragma omp master
			count();
		}
	}
	CHECK(counter == 4 * 14);
}

/* clang warns of the conversions in the code that it generates for a taskloop. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"
static void others(void)
{
#pragma omp parallel num_threads(3)
	{
#pragma omp sections
		{
#pragma omp section
			count();
#pragma omp section
			count();
		}
#pragma omp for ordered schedule(dynamic)
		for (int i = 0; i < 7; i++) {
#pragma omp ordered
			count();
		}
#pragma omp master
#pragma omp taskloop num_tasks(4)
		for (unsigned long i = 0; i < 8; i++)
			count();
	}
#pragma omp teams distribute num_teams(2)
	for (int i = 0; i < 4; i++)
		count();
	CHECK(counter == 21);
}
#pragma GCC diagnostic pop

static void region(void)
{
#pragma omp parallel num_threads(3) /* region */
	{
		PROF_START("body");
		PROF_FLOPS(10);
		PROF_STOP("body");
	}
}

static void callers(void)
{
	PROF_START("a");
	region();
	PROF_START("b");
	region();
	region();
	PROF_STOP("b");
	PROF_STOP("a");
	PROF_STAGE_PUSH("late");
	PROF_START("c");
	region();
	PROF_STOP("c");
	PROF_STAGE_POP();
}

static void idle(void)
{
	PROF_START("around");
#pragma omp parallel num_threads(2) /* idle */
	{
		count();
		await_count(2);
		if (omp_get_thread_num() == 0)
			usleep(20000);
	}
	PROF_STOP("around");
	usleep(100000);
	region();
}

static void nested(void)
{
	omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2) /* nested */
	region();
}

static void locks(void)
{
	omp_nest_lock_t nest;
	omp_lock_t lock;

	omp_init_lock(&lock);
	omp_init_nest_lock(&nest);
#pragma omp parallel num_threads(2)
	{
		if (omp_get_thread_num() == 0) {
			omp_set_lock(&lock);
			count();
			await_count(2);
			omp_unset_lock(&lock);
		} else {
			await_count(1);
			CHECK(!omp_test_lock(&lock));
			count();
			omp_set_lock(&lock);
			omp_unset_lock(&lock);
		}
	}
	omp_set_nest_lock(&nest);
	omp_set_nest_lock(&nest);
}

static void split(int depth)
{
	count();
	if (!depth)
		return;
	for (int half = 0; half < 2; half++) {
#pragma omp task
		split(depth - 1);
	}
#pragma omp taskwait
}

static void recursion(void)
{
#pragma omp parallel num_threads(3)
#pragma omp single
	split(8);
	CHECK(counter == 511);
}

static void spawn_untied(void)
{
	for (int i = 0; i < 500; i++) {
#pragma omp task untied
		{
#pragma omp task untied
			count();
#pragma omp taskyield
#pragma omp taskwait
			count();
		}
	}
}

static void untied(void)
{
	PROF_START("serial");
	spawn_untied();
	PROF_STOP("serial");
#pragma omp parallel num_threads(3)
	{
		PROF_START("mine");
		spawn_untied();
#pragma omp barrier
		PROF_STOP("mine");
		spawn_untied();
	}
	CHECK(counter == 7 * 1000);
}

/* The primary thread stays busy, so the worker runs the tasks in the last barrier. */
static void last_barrier(void)
{
	PROF_START("around");
#pragma omp parallel num_threads(2)
	if (omp_get_thread_num() == 0) {
		CHECK(prof_ompt_push(1, "mine/") == 0);
		for (int i = 0; i < 5; i++) {
#pragma omp task
			count();
		}
		CHECK(prof_ompt_pop() == 0);
		await_count(5);
	}
	PROF_STOP("around");
}

static void scopes(void)
{
	char prefix[300] = "a/";
	int depth = 0;

	CHECK(prof_ompt_push(1, prefix) == 0);
	memset(prefix, 'x', sizeof prefix - 1);
	CHECK(prof_ompt_push(1, prefix) == -ENAMETOOLONG);
	region();
	CHECK(prof_ompt_push(0, "b/") == 0);
	region();
	CHECK(prof_ompt_push(1, NULL) == 0);
	region();
	CHECK(prof_ompt_pop() == 0 && prof_ompt_pop() == 0);
	region();
	CHECK(prof_ompt_push(0, NULL) == 0);
#pragma omp parallel num_threads(2)
	CHECK(prof_ompt_pop() == -EINVAL && prof_ompt_push(1, "left/") == 0);
	CHECK(prof_ompt_pop() == 0 && prof_ompt_pop() == 0 && prof_ompt_pop() == -EINVAL);
	while (prof_ompt_push(1, NULL) == 0)
		depth++;
	CHECK(depth == 64);
	region();
}

static void teams(void)
{
#pragma omp teams num_teams(2) thread_limit(2) /* teams */
#pragma omp parallel
	count();
	region();
}

static void paused(void)
{
	region();
	prof_reset();
	prof_pause();
	region();
	prof_resume();
	region();
}

/* Enough short constructs for a budget to begin sampling them. */
static void brief(void)
{
	for (int round = 0; round < 2000; round++) {
#pragma omp parallel num_threads(round % 100 ? 1 : 2)
		{
#pragma omp critical
			count();
#pragma omp task
			count();
		}
	}
}

/* The other thread runs each task, which ends only once this one is about to wait for it. */
static void dependences(void)
{
	int x = 0;

#pragma omp parallel num_threads(2)
	if (omp_get_thread_num() == 0) {
#pragma omp task depend(out : x)
		count(), await_count(2), usleep(30000), x++;
		await_count(1);
		count();
#pragma omp taskwait depend(in : x)
#pragma omp task depend(out : x)
		count(), await_count(4), usleep(30000), x++;
		await_count(3);
		count();
#pragma omp task if (0) depend(in : x)
		CHECK(x == 2);
	}
}

/* gcc's omp.h lacks the call, and libgomp too. */
#ifndef KMP_VERSION_MAJOR
int omp_control_tool(int command, int modifier, void *arg) __attribute__((weak));
#endif

static void control(void)
{
	enum {
		START = 1,
		PAUSE,
		FLUSH,
		END,
		UNKNOWN = 64
	};
	enum {
		SUCCESS,
		IGNORED
	};

	region();
	CHECK(omp_control_tool(START, 0, NULL) == SUCCESS);
	CHECK(omp_control_tool(PAUSE, 0, NULL) == SUCCESS);
	CHECK(omp_control_tool(PAUSE, 0, NULL) == SUCCESS);
	region();
	CHECK(omp_control_tool(FLUSH, 0, NULL) == SUCCESS && !rename("p.json", "flushed.json"));
	CHECK(omp_control_tool(START, 0, NULL) == SUCCESS);
	region();
	CHECK(omp_control_tool(UNKNOWN, 0, NULL) == IGNORED);
	CHECK(omp_control_tool(END, 0, NULL) == SUCCESS);
	CHECK(omp_control_tool(START, 0, NULL) == IGNORED);
	region();
}

int main(int argc, char **argv)
{
	static const struct {
		const char *name;
		void (*run)(void);
	} cases[] = {
		{"sharing", sharing}, {"callers", callers},
		{"idle", idle},       {"nested", nested},
		{"locks", locks},     {"recursion", recursion},
		{"untied", untied},   {"last_barrier", last_barrier},
		{"scopes", scopes},   {"teams", teams},
		{"paused", paused},   {"others", others},
		{"brief", brief},     {"dependences", dependences},
		{"control", control},
	};

	for (size_t i = 0; argc == 2 && i < sizeof cases / sizeof *cases; i++) {
		if (!strcmp(argv[1], cases[i].name)) {
			cases[i].run();
			return 0;
		}
	}
	return 2;
}
