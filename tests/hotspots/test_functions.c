/* SPDX-License-Identifier: MIT */
/* Events from -finstrument-functions. */
#include "hotspots/spots.h"

#define INSTRUMENTED FLAGS "-finstrument-functions " SOURCES "functions.c "

static void assert_exact(const json_t *profile, bool is_cxx)
{
	const char *none = is_cxx ? "()" : "";
	const json_t *fibonacci =
		event_row(profile, "main", is_cxx ? "fibonacci(int)" : "fibonacci");
	const json_t *tiny = event_row(profile, "main", format("tiny%s", none));
	const json_t *slow = event_row(profile, "main", format("slow%s", none));

	assert_int_equal(count_of(fibonacci, "calls"), 1);
	assert_int_equal(count_of(fibonacci, "reentries"), 1972);
	assert_string_equal(text_of(fibonacci, "class"), "function");
	assert_int_equal(count_of(tiny, "calls"), 2000000);
	assert_true(has_flag(tiny, "estimated"));
	assert_int_equal(count_of(slow, "calls"), 600);
	assert_false(has_flag(slow, "estimated"));
	assert_int_equal(
		count_of(tree_node(profile, "main",
				   format("main/catches%s/tries%s/fails%s", none, none, none)),
			 "calls"),
		5);
	assert_int_equal(count_of(tree_node(profile, "main", format("main/quit%s", none)), "calls"),
			 1);
	assert_lacks(list_tree(profile, "main"), "prof_impl");
}

TEST(each_function_is_an_event_with_exact_calls)
{
	static const char *const compilers[] = {"gcc", "clang", "g++ -x c++", "clang++ -x c++"};

	for (size_t i = 0; i < LENGTH(compilers); i++) {
		const json_t *profile;

		require_program(compilers[i]);
		assert_builds("%s" INSTRUMENTED "-lprof-core", compilers[i]);
		profile = profile_of("PROF_STRICT=1 ./a.out");
		assert_exact(profile, i >= 2);
		assert_int_equal(calls_in(profile, "main", "own"), 1);
	}
	assert_exact(profile_of(RUN "./a.out"), true);
}

TEST(prof_run_needs_no_link_and_patterns_filter)
{
	const json_t *profile;

	assert_builds("cc" INSTRUMENTED "-DPROF_DISABLE");
	assert_exact(profile_of(RUN "./a.out"), false);
	profile = profile_of(RUN "--prof-events-off='t*,work,main,q*,b*' ./a.out");
	assert_tree(profile, "main", "catches(fails) fibonacci slow");
	assert_int_equal(length_of(profile_of(RUN "--prof-classes-off=function ./a.out"), "events"),
			 0);
}

TEST(fortran_has_its_modules_names)
{
	require_program("gfortran");
	write_file("f.f90", "module m\ncontains\nsubroutine s\nend subroutine\nend module\n"
			    "use m\ndo i = 1, 7\ncall s\nend do\nend\n");
	assert_builds("gfortran -finstrument-functions f.f90");
	assert_int_equal(calls_in(profile_of(RUN "./a.out"), "main", "m::s"), 7);
}

TEST(a_library_in_anothers_place_gets_its_own_events)
{
	const json_t *profile;

	build_acts("-DPROF_DISABLE");
	assert_builds("for n in a b c; do cc" FLAGS "-fPIC -shared -finstrument-functions " SOURCES
		      "plugin.c -DNAME=in_$n -o $n.so; done; strip c.so");
	profile = profile_of(RUN "./acts libraries -./a.so -./b.so -./c.so");
	assert_int_equal(calls_in(profile, "main", "in_a"), 2);
	assert_int_equal(calls_in(profile, "main", "in_b"), 2);
	assert_contains(list_tree(profile, "main"), "work(c.so+0x");
	assert_true(samples_of(profile, "in_b", "in_b") > 20);
}

TEST(a_function_may_first_be_called_under_the_allocators_lock_or_by_the_loader)
{
	require_program("c++");
	write_file("own.cpp",
		   "#include <cstdlib>\nextern \"C\" void *__libc_realloc(void *, size_t);\n"
		   "static volatile bool is_held;\nvoid helper() {}\n"
		   "void *realloc(void *old, size_t n) { if (is_held) abort();\n"
		   "is_held = true; helper(); is_held = false; return __libc_realloc(old, n); }\n"
		   "extern \"C\" void *pick() { return (void *)helper; }\n"
		   "void indirect() __attribute__((ifunc(\"pick\")));\n"
		   "int main() { indirect(); return !realloc(0, 1); }\n");
	assert_builds("c++ -w -fno-builtin -finstrument-functions own.cpp");
	assert_int_equal(calls_in(profile_of(RUN "./a.out"), "main", "helper()"), 2);
}

TEST(an_instrumented_malloc_and_another_tools_hooks_are_unharmed)
{
	write_file("own.c", "#include <stddef.h>\nvoid *__libc_malloc(size_t);\n"
			    "void *malloc(size_t n) { return __libc_malloc(n); }\n"
			    "int main(void) { return !malloc(1); }\n");
	write_file("tool.c", "#include <unistd.h>\nvoid __cyg_profile_func_exit(void) {}\n"
			     "void __cyg_profile_func_enter(void) { write(1, \"in\", 2); }\n");
	assert_builds("cc -fno-builtin -w -fPIC -shared tool.c -o tool.so && "
		      "cc -fno-builtin -finstrument-functions own.c ./tool.so");
	assert_contains(assert_success(run_shell(RUN "--prof-output=run.json ./a.out"))->out,
			"inin");
	assert_int_equal(
		count_of(tree_node(load_profile("run.json"), "main", "main/malloc"), "calls"), 1);
}
