/* SPDX-License-Identifier: MIT */
/* The Kokkos tool, loaded by real Kokkos. */
#include <dlfcn.h>
#include <prof.h>
#include <time.h>

#include "kokkos.h"
#include "modules/kokkos/tool.h"
#include "programs/kernels.h"
#include "support/process.h"
#include "trace/trace.h"

#define KOKKOS_TEST(name, ...)                             \
	static void name##_steps(void);                    \
	ISOLATED_TEST(name, WITH_KOKKOS_TOOL, __VA_ARGS__) \
	{                                                  \
		start_kokkos();                            \
		name##_steps();                            \
	}                                                  \
	static void name##_steps(void)

/* For a callback that this Kokkos never sends. */
#define TOOL(name) ((__typeof__(&kokkosp_##name))symbol_in(KOKKOS_TOOL, "kokkosp_" #name))

enum {
	THREADS = 4,
	ROUNDS = 500
};

static const struct kokkos *k;

static void *symbol_in(const char *library, const char *name)
{
	void *handle = dlopen(library, RTLD_NOW), *symbol = handle ? dlsym(handle, name) : NULL;

	if (!symbol)
		fail_with("%s", dlerror());
	return symbol;
}

/* The stage leaves out whatever Kokkos does while it starts. */
static void start_kokkos(void)
{
	k = symbol_in(KERNELS, "kokkos");
	k->initialize();
	PROF_STAGE_PUSH("test");
}

static json_t *row_of(const json_t *profile, const char *name)
{
	return event_row(profile, "test", name);
}

static void assert_row(const json_t *profile, const char *name, const char *class_name,
		       uint64_t calls)
{
	assert_string_equal(text_of(row_of(profile, name), "class"), class_name);
	assert_int_equal(count_of(row_of(profile, name), "calls"), calls);
}

static void sleep_2ms(void)
{
	nanosleep(&(struct timespec){0, 2000000}, NULL);
}

KOKKOS_TEST(kernels_regions_and_marks_nest_with_the_programs_events)
{
	json_t *profile;

	/* The first reduction allocates scratch memory. */
	prof_pause();
	k->run_reduce("warm-up");
	prof_resume();
	PROF_START("solve");
	for (int i = 0; i < 3; i++) {
		k->push("cycle");
		k->run_for("axpy");
		k->run_for("axpy");
		PROF_START("check");
		assert_int_equal(k->run_reduce("norm"), 45);
		PROF_STOP("check");
		k->pop();
	}
	assert_int_equal(k->run_scan("offsets"), 45);
	k->mark("converged");
	PROF_STOP("solve");
	profile = profile_now();
	assert_tree(profile, "test", "solve(converged cycle(axpy check(norm)) offsets)");
	assert_row(profile, "axpy", "kokkos_for", 6);
	assert_row(profile, "norm", "kokkos_reduce", 3);
	assert_row(profile, "offsets", "kokkos_scan", 1);
	assert_row(profile, "cycle", "kokkos_region", 3);
	assert_row(profile, "converged", "kokkos_mark", 1);
	assert_problems(profile, "");
}

KOKKOS_TEST(types_are_demangled_and_labels_are_not)
{
	const char *labels[] = {"f", "1D", "Pi", "Norm", "2 halos", "3foo/bar", "Step"};
	json_t *profile;

	k->run_unlabelled();
	for (size_t i = 0; i < LENGTH(labels); i++)
		k->run_for(labels[i]);
	profile = profile_now();
	assert_row(profile, "physics::smooth<2>", "kokkos_for", 1);
	assert_row(profile, "physics::smooth<2>/physics::edge", "kokkos_for", 1);
	assert_contains(list_tree(profile, "test"), "run_unlabelled()::");
	for (size_t i = 0; i < LENGTH(labels); i++)
		assert_row(profile, labels[i], "kokkos_for", 1);
}

KOKKOS_TEST(classes_switch_off_names_that_are_yet_to_come)
{
	uint32_t section;

	assert_int_equal(prof_switch_class("kokkos_*", 0), 0);
	section = k->create_section("s");
	k->start_section(section);
	k->push("region");
	k->copy(10);
	k->pop();
	k->stop_section(section);
	assert_int_equal(prof_switch_class("kokkos_for", 1), 0);
	k->run_for("axpy");
	assert_tree(profile_now(), "test", "axpy");
}

KOKKOS_TEST(a_deep_copy_gives_its_bytes_to_the_open_events)
{
	json_t *profile;

	PROF_START("save");
	k->copy(1000);
	k->copy(234);
	PROF_STOP("save");
	profile = profile_now();
	assert_row(profile, "deep_copy from (Host) to to (Host)", "kokkos_copy", 2);
	assert_row(profile, "allocate in Host", "kokkos_allocation", 4);
	assert_int_equal(count_of(row_of(profile, "deep_copy from (Host) to to (Host)"), "bytes"),
			 1234);
	assert_int_equal(count_of(row_of(profile, "save"), "bytes"), 1234);
	assert_int_equal(count_of(totals(profile), "bytes"), 1234);
}

KOKKOS_TEST(the_span_of_a_view_with_gaps_is_not_taken_for_bytes_moved)
{
	json_t *profile;

	k->copy_column(100);
	k->copy(7);
	profile = profile_now();
	assert_row(profile, "deep_copy line (Host) to square (Host)", "kokkos_copy", 1);
	assert_row(profile, "deep_copy square (Host) to line (Host)", "kokkos_copy", 1);
	assert_int_equal(count_of(totals(profile), "bytes"), 7);
}

KOKKOS_TEST(a_block_that_the_hosts_threads_share_out_has_its_bytes)
{
	struct profi_kokkos_space host = {"Host"};
	char to, from = 0;

	TOOL(begin_deep_copy)(host, "to", &to, host, "from", &from, 80000);
	k->run_for("Kokkos::Impl::host_space_deepcopy_double");
	TOOL(end_deep_copy)();
	assert_int_equal(count_of(totals(profile_now()), "bytes"), 80000);
}

KOKKOS_TEST(the_peak_is_the_most_held_at_once_and_a_reset_restarts_it)
{
	void *kept = k->allocate(1000), *freed = k->allocate(500);

	k->release(freed, 500);
	k->release(k->allocate(300), 300);
	assert_int_equal(peak_of(profile_now(), "Kokkos Host"), 1500);
	prof_reset();
	k->release(kept, 1000);
	assert_int_equal(peak_of(profile_now(), "Kokkos Host"), 1000);
}

KOKKOS_TEST(each_space_has_its_own_peak)
{
	struct profi_kokkos_space full;
	json_t *profile;

	memset(full.name, 'x', sizeof full.name);
	TOOL(deallocate_data)(full, "earlier", NULL, 99);
	TOOL(allocate_data)(full, "huge", NULL, UINT64_C(5) << 32);
	k->release(k->allocate(7), 7);
	profile = profile_now();
	assert_int_equal(peak_of(profile, format("Kokkos %s", repeated('x', 63))), UINT64_C(5)
											   << 32);
	assert_int_equal(peak_of(profile, "Kokkos Host"), 7);
}

SCENARIO(peak_after_finalize)
{
	start_kokkos();
	void *block = k->allocate(1);

	prof_init(NULL, NULL);
	prof_pause();
	prof_finalize();
	k->release(k->allocate(50), 50);
	k->release(block, 1);
}

TEST(a_peak_after_the_files_were_written_replaces_them)
{
	assert_quiet(run_scenario(peak_after_finalize,
				  .env = {WITH_KOKKOS_TOOL, "PROF_OUTPUT=run.json"}));
	assert_int_equal(peak_of(load_profile("run.json"), "Kokkos Host"), 51);
}

KOKKOS_TEST(sections_overlap_freely_and_take_no_self_time, "PROF_STRICT=1")
{
	uint32_t a = k->create_section("a"), b = k->create_section("b"),
		 twin = k->create_section("b");
	json_t *profile;

	PROF_START("first");
	k->start_section(a);
	sleep_2ms();
	PROF_STOP("first");
	PROF_START("second");
	k->start_section(b);
	k->start_section(twin);
	k->start_section(twin);
	sleep_2ms();
	k->stop_section(a);
	k->stop_section(b);
	k->stop_section(twin);
	PROF_STOP("second");
	assert_int_equal(calls_in(profile_now(), "test", "b (section)"), 1);
	k->destroy_section(twin);
	k->start_section(k->create_section("last"));
	k->finalize();
	profile = profile_now();
	assert_tree(profile, "test", "first(a (section)) last (section) second(b (section))");
	assert_row(profile, "a (section)", "kokkos_section", 1);
	assert_row(profile, "b (section)", "kokkos_section", 2);
	assert_row(profile, "last (section)", "kokkos_section", 1);
	assert_true(real_of(row_of(profile, "a (section)"), "time_s") >
		    real_of(row_of(profile, "first"), "time_s"));
	assert_real_equal(real_of(row_of(profile, "a (section)"), "self_s"), 0);
	assert_real_equal(real_of(row_of(profile, "second"), "self_s"),
			  real_of(row_of(profile, "second"), "time_s"));
	assert_problems(profile, "");
}

static uint32_t shared_section;

static void start_shared_section(void)
{
	k->start_section(shared_section);
}

KOKKOS_TEST(a_section_follows_pauses_and_resets_and_outlives_its_thread, "PROF_STRICT=1")
{
	json_t *profile;

	shared_section = k->create_section("io");
	on_threads(1, start_shared_section);
	sleep_2ms();
	prof_reset();
	k->stop_section(shared_section);
	prof_pause();
	k->start_section(shared_section);
	prof_resume();
	k->stop_section(shared_section);
	profile = profile_now();
	assert_row(profile, "io (section)", "kokkos_section", 1);
	assert_true(real_of(row_of(profile, "io (section)"), "time_s") <=
		    real_of(profile, "elapsed_s"));
}

KOKKOS_TEST(fences_and_metadata_are_recorded)
{
	uint64_t id;
	json_t *profile;

	k->push("exchange");
	TOOL(begin_fence)("wait for halos", 0, &id);
	TOOL(end_fence)(id);
	k->pop();
	k->declare("mesh", "64 x 64");
	profile = profile_now();
	assert_tree(profile, "test", "exchange(wait for halos)");
	assert_row(profile, "wait for halos", "kokkos_fence", 1);
	assert_string_equal(metadata_of(profile, "kokkos.mesh"), "64 x 64");
	assert_true(strtoull(metadata_of(profile, "kokkos.tools_interface"), NULL, 10) >= 20210225);
}

KOKKOS_TEST(the_fence_that_later_versions_add_for_a_tool_is_the_kernels_own_time)
{
	uint64_t kernel, fence;

	TOOL(begin_parallel_for)("on device", 0, &kernel);
	TOOL(begin_fence)
	("Kokkos::Tools::invoke_kokkosp_callback: Kokkos Profile Tool Fence", 0, &fence);
	TOOL(end_fence)(fence);
	TOOL(end_parallel_for)(kernel);
	assert_tree(profile_now(), "test", "on device");
	assert_problems(profile_now(), "");
}

enum {
	CROSSINGS = 2000
};

static void start_shared_section_again(void)
{
	k->stop_section(shared_section);
	k->start_section(shared_section);
}

SCENARIO(crossing_sections)
{
	uint32_t other;

	start_kokkos();
	shared_section = k->create_section("a");
	other = k->create_section("b");
	REPEAT (CROSSINGS) {
		k->start_section(shared_section);
		k->push("region");
		k->start_section(other);
		k->stop_section(shared_section);
		k->pop();
		k->stop_section(other);
	}
	k->start_section(shared_section);
	on_threads(1, start_shared_section_again);
	k->finalize();
}

static json_t *cross_sections(const char *setting)
{
	json_t *profile =
		run_profiled(crossing_sections, .env = {WITH_KOKKOS_TOOL, setting}).profile;

	assert_row(profile, "region", "kokkos_region", CROSSINGS);
	assert_row(profile, "b (section)", "kokkos_section", CROSSINGS);
	return profile;
}

TEST(sections_that_cross_are_whole_in_the_timeline_and_under_a_budget)
{
	json_t *profile = cross_sections(TRACED);
	struct trace trace = load_trace("t.json");

	assert_problems(profile, "");
	assert_as_profiled(&trace, profile, "test", "region");
	assert_as_profiled(&trace, profile, "test", "a (section)");
	assert_as_profiled(&trace, profile, "test", "b (section)");
	profile = cross_sections("PROF_BUDGET=1%");
	assert_false(has_flag(row_of(profile, "b (section)"), "estimated"));
}

static void use_everything(void)
{
	uint32_t section = k->create_section("all");
	void *block = k->allocate(1000);

	meet();
	for (int i = 0; i < ROUNDS; i++) {
		char label[32];

		snprintf(label, sizeof label, "kernel %d", i);
		errno = EDOM;
		k->push("region");
		k->start_section(section);
		k->run_for(label);
		k->pop();
		k->stop_section(section);
		assert_int_equal(errno, EDOM);
	}
	k->destroy_section(section);
	meet();
	k->release(block, 1000);
}

KOKKOS_TEST(threads_are_counted_exactly)
{
	json_t *profile;

	on_threads(THREADS, use_everything);
	profile = profile_now();
	assert_row(profile, "region", "kokkos_region", THREADS * ROUNDS);
	assert_row(profile, "all (section)", "kokkos_section", THREADS * ROUNDS);
	for (int i = 0; i < ROUNDS; i++)
		assert_row(profile, format("kernel %d", i), "kokkos_for", THREADS);
	assert_int_equal(peak_of(profile, "Kokkos Host"), THREADS * 1000);
	prof_reset();
	assert_int_equal(peak_of(profile_now(), "Kokkos Host"), 0);
}

SCENARIO(misuse)
{
	uint32_t section;

	start_kokkos();
	k->pop();
	section = k->create_section("s");
	k->stop_section(section);
	k->destroy_section(section);
	k->start_section(section);
	for (int i = 0; i < 1030; i++)
		k->push("deep");
	for (int i = 0; i < 1030; i++)
		k->pop();
	k->push("");
	k->pop();
	k->finalize();
}

TEST(misuse_is_named_and_recording_goes_on)
{
	json_t *profile;

	assert_warnings(assert_success(run_scenario(
				misuse, .env = {WITH_KOKKOS_TOOL, "PROF_OUTPUT=run.json"})),
			4);
	profile = load_profile("run.json");
	assert_problems(profile, "bad_handle:Kokkos section=1 depth_limit:deep=6 stray_stop:Kokkos "
				 "region=1 stray_stop:s (section)=1");
	assert_tree(profile, "test", "(unnamed) deep");
	assert_quiet(run_scenario(misuse, .env = {WITH_KOKKOS_TOOL, "PROF_ENABLE=0"}));
}

TEST(a_program_without_prof_gets_one_report)
{
	const struct run *run;

	assert_quiet(run_shell("cc " KOKKOS_PROGRAMS "unaware.c -o unaware -ldl"));
	run = assert_success(run_shell("env '" WITH_KOKKOS_TOOL
				       "' PROF_OUTPUT=stderr,run.json ./unaware '" KERNELS "'"));
	assert_string_equal(run->out, "45\n");
	assert_occurs(run->err, "Profile of", 1);
	assert_contains(run->err, "High-water marks: Kokkos Host ");
	assert_int_equal(
		count_of(tree_node(load_profile("run.json"), "main", "solve/physics::smooth<2>"),
			 "calls"),
		1);
	assert_problems(load_profile("run.json"), "");
}

TEST(the_example_conserves_heat_and_counts_its_steps)
{
	const struct run *run = assert_success(run_shell(
		"'" BUILD_DIR
		"/examples/kokkos_heat' --prof-output=run.json '--kokkos-tools-library=" KOKKOS_TOOL
		"'"));
	json_t *profile = load_profile("run.json");

	assert_string_equal(run->out, "heat after 100 steps: 1.000000\n");
	assert_int_equal(count_of(tree_node(profile, "main", "simulate/step/diffuse"), "calls"),
			 100);
	assert_int_equal(count_of(tree_node(profile, "main", "simulate/step"), "bytes"),
			 100 * 80000);
	assert_true(peak_of(profile, "Kokkos Host") >= 2 * 80000);
	assert_problems(profile, "");
}
