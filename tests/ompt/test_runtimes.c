/* SPDX-License-Identifier: MIT */
/* The same constructs from clang and gcc, on the installed runtime and on LLVM 19's. */
#include <omp-tools.h>
#include <prof.h>

#include "ompt.h"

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

	assert_calls(profile, "omp parallel sharing (constructs.c:", 12);
	assert_int_equal(sum_of(profile, "omp parallel", "threads"), 3);
	assert_calls(profile, "omp imbalance sharing (constructs.c:", 4);
	assert_calls(profile, "omp loop", 12);
	assert_calls(profile, "omp wait barrier", 12);
	assert_calls(profile, "omp wait critical", 12);
	assert_calls(profile, "omp single", is_clang ? 4 : 0);
	assert_calls(profile, "omp masked", is_clang ? 4 : 0);
}

static void check_other_constructs(void)
{
	json_t *profile = run_case("others");

	assert_calls(profile, "omp sections", 3);
	assert_calls(profile, "omp wait ordered", 7);
	assert_calls(profile, "omp taskloop", 1);
	assert_calls(profile, "omp wait taskgroup", 1);
	assert_calls(profile, "omp distribute", 2);
}

static void check_tasks(void)
{
	json_t *profile = run_case("recursion");

	assert_int_equal(sum_of(profile, "omp task ", "calls") +
				 sum_of(profile, "omp task ", "reentries"),
			 510);
	assert_true(sum_of(profile, "omp wait taskwait", "calls") +
			    sum_of(profile, "omp wait taskwait", "reentries") >=
		    255);
	profile = run_case("untied");
	assert_calls(profile, "mine", 3);
	assert_true(sum_of(profile, "omp task ", "calls") +
			    sum_of(profile, "omp task ", "reentries") >=
		    7000);
	profile = run_case("last_barrier");
	assert_calls(profile, "mine/omp task", 5);
	assert_calls(profile, "omp parallel", 2);
	assert_contains(list_tree(profile, "main"), "around(omp parallel last_barrier (");
	assert_contains(list_tree(profile, "main"), ")(mine/omp task ");
}

static void check_switches(void)
{
	json_t *profile = run_case("scopes");

	assert_calls(profile, "a/omp parallel region", 6);
	assert_calls(profile, "a/b/omp parallel region", 3);
	assert_calls(profile, "omp parallel", 3);
	assert_calls(profile, "body", 15);
	assert_lacks(list_tree(profile, "main"), "scopes");
	profile = run_case("paused");
	assert_calls(profile, "omp parallel", 3);
	assert_calls(profile, "omp imbalance", 1);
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
	assert_calls(run_case("locks"), "omp wait lock", 3);
	profile = run_case("nested");
	assert_calls(profile, "omp parallel nested", 2);
	assert_calls(profile, "omp parallel region", 6);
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
	assert_real_equal(real_of(event_row(profile, "main", "a"), "flops"), 30);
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
	assert_calls(profile, "omp wait", 0);
}

static void check_teams(void)
{
	json_t *profile = run_case("teams");

	assert_int_equal(calls_in(profile, "main", named("omp teams", "teams")), 2);
	assert_calls(profile, "omp parallel", 2 * 2 + 3);
	assert_int_equal(sum_of(profile, "omp parallel", "reentries"), 0);
	assert_calls(profile, named("omp parallel", "region"), 3);
}

static void check_all(const char *variables)
{
	build("clang", "constructs.c", "-g -lprof-core");
	check_counts(variables, true);
	check_tree();
	check_idle_time();
	check_teams();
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
	assert_calls(profile, name_at("omp target main", "offload.c", "kernel"), 3);
	assert_calls(profile, "omp target enter data", 1);
	assert_calls(profile, "omp target update", 1);
	assert_calls(profile, "omp target exit data", 1);
	assert_calls(profile, "omp submit", 4);
	assert_calls(profile, "omp copy to device", 5);
	assert_calls(profile, "omp copy from device", 5);
	assert_calls(profile, "omp device alloc", 8);
	assert_calls(profile, "omp device free", 8);
	assert_int_equal(sum_of(profile, "omp copy to", "device_bytes"), 37 + 3 * 1001 + 11);
	assert_int_equal(sum_of(profile, "omp copy from", "device_bytes"), 3 * 203 + 5 + 11);
	assert_int_equal(sum_of(profile, "offload", "device_bytes"), 37 + 3 * 1204 + 5);
	assert_int_equal(peak_of(profile, "omp device alloc"), 37 + 3 * 1204 + 11);
	/* The helper threads that run the last region are no region of the program's. */
	assert_calls(profile, "omp parallel", 0);
}

TEST(a_runtime_that_hides_target_regions_is_named)
{
	json_t *profile;

	build("clang", "offload.c", OFFLOAD);
	profile = profile_of("LD_LIBRARY_PATH=$(clang -print-resource-dir)/../.. ./app");
	assert_problems(profile,
			sum_of(profile, "omp target", "calls") ? "" : "uncounted:omp target=1");
}

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *name);

static ompt_callback_target_map_emi_t map;

static ompt_set_result_t set_callback(ompt_callbacks_t which, ompt_callback_t callback)
{
	if (which == ompt_callback_target_map_emi)
		map = (ompt_callback_target_map_emi_t)callback;
	return ompt_set_always;
}

static ompt_interface_fn_t look_up(const char *name)
{
	return strcmp(name, "ompt_set_callback") ? NULL : (ompt_interface_fn_t)set_callback;
}

/* No runtime sends this callback, so the test stands in for one. */
ISOLATED_TEST(maps_are_counted_by_direction, NULL)
{
	const unsigned to = ompt_target_map_flag_to, from = ompt_target_map_flag_from;
	unsigned flags[] = {to, to | ompt_target_map_flag_implicit, from, to | from,
			    ompt_target_map_flag_alloc};
	size_t bytes[] = {100, 20, 3, 4000, 50000};
	json_t *profile;

	assert_int_equal(ompt_start_tool(201611, "test")->initialize(look_up, 0, NULL), 1);
	map(NULL, LENGTH(flags), NULL, NULL, bytes, flags, NULL);
	profile = profile_now();
	assert_int_equal(calls_in(profile, "main", "omp map to"), 2);
	assert_calls(profile, "omp map", 5);
	assert_int_equal(peak_of(profile, "omp map to"), 120);
	assert_int_equal(peak_of(profile, "omp map from"), 3);
	assert_int_equal(peak_of(profile, "omp map tofrom"), 4000);
	assert_int_equal(peak_of(profile, "omp map alloc"), 50000);
	assert_int_equal(count_of(totals(profile), "device_calls"), 0);
}
