/* SPDX-License-Identifier: MIT */
/* Many names under a limit on the address space. */
#include <sys/resource.h>

#include "support/fake_clock.h"
#include "support/platform.h"
#include "support/process.h"
#include "support/record.h"

enum {
	NAMES = 40000,
	LOG_BYTES_PER_NAME = 640,
	REPORT_BYTES_PER_NAME = 900,
};

static void allow_only(long bytes)
{
	const struct rlimit limit = {(rlim_t)(address_space_kib() * 1024 + bytes), RLIM_INFINITY};

	assert_int_equal(setrlimit(RLIMIT_AS, &limit), 0);
}

static void record_steps(void)
{
	PROF_START("run");
	allow_only((long)NAMES * LOG_BYTES_PER_NAME);
	for (int step = 0; step < NAMES; step++) {
		char name[32];

		snprintf(name, sizeof name, "step %d", step);
		AROUND(name, spend(step == 7 ? MS : US); PROF_FLOPS(1));
	}
	PROF_STOP("run");
}

static void skip_unless_limits_work(void)
{
	skip_if(SANITIZED || emulator(), "it maps memory of its own");
}

SCENARIO(leave_room_for_a_report)
{
	record_steps();
	allow_only((long)NAMES * REPORT_BYTES_PER_NAME);
}

TEST(logs_and_a_whole_report_take_little_for_each_name)
{
	skip_unless_limits_work();
	assert_quiet(run_scenario(leave_room_for_a_report, .env = {"PROF_OUTPUT=run.txt"}));
	assert_lacks(read_file("run.txt"), "memory");
	assert_contains(read_file("run.txt"), "step 7 ");
}

SCENARIO(leave_next_to_no_room)
{
	record_steps();
	allow_only(2 << 20);
}

TEST(without_room_the_longest_events_are_reported_and_the_rest_add_up)
{
	const json_t *profile, *others;
	size_t listed;

	skip_unless_limits_work();
	profile = run_profiled(leave_next_to_no_room).profile;
	listed = length_of(profile, "events") - 1;
	others = tree_node(profile, "main", "run/(other paths)");
	assert_problems(profile, "out_of_memory:(other paths)=1");
	assert_in_range(listed, 100, NAMES / 4);
	assert_ns(real_of(event_row(profile, "main", "step 7"), "time_s"), MS);
	assert_int_equal(count_of(others, "calls"), NAMES - listed);
	assert_ns(real_of(others, "time_s"), (int64_t)(NAMES - listed) * US);
	assert_real_equal(real_of(totals(profile), "flops"), NAMES);
}
