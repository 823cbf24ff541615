/* SPDX-License-Identifier: MIT */
/* Recording on a small stack, as in a coroutine or a user-level thread. */
#include "support/platform.h"
#include "support/process.h"
#include "support/record.h"

#include <sys/mman.h>

enum {
	STACK_BYTES = 1 << 20,
	MOST_BYTES = 2048,
	MOST_BYTES_IN_PAPI = 8192,
	MOST_BYTES_OF_QUERY = 8192,
	PAINT = 0x5a,
};

static char names[3000][8];

static void record_everything(void)
{
	prof_span_t span;

	for (size_t i = 0; i < LENGTH(names); i++)
		AROUND(names[i], PROF_FLOPS(1), PROF_BYTES(1); PAIR("under all"));
	REPEAT (100000)
		AROUND("outer", PAIR("inner"));
	IN_STAGE("stage", PROF_ATTR_BEGIN("key", "value"), PROF_ATTR_END("key"));
	AROUND("giver", prof_set_place(prof_get_place()), prof_set_place(0));
	prof_span_begin("span", &span);
	prof_span_end(&span);
	PROF_START("first");
	PROF_START("second");
	PROF_STOP("first");
	PROF_STOP("second");
	PROF_STOP("stray");
	PROF_FLOPS(-1);
	PROF_STAGE_POP();
}

static void assert_depth(const char *what, const char *here, const char *deepest, ptrdiff_t most)
{
	while (*deepest == PAINT)
		deepest++;
	if (here - deepest >= most + (getenv("PROF_PAPI") ? MOST_BYTES_IN_PAPI : 0))
		fail_with("%s took %td bytes of stack", what, here - deepest);
}

static void *measure(void *stack)
{
	const char *here = __builtin_frame_address(0);
	static struct prof_perf_info info;

	record_everything();
	assert_depth("recording", here, stack, MOST_BYTES);
	prof_get_perf_info(PROF_STAGE_ALL, prof_event("under all"), &info);
	assert_depth("a query", here, stack, MOST_BYTES_OF_QUERY);
	return NULL;
}

/* The first thread starts prof, and a later one takes over the log of an earlier one. */
SCENARIO(record_on_painted_stacks)
{
	for (size_t i = 0; i < LENGTH(names); i++)
		(void)snprintf(names[i], sizeof *names, "%zu", i);
	REPEAT (3) {
		char *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
				   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
		pthread_attr_t attributes;
		pthread_t thread;

		assert_true(stack != MAP_FAILED);
		pthread_attr_init(&attributes);
		pthread_attr_setstack(&attributes, memset(stack, PAINT, STACK_BYTES), STACK_BYTES);
		assert_int_equal(pthread_create(&thread, &attributes, measure, stack), 0);
		join_thread(thread);
	}
}

static void assert_small_stack_does(const char *setting)
{
	skip_if(SANITIZED, "a sanitizer makes every frame larger");
	assert_int_equal(calls_in(run_profiled(record_on_painted_stacks, .env = {setting}).profile,
				  "main", "inner"),
			 300000);
}

#define STACK_TEST(name, setting)                         \
	TEST(recording_needs_under_2_kib_of_stack_##name) \
	{                                                 \
		assert_small_stack_does(setting);         \
	}

STACK_TEST(by_default, NULL)
STACK_TEST(on_the_monotonic_clock, "PROF_CLOCK=monotonic")
STACK_TEST(with_events_off, "PROF_EVENTS_OFF=1*,[2-3]?")
STACK_TEST(with_a_budget, "PROF_BUDGET=1%")
STACK_TEST(with_a_live_file, "PROF_LIVE=live")
STACK_TEST(with_a_trace, "PROF_TRACE=trace.json")
STACK_TEST(with_a_text_trace, "PROF_TRACE=trace.txt")
STACK_TEST(with_the_sampler, "PROF_SAMPLE_HZ=100")
STACK_TEST(with_memory_figures, "PROF_MEMORY=1")
STACK_TEST(beside_that_of_papi, "PROF_PAPI=perf::PAGE-FAULTS")
