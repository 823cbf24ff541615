/* SPDX-License-Identifier: MIT */
/* The installed header and archive, under each compiler, language and optimisation level. */
#include "outside.h"

#define EVERY_CALL PROGRAMS "every_call.c " PROGRAMS "kernel.c"

static void assert_every_call_is_counted(const char *compiler, const char *flags)
{
	static const struct {
		const char *stage, *name;
		uint64_t calls;
		double flops;
	} rows[] = {
		{"main", "switched", 1, 7},
		{"main", "outer", 6, 15},
		{"main", "made 0", 3, 6},
		{"main", "made 1", 3, 9},
		{"main", "leave_early", 6, 4.5},
		{"main", "scope", 6, 4.5},
		{"main", "kernel", 18, 180},
		{"main", "kernel scope", 18, 180},
		{"main", "kernel literal", 18, 180},
		{"main", "kernel handle", 18, 0},
		{"main", "first", 6, 0},
		{"main", "second", 6, 0},
		{"main", "third", 6, 0},
		{"main", "hooked", 2, 0},
		{"kernel stage", "key=first", 6, 0},
		{"kernel stage", "key=second", 6, 0},
		{"kernel stage", "key=third", 6, 0},
	};
	json_t *profile;

	assert_builds("%s %s" STRICT EVERY_CALL " -lprof -o app", compiler, flags);
	profile = profile_of("./app --prof-enable=1");
	assert_int_equal(length_of(profile, "events"), LENGTH(rows));
	for (size_t i = 0; i < LENGTH(rows); i++) {
		json_t *row = event_row(profile, rows[i].stage, rows[i].name);

		assert_int_equal(count_of(row, "calls"), rows[i].calls);
		assert_real_equal(real_of(row, "flops"), rows[i].flops);
	}
	/* The run keeps the flops of two calls that were switched off, and of two zeroed. */
	assert_real_equal(real_of(totals(profile), "flops"), 7 + 15 + 4.5 + 180 + 4 * 7);
	assert_int_equal(length_of(load_profile("early.json"), "events"), 1);
}

static void assert_disabled_leaves_nothing(const char *compiler, const char *flags)
{
	assert_builds("%s %s" STRICT "-DPROF_DISABLE " EVERY_CALL " -o app", compiler, flags);
	assert_lacks(assert_success(run_shell("nm app"))->out, " prof_");
	assert_builds("%s %s" STRICT PROGRAMS "disabled.c -o app", compiler, flags);
	assert_quiet(run_shell("./app"));
}

static void assert_compiler_works(const char *compiler)
{
	require_program(compiler);
	install_prof();
	assert_every_call_is_counted(compiler, "-O0");
	assert_every_call_is_counted(compiler, "-O2");
	assert_disabled_leaves_nothing(compiler, "-O0");
	assert_disabled_leaves_nothing(compiler, "-O2");
}

TEST(gcc_builds_c11)
{
	assert_compiler_works("gcc -std=c11");
}

TEST(clang_builds_c11)
{
	assert_compiler_works("clang -std=c11");
}

TEST(gcc_builds_cxx17)
{
	assert_compiler_works("g++ -x c++ -std=c++17");
}

TEST(clang_builds_cxx17)
{
	assert_compiler_works("clang++ -x c++ -std=c++17");
}

TEST(the_oldest_standards_work)
{
	require_program("g++");
	install_prof();
	assert_every_call_is_counted("gcc", "-std=c99");
	assert_every_call_is_counted("g++", "-x c++ -std=c++11");
}

TEST(a_fully_static_program_works)
{
	install_prof();
	assert_every_call_is_counted("cc", "-static");
}

static int status_of_compiling(const char *flags, const char *statement)
{
	write_file("use.c", format("#include <prof.h>\nvoid use(const char *text, int number)\n"
				   "{\n(void)text, (void)number;\n%s;\n}\n",
				   statement));
	return run_shell("cc %s" STRICT "-fsyntax-only use.c", flags)->status;
}

TEST(arguments_are_type_checked_even_when_disabled)
{
	static const char *const modes[] = {"", "-DPROF_DISABLE"};
	static const struct {
		const char *use, *right, *wrong;
	} cases[] = {
		{"PROF_START(", "text", "number"},
		{"PROF_STOP(", "text", "number"},
		{"PROF_SCOPE(", "text", "number"},
		{"PROF_EVENT_START(", "number", "text"},
		{"PROF_EVENT_STOP(", "number", "text"},
		{"PROF_ATTR_BEGIN(text, ", "text", "number"},
		{"PROF_ATTR_END(", "text", "number"},
		{"PROF_STAGE_PUSH(", "text", "number"},
		{"PROF_FLOPS(", "number", "text"},
		{"PROF_BYTES(", "number", "text"},
	};

	install_prof();
	for (size_t m = 0; m < LENGTH(modes); m++) {
		for (size_t i = 0; i < LENGTH(cases); i++) {
			const char *right = format("%s%s)", cases[i].use, cases[i].right);
			const char *wrong = format("%s%s)", cases[i].use, cases[i].wrong);

			if (status_of_compiling(modes[m], right) != 0)
				fail_with("cc %s refuses %s", modes[m], right);
			if (status_of_compiling(modes[m], wrong) == 0)
				fail_with("cc %s accepts %s", modes[m], wrong);
		}
	}
}

TEST(a_jump_past_a_scope_does_not_compile)
{
	install_prof();
	assert_int_equal(
		status_of_compiling("-Wvla", "{ PROF_SCOPE(text); goto out; } out: return"), 0);
	assert_int_not_equal(status_of_compiling("", "goto out; PROF_SCOPE(text); out: return"), 0);
}

TEST(intel_syntax_works)
{
	require_program("clang");
	install_prof();
	if (!strstr(run_shell("uname -m")->out, "x86_64"))
		skip();
	assert_every_call_is_counted("gcc", "-O2 -masm=intel");
	assert_every_call_is_counted("clang", "-O2 -masm=intel");
}
