/* SPDX-License-Identifier: MIT */
/* Each call of PerfStubs, through the real client, in a program that links the tool. */
#include <dlfcn.h>
#include <math.h>
#include <prof.h>

#include "modules/perfstubs/tool.h"
#include "support/json_details.h"
#include "support/process.h"

/* The client's function has the type of the tool's. */
#define PS(name) ((__typeof__(&ps_tool_##name))in_client("ps_" #name "_"))

/* The steps run in a process of their own, and the test gets its profile. */
#define PERFSTUBS_SCENARIO(name)        \
	static void name##_steps(void); \
	SCENARIO(name)                  \
	{                               \
		load_maths();           \
		PS(initialize)();       \
		name##_steps();         \
		PS(finalize)();         \
	}                               \
	static void name##_steps(void)

/* The client needs it and does not say so. */
static void load_maths(void)
{
	assert_non_null(dlopen("libm.so.6", RTLD_NOW | RTLD_GLOBAL));
}

static void *in_client(const char *name)
{
	void *client = dlopen(BUILD_DIR "/conda/emitters/lib/libadios2_perfstubs.so", RTLD_NOW);
	void *symbol = client ? dlsym(client, name) : NULL;

	if (!symbol)
		fail_with("%s", dlerror());
	return symbol;
}

static json_t *profile_of(void (*scenario)(void))
{
	assert_success(run_scenario(scenario, .env = {"PROF_OUTPUT=run.json"}));
	return load_profile("run.json");
}

PERFSTUBS_SCENARIO(nested)
{
	void *write = PS(timer_create)("write");

	PS(timer_create)("never started");
	assert_int_equal(prof_set("clock", "monotonic"), 0);
	PROF_START("run");
	for (int i = 0; i < 3; i++) {
		PS(dynamic_phase_start)("step", i);
		PS(timer_start)(write);
		PS(start_string)("pack");
		PROF_START("own");
		PROF_STOP("own");
		PS(stop_current)();
		PS(timer_stop)(write);
		PS(start_string)("write");
		PS(timer_stop)(write);
		PS(start_string)("flush");
		PS(stop_string)("flush");
		PS(dynamic_phase_stop)("step", i);
		PS(dump_data)();
	}
	PROF_STOP("run");
}

TEST(timers_strings_and_phases_nest_with_the_programs_events)
{
	json_t *profile = profile_of(nested);

	assert_tree(profile, "main", "run(step(flush write(pack(own))))");
	assert_int_equal(calls_in(profile, "main", "step"), 3);
	assert_int_equal(calls_in(profile, "main", "write"), 6);
	assert_int_equal(calls_in(profile, "main", "pack"), 3);
	assert_string_equal(text_of(event_row(profile, "main", "write"), "class"), "perfstubs");
	assert_lacks(read_file("run.json"), "never started");
	assert_problems(profile, "");
}

PERFSTUBS_SCENARIO(unmatched)
{
	PS(start_string)("a");
	PS(start_string)("b");
	PS(stop_string)("a");
	PS(stop_current)();
	PS(stop_current)();
	PS(timer_stop)(PS(timer_create)("c"));
	PS(start_string)("d");
}

TEST(unmatched_calls_are_listed)
{
	json_t *profile = profile_of(unmatched);

	assert_int_equal(calls_in(profile, "main", "b"), 1);
	assert_problems(profile,
			"left_open:d=1 overlap:a=1 stray_stop:PerfStubs timer=1 stray_stop:c=1");
}

PERFSTUBS_SCENARIO(paused)
{
	void *counter = PS(create_counter)("bytes");

	PS(resume_measurement)();
	PS(pause_measurement)();
	PS(pause_measurement)();
	PS(start_string)("timer");
	PS(sample_counter)(counter, 1);
	PS(resume_measurement)();
	PS(stop_current)();
	PS(start_string)("timer");
	PS(sample_counter)(counter, 2);
	PS(stop_current)();
}

TEST(one_resume_ends_any_number_of_pauses)
{
	json_t *profile = profile_of(paused);

	assert_int_equal(calls_in(profile, "main", "timer"), 1);
	assert_string_equal(metadata_of(profile, "perfstubs.counter.bytes"),
			    "samples 1, sum 2, min 2, max 2 on rank 0");
	assert_problems(profile, "");
}

static void sample_on_thread(void)
{
	void *counter = PS(create_counter)("queue");

	PS(register_thread)();
	meet();
	for (int i = -1; i < 999; i++) {
		PS(start_string)("work");
		PS(sample_counter)(counter, i);
		PS(stop_current)();
	}
}

PERFSTUBS_SCENARIO(values)
{
	PS(set_metadata)("engine", "BP5");
	PS(set_parameter)("size", 1);
	prof_reset();
	PS(set_parameter)("size", 4096);
	PS(sample_counter)(PS(create_counter)("size"), NAN);
	PS(create_counter)("never sampled");
	on_threads(4, sample_on_thread);
}

TEST(counters_parameters_and_metadata_reach_the_profile)
{
	json_t *profile = profile_of(values);

	assert_int_equal(calls_in(profile, "main", "work"), 4000);
	assert_string_equal(metadata_of(profile, "perfstubs.engine"), "BP5");
	assert_string_equal(metadata_of(profile, "perfstubs.counter.size"),
			    "samples 1, sum 4096, min 4096, max 4096 on rank 0");
	assert_string_equal(metadata_of(profile, "perfstubs.counter.queue"),
			    "samples 4000, sum 1994000, min -1, max 998 on rank 0");
	assert_lacks(read_file("run.json"), "never sampled");
	assert_int_equal(length_of(profile, "problems"), 1);
}
