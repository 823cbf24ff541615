/* SPDX-License-Identifier: MIT */
/* Scopes and names in C++, under both compilers. */
#include "link/outside.h"

#define SOURCES "'" SOURCE_DIR "/tests/cxx/programs'/*.cpp"
#define WARN " -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Werror -I'" SOURCE_DIR "/include' "
#define LIBRARY " -L'" BUILD_DIR "' -lprof"

static void assert_scopes_are_counted(const char *compiler)
{
	const struct {
		const char *stage, *name;
		uint64_t calls;
	} rows[] = {
		{"main", "string", 3},
		{"stage", "a temporary that is on the heap", 3},
		{"main", "temporary", 3},
		{"main", "key=value", 3},
		{"stage", "view", 3},
		{"main", "a", 1},
		{"main", "b", 1},
		{"main", "c", 1},
		{"main", "", 3},
		{"main", repeated('x', 255), 3},
		{"main", repeated('x', 256), 3},
		{"main", repeated('x', 257), 3},
		{"main", "catcher", 3},
		{"main", "throw_from_depth", 3},
		{"main", "thrower", 3},
		{"main", "destructor", 3},
		{"main", "handler", 3},
		{"main", "inline", 6},
		{"main", "from other", 3},
		{"main", "from main", 3},
		{"main", "narrow", 6},
		{"main", "wide", 3},
		{"main", "lambda in template", 9},
		{"main", "literal", 6},
		{"main", "another", 6},
		{"main", "first", 1},
		{"main", "later", 2},
	};
	json_t *profile;

	require_program(compiler);
	assert_builds("%s" WARN SOURCES LIBRARY " -o app", compiler);
	profile = profile_of("./app >out");
	assert_string_equal(read_file("out"), "15 evaluated, 6 caught\n");
	assert_int_equal(length_of(profile, "events"), LENGTH(rows));
	for (size_t i = 0; i < LENGTH(rows); i++)
		assert_int_equal(calls_in(profile, rows[i].stage, rows[i].name), rows[i].calls);
	assert_int_equal(count_of(event_row(profile, "main", "throw_from_depth"), "reentries"), 6);
	assert_real_equal(real_of(event_row(profile, "main", "inline"), "flops"), 6);

	/* Unwinding closes each scope before the destructors and handlers outside it run. */
	assert_success(run_shell("PROF_OUTPUT=run.folded ./app"));
	assert_contains(read_file("run.folded"), "catcher;throw_from_depth;destructor ");
	assert_contains(read_file("run.folded"), "catcher;handler ");
}

static void assert_disabled_evaluates_nothing(const char *compiler)
{
	require_program(compiler);
	assert_builds("%s -DPROF_DISABLE" WARN SOURCES " -o app", compiler);
	assert_string_equal(assert_success(run_shell("./app"))->out, "0 evaluated, 3 caught\n");
	assert_lacks(assert_success(run_shell("nm app"))->out, "prof_");
}

TEST(gcc_counts_scopes)
{
	assert_scopes_are_counted("g++ -std=c++11 -O0");
	assert_scopes_are_counted("g++ -std=c++20 -O2");
}

TEST(clang_counts_scopes)
{
	assert_scopes_are_counted("clang++ -std=c++11 -O0");
	assert_scopes_are_counted("clang++ -std=c++17 -O2");
}

TEST(disabled_macros_take_strings_and_evaluate_nothing)
{
	assert_disabled_evaluates_nothing("g++ -std=c++17");
	assert_disabled_evaluates_nothing("clang++ -std=c++11");
}

static int status_of_compiling(const char *flags, const char *type)
{
	write_file("use.cpp", format("#include <prof_ffi.h>\n"
				     "template <class T> struct of { T *data() const; int size() "
				     "const; };\nvoid use(%s name) { PROF_SCOPE(name); }\n",
				     type));
	return run_shell("g++ -nostdinc++ %s" WARN "-fsyntax-only use.cpp", flags)->status;
}

TEST(only_text_is_a_name_and_no_cxx_header_is_needed)
{
	static const char *const modes[] = {"", "-DPROF_DISABLE"};

	require_program("g++");
	for (size_t i = 0; i < LENGTH(modes); i++) {
		assert_int_equal(status_of_compiling(modes[i], "of<char>"), 0);
		assert_int_not_equal(status_of_compiling(modes[i], "of<wchar_t>"), 0);
		assert_int_not_equal(status_of_compiling(modes[i], "int"), 0);
	}
}

TEST(a_bad_view_is_reported_with_its_place)
{
	const struct run *run;

	require_program("g++");
	write_file("use.cpp", "#include <prof.h>\n#include <string.h>\nstatic char text[1 << 21];\n"
			      "struct view { size_t n; char *data() const { return text; }\n"
			      "size_t size() const { return n; } };\n"
			      "int main() { memset(text, 'x', sizeof text);\n"
			      "PROF_SCOPE(view{sizeof text});\nPROF_STOP(view{2}); }\n");
	assert_builds("g++" WARN "use.cpp" LIBRARY " -o app");
	run = assert_success(run_shell("PROF_OUTPUT=run.json ./app"));
	assert_warnings(run, 2);
	assert_contains(run->err, "use.cpp:7");
	assert_contains(run->err, "use.cpp:8");
	assert_int_equal(problem_count(load_profile("run.json"), "stray_stop", "xx"), 1);
	assert_int_equal(length_of(load_profile("run.json"), "events"), 0);
}

TEST(the_example_runs)
{
	json_t *profile;

	require_program("g++");
	assert_builds("g++ -std=c++17" WARN "'" SOURCE_DIR "/examples/sort.cpp'" LIBRARY " -o app");
	profile = profile_of("./app >out");
	assert_string_equal(read_file("out"), "50000\n50000\n500\n500\nnothing has no median\n");
	assert_int_equal(calls_in(profile, "main", "int"), 3);
	assert_int_equal(calls_in(profile, "main", "double"), 2);
	assert_int_equal(calls_in(profile, "main", "fill"), 5);
	assert_int_equal(calls_in(profile, "main", "sort 1000"), 2);
	assert_int_equal(count_of(event_row(profile, "main", "fill"), "bytes"), 101000 * 12);
}

TEST(spans_cross_a_co_await_and_a_thread_takes_up_its_place)
{
	json_t *profile, *node;
	size_t i;

	require_program("g++");
	assert_builds("g++ -std=c++20 -pthread" WARN "'" SOURCE_DIR
		      "/tests/cxx/coroutines/jobs.cpp'" LIBRARY);
	profile = profile_of("./a.out");
	assert_int_equal(calls_in(profile, "main", "job"), 10);
	assert_real_equal(real_of(event_row(profile, "main", "server"), "flops"), 3);
	assert_int_equal(length_of(profile, "tree"), 3);
	json_array_foreach(member(profile, "tree"), i, node)
		assert_true(i == 0 || count_of(node, "parent") == 0);
}
