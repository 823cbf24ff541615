/* SPDX-License-Identifier: MIT */
/* The ways of linking in which prof sees regions, and those in which it says that it cannot. */
#include "teams.h"

#define PLUGIN "-fopenmp -fPIC -shared " TEAM

TEST(the_order_and_manner_of_linking_do_not_matter)
{
	static const char *const ways[] = {
		"-lgomp -lprof",
		"-flto -Wl,--as-needed,--gc-sections -lprof",
		"-fno-plt -Wl,-z,now,-z,relro -lprof",
		"-fno-pie -no-pie -lprof",
	};

	for (size_t i = 0; i < LENGTH(ways); i++) {
		build("gcc", format("-fopenmp " TEAM "-o app %s", ways[i]));
		assert_team_works("./app");
	}
}

/* That draws in the OMPT tool too, which says that libgomp does not start it. */
TEST(the_whole_archive_may_be_linked)
{
	build("gcc", "-fopenmp " TEAM "-o app -Wl,--whole-archive -lprof-core "
		     "-Wl,--no-whole-archive -lOpenCL -ldl");
	run_app("./app plain");
	assert_tree(load_profile("p.json"), "main", "plain(kernel)");
}

TEST(the_archive_neither_defines_nor_needs_a_name_of_a_runtimes)
{
	assert_string_equal(run_shell("nm -gP '" BUILD_DIR "/libprof.a' | "
				      "grep -E '^(omp_|GOMP_|__kmpc_)' | cut -d ' ' -f 1,2")
				    ->out,
			    "omp_get_thread_num w\n");
}

TEST(a_program_that_never_starts_prof_writes_nothing)
{
	build("gcc", "-fopenmp -DPROF_DISABLE " TEAM "-o app -Wl,-u,prof_init -lprof");
	assert_quiet(run_shell("./app forms && ./app late_tasks"));
}

TEST(libraries_and_plugins_with_their_own_copies_are_followed)
{
	build("gcc", PLUGIN "-o one.so -lprof-core && cp one.so two.so");
	build("gcc", "./one.so -o app");
	assert_team_works("./app");
	build("gcc", HOST "-o host -lprof -ldl");
	assert_team_works("./host lazy ./one.so");
	assert_credited("./host now ./one.so ./two.so", "late_tasks", 60);
	build("gcc", HOST "-DPROF_DISABLE -o host -ldl");
	assert_credited("./host lazy ./one.so ./two.so", "forms", 1400);
}

TEST(a_plugins_constructor_may_have_nested_regions)
{
	build("gcc", "-DIN_CONSTRUCTOR " PLUGIN "-o one.so -lprof-core");
	build("gcc", HOST "-o host -lprof -ldl");
	assert_credited("./host lazy ./one.so", "nested", 12);
	assert_credited(RUN "./host lazy ./one.so", "nested", 12);
}

HEAVY_TEST(each_plugin_keeps_its_own_runtime)
{
	build("gcc", PLUGIN "-o gnu.so -lprof-core");
	build("gcc", PLUGIN "-o llvm.so -lprof-core -Wl,--as-needed -l:libomp.so.5");
	build("gcc", HOST "-o host -lprof -ldl");
	assert_credited("./host now ./llvm.so ./gnu.so", "plain", 24);
	assert_credited("./host lazy ./gnu.so ./llvm.so", "plain", 24);
	assert_credited(RUN "./host now ./llvm.so ./gnu.so", "plain", 24);
	assert_credited(RUN "./host lazy ./llvm.so ./gnu.so", "plain", 24);
}

static void assert_unseen(const char *command, const char *name)
{
	const struct run *run = run_app(format("UNCHECKED=1 %s %s", command, name));
	json_t *profile = load_profile("p.json");

	assert_warnings(run, 1);
	assert_contains(run->err, "link the OpenMP runtime dynamically");
	assert_problems(profile, "uncounted:omp parallel=1");
	assert_true(has_flag(event_row(profile, "main", name), "partial"));
}

TEST(a_static_program_is_told_what_its_events_lack)
{
	build("gcc", "-static -fopenmp " TEAM "-o app -lprof");
	assert_unseen("./app", "plain");
	assert_unseen("./app", "orphans");
	assert_tree(assert_credited("./app", "by_hand", 3), "main", "by_hand(kernel)");
	assert_tree(profile_of("./app no_event"), "main", "kernel");
}

TEST(so_is_one_with_a_late_plugin_that_lacks_prof)
{
	write_file("loop.c", "void kernel(void);\nint run_case(const char *name)\n{\n"
			     "#pragma omp parallel num_threads(2)\nkernel();\nreturn 0;\n}\n");
	write_file("kernel.c",
		   "#include <prof.h>\nvoid kernel(void) { PROF_FLOPS(1); }\n"
		   "__attribute__((constructor)) void a(void) { PROF_START(\"all\"); }\n"
		   "__attribute__((destructor)) void z(void) { PROF_STOP(\"all\"); }\n");
	build("gcc", "-fopenmp -fPIC -shared loop.c -o loop.so");
	build("gcc", "-rdynamic " HOST "kernel.c -o host -lprof -ldl");
	assert_unseen("./host now ./loop.so", "all");
	assert_credited(RUN "./host now ./loop.so", "all", 2);
}
