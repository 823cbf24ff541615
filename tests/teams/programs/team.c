/* SPDX-License-Identifier: MIT */
/* The argument picks a case, which runs inside an event of that name. It may be a library too. */
#include <errno.h>
#include <omp.h>
#include <prof.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

#define CHECK(condition) ((condition) ? (void)0 : abort())

static int work_done;

static void work(void)
{
	PROF_FLOPS(1);
	PROF_BYTES(8);
	__atomic_fetch_add(&work_done, 1, __ATOMIC_SEQ_CST);
}

static void kernel(void)
{
	PROF_START("kernel");
	work();
	PROF_STOP("kernel");
}

static void await_work(int amount)
{
	while (__atomic_load_n(&work_done, __ATOMIC_SEQ_CST) < amount)
		usleep(100);
}

static void plain(void)
{
	for (int round = 0; round < 4; round++) {
		int numbers = 0;

#pragma omp parallel num_threads(3) reduction(+ : numbers) /* plain */
		{
			kernel();
			numbers += omp_get_thread_num();
		}
		CHECK(numbers == 0 + 1 + 2);
	}
}

#define PRAGMA(text) _Pragma(#text)

/* No thread can take all of a loop, since its first turn waits for another's. */
#define LOOP(...)                                                   \
	do {                                                        \
		int goal = work_done + 2;                           \
		PRAGMA(omp parallel for num_threads(2) __VA_ARGS__) \
		for (long i = 5; i < 305; i += 3) {                 \
			kernel();                                   \
			await_work(goal);                           \
		}                                                   \
	} while (0)

static void forms(void)
{
	int sum = 0;

	omp_set_schedule(omp_sched_dynamic, 2);
	LOOP(schedule(dynamic, 7));
	LOOP(schedule(monotonic : dynamic));
	LOOP(schedule(guided));
	LOOP(schedule(monotonic : guided, 3));
	LOOP(schedule(runtime));
	LOOP(schedule(monotonic : runtime));
#pragma omp parallel sections num_threads(2)
	{
#pragma omp section
		kernel(), await_work(602);
#pragma omp section
		kernel(), await_work(602);
	}
#pragma omp parallel num_threads(2) reduction(task, + : sum)
	for (int i = 0; i < 49; i++) {
#pragma omp task in_reduction(+ : sum)
		kernel(), sum++;
	}
	CHECK(sum == 98);
}

static void orphans(void)
{
#pragma omp parallel num_threads(3)
	work();
}

static void nested(void)
{
	omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
	{
		PROF_START("middle");
#pragma omp parallel num_threads(3)
		kernel();
		PROF_STOP("middle");
	}
}

/* clang warns of the conversions in the code that it generates for a taskloop. */
#pragma GCC diagnostic ignored "-Wsign-conversion"

/* The primary thread stays busy, so the worker runs the tasks at the last barrier. */
static void late_tasks(void)
{
#pragma omp parallel num_threads(2)
	if (omp_get_thread_num() == 0) {
		for (int i = 0; i < 10; i++) {
#pragma omp task
			{
				work();
#pragma omp task
				kernel();
			}
		}
#pragma omp taskloop nogroup num_tasks(5)
		for (unsigned long i = 0; i < 10; i++)
			kernel();
		await_work(30);
	}
}

#define FOUR(each, name) each(name##0) each(name##1) each(name##2) each(name##3)
#define SIXTEEN(each, name) \
	FOUR(each, name##0) FOUR(each, name##1) FOUR(each, name##2) FOUR(each, name##3)
#define DECLARE(name) int name = next++;
#define EXPECT(name) CHECK((name) == expected++);

/* clang passes each as an argument. */
static void variables(void)
{
	int next = 0;

	FOUR(DECLARE, a) SIXTEEN(DECLARE, b) SIXTEEN(DECLARE, c) SIXTEEN(DECLARE, d);
#pragma omp parallel num_threads(3)
	{
		int expected = 0;

		FOUR(EXPECT, a) work();
	}
#pragma omp parallel num_threads(3)
	{
		int expected = 0;

		FOUR(EXPECT, a) EXPECT(b00) work();
	}
#pragma omp parallel num_threads(3)
	{
		int expected = 0;

		FOUR(EXPECT, a) SIXTEEN(EXPECT, b) work();
	}
#pragma omp parallel num_threads(3)
	{
		int expected = 0;

		FOUR(EXPECT, a) SIXTEEN(EXPECT, b) SIXTEEN(EXPECT, c) SIXTEEN(EXPECT, d) work();
	}
}

static void teams(void)
{
#pragma omp teams num_teams(2) thread_limit(1)
	kernel();
}

/* A task at a region's last barrier opens the next, perhaps before the worker has started. */
static void descend(int depth)
{
	if (!depth)
		return;
#pragma omp parallel num_threads(2)
	{
		work();
		if (omp_get_thread_num() == 0) {
#pragma omp task
			descend(depth - 1);
		}
	}
}

static void recursion(void)
{
	omp_set_max_active_levels(3);
	for (int round = 0; round < 20; round++)
		descend(3);
}

static void open_on_fiber(void)
{
#pragma omp parallel num_threads(1)
	kernel();
}

__attribute__((noinline)) static void switch_in_a_late_task(stack_t stack)
{
	static ucontext_t fiber, back;

#pragma omp parallel num_threads(4)
	{
		work();
		if (omp_get_thread_num() == 0) {
#pragma omp task
			{
				getcontext(&fiber);
				fiber.uc_stack = stack;
				fiber.uc_link = &back;
				makecontext(&fiber, open_on_fiber, 0);
				swapcontext(&back, &fiber);
			}
		}
	}
}

/* The same, from a stack that lies above the outer region's. */
static void fibers(void)
{
	char stack[1 << 18];

	for (int round = 0; round < 500; round++)
		switch_in_a_late_task((stack_t){.ss_sp = stack, .ss_size = sizeof stack});
}

static void waits(void)
{
#pragma omp parallel num_threads(2)
	{
#pragma omp task
		{
			work();
#pragma omp taskwait
		}
#pragma omp taskwait
#pragma omp barrier
		work();
	}
}

/* The kernel takes 40 ms on the primary thread and 10 ms on the others. */
static void rate(void)
{
#pragma omp parallel num_threads(4) /* rate */
	{
		PROF_START("kernel");
		usleep(omp_get_thread_num() ? 10000 : 40000);
		work();
		PROF_STOP("kernel");
	}
}

static void *open_regions(void *unused)
{
	for (int round = 0; round < 10; round++)
		orphans();
	return unused;
}

/* A thread that is in no event opens regions while the main one is in one. */
static void other_thread(void)
{
	pthread_t thread;

	CHECK(!pthread_create(&thread, NULL, open_regions, NULL) && !pthread_join(thread, NULL));
	work_done = 0;
}

static void by_hand(void)
{
	prof_place_t place = prof_get_place();

#pragma omp parallel num_threads(3)
	{
		prof_set_place(place);
		kernel();
		prof_set_place(0);
	}
}

static void many(void)
{
	const char *rounds = getenv("ROUNDS");

	for (long round = rounds ? strtol(rounds, NULL, 10) : 1; round > 0; round--) {
#pragma omp parallel num_threads(2)
		kernel();
	}
}

static void keeps_errno(void)
{
	orphans();
	errno = EDOM;
#pragma omp parallel num_threads(1)
	CHECK(errno == EDOM), errno = ERANGE;
	CHECK(errno == ERANGE);
}

static void run_in_event(const char *name, void (*run)(void))
{
	struct prof_perf_info info = {0};

	work_done = 0;
	PROF_EVENT_START(prof_event(name));
	run();
	PROF_EVENT_STOP(prof_event(name));
	if (getenv("UNCHECKED") ||
	    prof_get_perf_info(prof_stage("main"), prof_event(name), &info) != 0 || !info.calls)
		return;
	CHECK(info.flops == (double)info.calls * (unsigned)work_done &&
	      info.bytes == 8 * info.calls * (unsigned)work_done);
}

int run_case(const char *name);

int run_case(const char *name)
{
#define CASE(run)         \
	{                 \
#run, run \
	}
	static const struct {
		const char *name;
		void (*run)(void);
	} cases[] = {CASE(plain),       CASE(forms),        CASE(orphans), CASE(nested),
		     CASE(late_tasks),  CASE(variables),    CASE(teams),   CASE(recursion),
		     CASE(rate),        CASE(other_thread), CASE(by_hand), CASE(many),
		     CASE(keeps_errno), CASE(fibers),       CASE(waits)};

	for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
		if (!strcmp(name, cases[i].name)) {
			run_in_event(name, cases[i].run);
			return 0;
		}
	}
	if (strcmp(name, "no_event") != 0)
		return 2;
	plain();
	return 0;
}

#ifdef IN_CONSTRUCTOR
__attribute__((constructor)) static void loaded(void)
{
	run_case("nested");
}
#endif

#ifdef AWAITED_BY_CONSTRUCTOR
static void *run_plain(void *unused)
{
	run_case("plain");
	return unused;
}

__attribute__((constructor)) static void loaded(void)
{
	pthread_t thread;

	if (pthread_create(&thread, NULL, run_plain, NULL) || pthread_join(thread, NULL))
		abort();
}
#endif

int main(int argc, char **argv)
{
	return argc == 2 ? run_case(argv[1]) : 2;
}
