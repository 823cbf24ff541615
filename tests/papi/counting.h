/* SPDX-License-Identifier: MIT */
/* Two real counters that need no hardware: a software-defined event, and the kernel's faults. */
#ifndef TESTS_PAPI_COUNTING_H
#define TESTS_PAPI_COUNTING_H

#include "support/process.h"
#include "support/record.h"

#include <sde_lib.h>
#include <sys/mman.h>
#include <unistd.h>

#define WORK "sde:::test::work"
#define FAULTS "perf::PAGE-FAULTS"

/* What WORK reads, on each thread. */
static __thread long long work;

static inline long long read_work(void *unused)
{
	(void)unused;
	return work;
}

__attribute__((constructor)) static void register_work(void)
{
	papi_sde_register_counter_cb(papi_sde_init("test"), "work", PAPI_SDE_RO | PAPI_SDE_DELTA,
				     PAPI_SDE_long_long, read_work, NULL);
}

/* AddressSanitizer would add the faults of its shadow memory. */
__attribute__((no_sanitize("address"))) static inline void touch_pages(size_t count)
{
	size_t page = (size_t)sysconf(_SC_PAGESIZE);
	char *pages = mmap(NULL, count * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			   -1, 0);

	assert_true(pages != MAP_FAILED);
	madvise(pages, count * page, MADV_NOHUGEPAGE);
	for (size_t i = 0; i < count; i++)
		((volatile char *)pages)[i * page] = 1;
	munmap(pages, count * page);
}

/* PAPI's own tool is the judge. It has no perf events where it does not know the processor. */
static inline void require_event(const char *name)
{
	const struct run *run = run_shell("papi_command_line %s", name);

	if (run->status == 127)
		skip_for_lack_of("papi_command_line");
	if (run->status != 0 || !strstr(run->out, "Successfully added")) {
		print_message("PAPI cannot count %s on this machine\n", name);
		skip();
	}
}

static inline int64_t counted(const char *event, const char *counter)
{
	int64_t value;

	assert_int_equal(prof_get_counter(PROF_STAGE_ALL, prof_event(event), counter, &value), 0);
	return value;
}

static inline json_t *counters_of(const json_t *profile, const char *event)
{
	return member(event_row(profile, "main", event), "counters");
}

#define assert_counted(profile, event, counter, value) \
	assert_int_equal(count_of(counters_of(profile, event), counter), value)
#define assert_faults(value, pages) assert_in_range(value, pages, (pages) + (pages) / 100)

static inline void assert_unavailable(const json_t *profile, const char *event, const char *counter,
				      const char *reason)
{
	const json_t *problem = find_problem(profile, "counter_unavailable", counter);

	assert_true(json_is_null(member(counters_of(profile, event), counter)));
	assert_non_null(problem);
	assert_contains(text_of(problem, "message"), reason);
}

#endif
