/* SPDX-License-Identifier: MIT */
/* The same constructs from clang and gcc, on the installed runtime and on LLVM 19's. */
#include <omp-tools.h>
#include <prof.h>

#include "ompt.h"
#include "support/process.h"
#include "trace/trace.h"

#define LLVM_19 BUILD_DIR "/tests/ompt/llvm-19/lib"
#define ON_LLVM_19 "LD_LIBRARY_PATH='" LLVM_19 "' "
#define OFFLOAD "-g -fopenmp-targets=$(clang -dumpmachine) " ASK "-lprof-core"

static const char *runtime;

static json_t *run_case(const char *name)
{
	return clean_profile_of(format("%s./app %s", runtime, name));
}

static const char *named(const char *construct, const char *function)
{
	return name_at(format("%s %s", construct, function), "constructs.c", function);
}

static void require_llvm_19(void)
{
	if (access(LLVM_19, F_OK) != 0)
		skip_for_lack_of("the packages of LLVM 19's OpenMP runtime");
}

static void check_sharing(bool is_clang)
{
	json_t *profile = run_case("sharing");

	assert_all_calls(profile, "omp parallel sharing (constructs.c:", 12);
	assert_int_equal(total_of(profile, "omp parallel", "threads"), 3);
	assert_all_calls(profile, "omp imbalance sharing (constructs.c:", 4);
	assert_all_calls(profile, "omp loop", 12);
	assert_all_calls(profile, "omp wait barrier", 12);
	assert_all_calls(profile, "omp wait critical", 12);
	assert_all_calls(profile, "omp single", is_clang ? 4 : 0);
	assert_all_calls(profile, "omp masked", is_clang ? 4 : 0);
}

static void check_other_constructs(void)
{
	json_t *profile = run_case("others");

	assert_all_calls(profile, "omp sections", 3);
	assert_all_calls(profile, "omp wait ordered", 7);
	assert_all_calls(profile, "omp taskloop", 1);
	assert_all_calls(profile, "omp wait taskgroup", 1);
	assert_all_calls(profile, "omp distribute", 2);
}

static void check_tasks(void)
{
	json_t *profile = run_case("recursion");

	assert_int_equal(total_of(profile, "omp task ", "calls") +
				 total_of(profile, "omp task ", "reentries"),
			 510);
	assert_true(total_of(profile, "omp wait taskwait", "calls") +
			    total_of(profile, "omp wait taskwait", "reentries") >=
		    255);
	profile = run_case("untied");
	assert_all_calls(profile, "mine", 3);
	assert_true(total_of(profile, "omp task ", "calls") +
			    total_of(profile, "omp task ", "reentries") >=
		    7000);
	profile = run_case("last_barrier");
	assert_all_calls(profile, "mine/omp task", 5);
	assert_all_calls(profile, "omp parallel", 2);
	assert_contains(list_tree(profile, "main"), "around(omp parallel last_barrier (");
	assert_contains(list_tree(profile, "main"), ")(mine/omp task ");
}

static void check_switches(void)
{
	json_t *profile = run_case("scopes");

	assert_all_calls(profile, "a/omp parallel region", 6);
	assert_all_calls(profile, "a/b/omp parallel region", 3);
	assert_all_calls(profile, "omp parallel", 3);
	assert_all_calls(profile, "body", 15);
	assert_lacks(list_tree(profile, "main"), "scopes");
	profile = run_case("paused");
	assert_all_calls(profile, "omp parallel", 3);
	assert_all_calls(profile, "omp imbalance", 1);
}

static void check_dependences(void)
{
	json_t *profile = run_case("dependences");
	const json_t *rows = member(profile, "events");
	double waited = 0;

	assert_all_calls(profile, "omp wait taskwait", 2);
	assert_all_calls(profile, "omp task", 3);
	for (size_t i = 0; i < json_array_size(rows); i++)
		if (strstr(text_of(json_array_get(rows, i), "name"), "omp wait taskwait"))
			waited += real_of(json_array_get(rows, i), "self_s");
	assert_true(waited > 0.02);
}

static void check_control(void)
{
	assert_all_calls(run_case("control"), "omp parallel", 6);
	assert_all_calls(load_profile("flushed.json"), "omp parallel", 3);
}

static void check_counts(const char *variables, bool is_clang)
{
	json_t *profile;

	runtime = variables;
	check_sharing(is_clang);
	if (is_clang)
		check_other_constructs();
	check_tasks();
	check_switches();
	check_dependences();
	check_control();
	assert_all_calls(run_case("locks"), "omp wait lock", 3);
	profile = run_case("nested");
	assert_all_calls(profile, "omp parallel nested", 2);
	assert_all_calls(profile, "omp parallel region", 6);
	assert_occurs(list_tree(profile, "main"), "body", 1);
}

static void check_tree(void)
{
	const char *region = named("omp parallel", "region");
	const char *whole = format("%s(body %s)", region, named("omp imbalance", "region"));
	json_t *profile = run_case("callers");
	json_t *node = tree_node(profile, "main", format("a/b/%s", region));

	assert_tree(profile, "main", format("a(b(%s) %s)", whole, whole));
	assert_tree(profile, "late", format("c(%s)", whole));
	assert_int_equal(count_of(node, "calls"), 6);
	assert_true(has_flag(node, "workers"));
	assert_false(has_flag(tree_node(profile, "main", "a"), "workers"));
	assert_int_equal(count_of(tree_node(profile, "main", "a"), "threads"), 1);
	assert_int_equal(calls_in(profile, "main", "a"), 1);
	assert_real_equal(real_of(event_row(profile, "main", "a"), "flops"), 90);
	assert_real_equal(real_of(totals(profile), "flops"), 120);
}

/* Each bound follows from the order of events, however slow the machine. */
static void check_idle_time(void)
{
	json_t *profile = run_case("idle");
	json_t *imbalance = event_row(profile, "main", named("omp imbalance", "idle"));
	double around = real_of(event_row(profile, "main", "around"), "time_s");

	assert_true(real_of(event_row(profile, "main", named("omp parallel", "idle")),
			    "max_thread_s") <= around);
	assert_true(real_of(imbalance, "time_s") > 0 && real_of(imbalance, "time_s") < around);
	assert_real_equal(real_of(imbalance, "self_s"), 0);
	assert_all_calls(profile, "omp wait", 0);
}

static void check_teams(void)
{
	json_t *profile = run_case("teams");

	assert_int_equal(calls_in(profile, "main", named("omp teams", "teams")), 2);
	assert_all_calls(profile, "omp parallel", 2 * 2 + 3);
	assert_int_equal(total_of(profile, "omp parallel", "reentries"), 0);
	assert_all_calls(profile, named("omp parallel", "region"), 3);
}

static void check_timeline(const char *name)
{
	json_t *profile = clean_profile_of(format(TRACED " %s./app %s", runtime, name));
	struct trace trace = load_trace("t.json");

	for (size_t i = 0; i < length_of(profile, "events"); i++)
		assert_as_profiled(&trace, profile, "main",
				   text_of(json_array_get(member(profile, "events"), i), "name"));
}

static void check_budget(void)
{
	json_t *profile = profile_of(format("PROF_BUDGET=1%% %s./app brief", runtime));

	assert_all_calls(profile, "omp parallel", 2020);
	assert_all_calls(profile, "omp wait critical", 2020);
	assert_all_calls(profile, "omp task", 2020);
	assert_all_calls(profile, "omp imbalance", 20);
}

static void check_all(const char *variables)
{
	build("clang", "constructs.c", "-g -lprof-core");
	check_counts(variables, true);
	check_tree();
	check_idle_time();
	check_teams();
	check_timeline("sharing");
	check_timeline("recursion");
	check_timeline("last_barrier");
	check_budget();
	build("gcc", "constructs.c", "-g -lprof-core -l:libomp.so.5");
	check_counts(variables, false);
}

TEST(constructs_are_counted_on_the_installed_runtime)
{
	check_all("");
}

TEST(constructs_are_counted_on_llvm_19)
{
	require_llvm_19();
	check_all(ON_LLVM_19);
}

static uint64_t peak_of(const json_t *profile, const char *name)
{
	const json_t *peaks = member(profile, "peaks");

	for (size_t i = 0; i < json_array_size(peaks); i++)
		if (!strcmp(text_of(json_array_get(peaks, i), "name"), name))
			return count_of(json_array_get(peaks, i), "bytes");
	return 0;
}

TEST(transfers_are_exact_to_the_byte)
{
	json_t *profile;

	require_llvm_19();
	build("clang", "offload.c", OFFLOAD);
	profile = clean_profile_of(ON_LLVM_19 "./app");
	assert_all_calls(profile, name_at("omp target main", "offload.c", "kernel"), 3);
	assert_all_calls(profile, "omp target enter data", 1);
	assert_all_calls(profile, "omp target update", 1);
	assert_all_calls(profile, "omp target exit data", 1);
	assert_all_calls(profile, "omp submit", 4);
	assert_all_calls(profile, "omp copy to device", 5);
	assert_all_calls(profile, "omp copy from device", 5);
	assert_all_calls(profile, "omp device alloc", 8);
	assert_all_calls(profile, "omp device free", 8);
	assert_int_equal(total_of(profile, "omp copy to", "device_bytes"), 37 + 3 * 1001 + 11);
	assert_int_equal(total_of(profile, "omp copy from", "device_bytes"), 3 * 203 + 5 + 11);
	assert_int_equal(total_of(profile, "offload", "device_bytes"), 37 + 3 * 1204 + 5);
	assert_int_equal(peak_of(profile, "omp device alloc"), 37 + 3 * 1204 + 11);
	/* The helper threads that run the last region are no region of the program's. */
	assert_all_calls(profile, "omp parallel", 0);
}

TEST(a_runtime_that_hides_target_regions_is_named)
{
	json_t *profile;

	build("clang", "offload.c", OFFLOAD);
	profile = profile_of("LD_LIBRARY_PATH=$(clang -print-resource-dir)/../.. ./app");
	assert_problems(profile,
			total_of(profile, "omp target", "calls") ? "" : "uncounted:omp target=1");
}

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *name);

/* For what no runtime here sends, the tests stand in for one. It knows the callbacks below a limit.
 */
static ompt_callback_t callbacks[64];
static ompt_callbacks_t first_unknown;

#define SEND(name, type) ((ompt_callback_##type##_t)callbacks[ompt_callback_##name])

static ompt_set_result_t set_callback(ompt_callbacks_t which, ompt_callback_t callback)
{
	if (first_unknown && which >= first_unknown)
		return ompt_set_never;
	callbacks[which] = callback;
	return ompt_set_always;
}

static ompt_interface_fn_t look_up(const char *name)
{
	return strcmp(name, "ompt_set_callback") ? NULL : (ompt_interface_fn_t)set_callback;
}

static void start_tool(void)
{
	assert_int_equal(ompt_start_tool(201611, "test")->initialize(look_up, 0, NULL), 1);
}

ISOLATED_TEST(maps_are_counted_by_direction, NULL)
{
	const unsigned to = ompt_target_map_flag_to, from = ompt_target_map_flag_from;
	unsigned flags[] = {to, to | ompt_target_map_flag_implicit, from, to | from,
			    ompt_target_map_flag_alloc};
	size_t bytes[] = {100, 20, 3, 4000, 50000};
	json_t *profile;

	start_tool();
	SEND(target_map_emi, target_map_emi)(NULL, LENGTH(flags), NULL, NULL, bytes, flags, NULL);
	profile = profile_now();
	assert_int_equal(calls_in(profile, "main", "omp map to"), 2);
	assert_all_calls(profile, "omp map", 5);
	assert_int_equal(peak_of(profile, "omp map to"), 120);
	assert_int_equal(peak_of(profile, "omp map from"), 3);
	assert_int_equal(peak_of(profile, "omp map tofrom"), 4000);
	assert_int_equal(peak_of(profile, "omp map alloc"), 50000);
	assert_int_equal(count_of(totals(profile), "device_calls"), 0);
}

static void operate(int kind, int from, int to, size_t bytes)
{
	for (ompt_scope_endpoint_t end = ompt_scope_begin; end <= ompt_scope_end; end++)
		SEND(target_data_op_emi, target_data_op_emi)
	(end, NULL, NULL, NULL, (ompt_target_data_op_t)kind, NULL, from, NULL, to, bytes, NULL);
}

SCENARIO(openmp_6)
{
	enum {
		TRANSFER = 7,
		MEMSET = 8,
		RECT = 9,
		TRANSFER_ASYNC = 23,
		WORKDISTRIBUTE = 9
	};

	start_tool();
	SEND(device_initialize, device_initialize)(1, "", NULL, NULL, NULL);
	operate(TRANSFER, 2, 0, 1);
	operate(RECT, -1, 1, 20);
	operate(TRANSFER, 1, 2, 300);
	operate(TRANSFER_ASYNC, 0, 1, 4000);
	operate(MEMSET, 2, 0, 50000);
	SEND(work, work)((ompt_work_t)WORKDISTRIBUTE, ompt_scope_beginend, NULL, NULL, 0, NULL);
}

TEST(the_kinds_of_openmp_6_have_names_and_bytes)
{
	json_t *profile = run_profiled(openmp_6).profile;

	assert_int_equal(total_of(profile, "omp copy to device", "device_bytes"), 21);
	assert_int_equal(total_of(profile, "omp copy from device", "device_bytes"), 300);
	assert_int_equal(total_of(profile, "omp copy between devices", "device_bytes"), 4000);
	assert_all_calls(profile, "omp device memset", 1);
	assert_all_calls(profile, "omp workdistribute", 1);
	assert_problems(profile, "device_untimed:omp copy between devices=1");
}

SCENARIO(minimal_runtime)
{
	first_unknown = ompt_callback_sync_region_wait;
	start_tool();
	SEND(target, target)(ompt_target, ompt_scope_begin, 0, NULL, 1, NULL);
	SEND(target_data_op, target_data_op)
	(1, 2, ompt_target_data_transfer_to_device, NULL, 1, NULL, 0, 64, NULL);
	SEND(target_submit, target_submit)(1, 3, 1);
	SEND(target, target)(ompt_target, ompt_scope_end, 0, NULL, 1, NULL);
}

TEST(a_minimal_runtime_of_openmp_5_0_has_target_regions_and_says_what_it_lacks)
{
	json_t *profile = run_profiled(minimal_runtime).profile;

	assert_tree(profile, "main", "omp target(omp copy to device omp submit)");
	assert_int_equal(total_of(profile, "omp target", "device_bytes"), 64);
	assert_problems(profile, "device_untimed:omp copy to device=1 uncounted:omp masked=1 "
				 "uncounted:omp wait barrier=1 uncounted:omp wait lock=1 "
				 "uncounted:omp work-sharing=1");
}

static ompt_data_t team;
static const void *const region_code =
	(const void *)16; /* in no object, so the name has no place */

static void be_worker(void)
{
	const ompt_sync_region_t any_implicit_barrier = (ompt_sync_region_t)2;
	ompt_data_t task = {0}, host_region = {0};

	SEND(implicit_task, implicit_task)
	(ompt_scope_begin, &team, &task, 2, 1, ompt_task_implicit);
	SEND(implicit_task, implicit_task)
	(ompt_scope_begin, &host_region, &task, 1, 1, ompt_task_initial);
	SEND(implicit_task, implicit_task)(ompt_scope_end, NULL, &task, 0, 1, ompt_task_initial);
	PAIR("inside");
	SEND(sync_region_wait, sync_region)
	(any_implicit_barrier, ompt_scope_begin, &team, &task, region_code);
	PAIR("after");
	SEND(thread_end, thread_end)(NULL);
}

ISOLATED_TEST(a_workers_region_outlasts_an_initial_task_and_ends_at_a_barrier_with_its_address,
	      NULL)
{
	start_tool();
	SEND(parallel_begin, parallel_begin)
	(NULL, NULL, &team, 2, ompt_parallel_invoker_runtime, region_code);
	on_threads(1, be_worker);
	SEND(parallel_end, parallel_end)(&team, NULL, 0, region_code);
	assert_tree(profile_now(), "main", "after omp parallel(inside)");
}
