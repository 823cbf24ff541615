/* SPDX-License-Identifier: MIT */
/* A child that goes on with all that the other threads of its parent had begun. */
#include <dlfcn.h>
#include <inttypes.h>

#include "live.h"
#include "modules/kokkos/tool.h"

/* A section is how a program comes to hold a ticket. */
#define TOOL(name) ((__typeof__(&kokkosp_##name))dlsym(tool, "kokkosp_" #name))

static void *tool;
static uint32_t sections[2];
static prof_place_t place;
static prof_span_t span;

static void begin_everything(uint32_t section)
{
	PROF_STAGE_PUSH("theirs");
	PROF_START("outer");
	TOOL(start_profile_section)(section);
	assert_int_equal(prof_device_record("kernel", 1000, 2000, 3, 0), 0);
	place = prof_get_place();
	assert_int_equal(prof_span_begin("span", &span), 0);
	AROUND("shared", PROF_FLOPS(1));
}

static void begin_and_exit(void)
{
	begin_everything(sections[0]);
	PROF_STOP("outer");
	PROF_STAGE_POP();
}

static void begin_and_stay(void)
{
	begin_everything(sections[1]);
	reach_step(1);
	await_step(2);
	PROF_STOP("outer");
	PROF_STAGE_POP();
}

/* From then on, even to read what is still the parent's is a crash. */
static void forbid_parents_file(void)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	char line[1024];
	int mappings = 0;

	while (fgets(line, sizeof line, maps)) {
		char *dash;
		uintptr_t from = strtoumax(line, &dash, 16), to = strtoumax(dash + 1, NULL, 16);

		if (strstr(line, ".live"))
			mappings += mprotect((void *)from, to - from, PROT_NONE) == 0;
	}
	(void)fclose(maps);
	assert_true(mappings > 0);
}

static void work_at_the_place(void)
{
	assert_int_equal(prof_set_place(place), 0);
	AROUND("shared", PROF_FLOPS(1));
	assert_int_equal(prof_set_place(0), 0);
}

static void ignore_call(const struct prof_hook_info *info, void *unused)
{
	(void)info, (void)unused;
}

static void end_everything(void)
{
	const struct prof_hooks hooks = {.size = sizeof hooks, .begin = ignore_call};
	uint64_t id;

	forbid_parents_file();
	TOOL(stop_profile_section)(sections[0]);
	TOOL(finalize_library)();
	assert_int_equal(prof_span_end(&span), 0);
	work_at_the_place();
	REPEAT (3)
		on_threads(2, work_at_the_place);
	assert_int_equal(prof_device_record("kernel", 1000, 2000, 3, 0), 0);
	assert_calls("shared", 7);
	assert_calls("span", 1);
	assert_int_equal(prof_zero_flops(prof_event("shared")), 0);
	assert_int_equal(prof_switch_events("outer", 0), 0);
	assert_int_equal(prof_subscribe(&hooks, &id), 0);
	assert_int_equal(prof_unsubscribe(id), 0);
	prof_pause();
	prof_resume();
	prof_reset();
	PAIR("last");
	assert_int_equal(prof_report("child.json"), 0);
	_exit(0);
}

static void fork_a_child(void)
{
	in_child(end_everything);
}

SCENARIO(forks_amid_work)
{
	pthread_t thread;

	tool = dlopen(BUILD_DIR "/prof/libprof-kokkos.so", RTLD_NOW);
	assert_non_null(tool);
	for (size_t i = 0; i < LENGTH(sections); i++)
		TOOL(create_profile_section)("io", &sections[i]);
	on_threads(1, begin_and_exit);
	thread = start_thread(begin_and_stay);
	await_step(1);
	AROUND("main", fork_a_child(); on_threads(1, fork_a_child));
	REPEAT (3)
		on_threads(1, work_at_the_place);
	for (size_t i = 0; i < LENGTH(sections); i++)
		TOOL(stop_profile_section)(sections[i]);
	assert_int_equal(prof_span_end(&span), 0);
	reach_step(2);
	join_thread(thread);
}

TEST(a_child_touches_nothing_of_its_parents_other_threads)
{
	const char *settings[] = {"PROF_BUDGET=1%", "PROF_TRACE=trace.%p.json",
				  "PROF_SAMPLE_HZ=1000", "PROF_PAPI=perf::PAGE-FAULTS"};

	for (size_t i = 0; i < LENGTH(settings); i++) {
		json_t *profile = run_profiled(forks_amid_work, .env = {LIVE, settings[i]}).profile;

		assert_int_equal(calls_in(profile, "theirs", "shared"), 5);
		assert_int_equal(calls_in(profile, "theirs", "outer"), 2);
		assert_int_equal(calls_in(profile, "theirs", "span"), 1);
		assert_int_equal(calls_in(profile, "main", "io (section)"), 2);
		assert_real_equal(real_of(event_row(profile, "theirs", "outer"), "flops"), 5);
		assert_int_equal(count_of(totals(profile), "device_calls"), 2);
	}
}

static int parent_is_done[2];

static void lag_behind(void)
{
	char byte;

	if (parent_is_done[0] && read(parent_is_done[0], &byte, 1) != 1)
		_exit(1);
}

static void watch_forks(void)
{
	pthread_atfork(NULL, NULL, lag_behind);
}

/* Ahead of prof's handler, which takes the child out of the file. */
__attribute__((used, section(".preinit_array"))) static void (*const at_load)(void) = watch_forks;

static void record_shared(void)
{
	AROUND("shared", usleep(1000));
}

static void record_new_events(void)
{
	for (char name[] = "a"; *name <= 'z'; ++*name)
		AROUND(name, PROF_FLOPS(1));
	record_shared();
	on_threads(1, record_shared);
	assert_calls("shared", 2);
	assert_int_equal(info_of("shared").device_calls, 0);
	assert_true(info_of("shared").wall_s > 0.9 * info_of("shared").time_s);
	_exit(0);
}

SCENARIO(works_on_ahead_of_its_child)
{
	pid_t child;
	int status;

	PAIR("shared");
	on_threads(1, record_shared);
	prof_reset();
	PAIR("other");
	assert_int_equal(pipe(parent_is_done), 0);
	child = fork();
	if (!child)
		record_new_events();
	assert_int_equal(prof_device_record("shared", 1000, 2000, 3, 0), 0);
	AROUND("shared", on_threads(1, record_shared));
	assert_int_equal(write(parent_is_done[1], "", 1), 1);
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_int_equal(status, 0);
}

TEST(a_child_gets_nothing_that_its_parent_adds_to_a_shared_event)
{
	json_t *profile = run_profiled(works_on_ahead_of_its_child, .env = {LIVE}).profile;

	assert_int_equal(calls_in(profile, "main", "shared"), 2);
}
