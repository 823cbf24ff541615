/* SPDX-License-Identifier: MIT */
/* The real functions behind the macros, as other languages see them. */
#include "link/outside.h"

#include <prof_ffi.h>

#define CC "cc -Wall -Wextra -Wpedantic -Werror -I'" SOURCE_DIR "/include' "

/* A binding made when the struct ended before its times. */
ISOLATED_TEST(a_query_writes_no_more_than_the_size_it_is_given, "PROF_STRICT=1")
{
	const size_t size = offsetof(struct prof_perf_info, time_s);
	struct prof_perf_info info = {.time_s = -1};

	prof_stage_push("stage");
	prof_start("event");
	prof_event_stop(prof_event("event"));
	prof_stage_pop();
	assert_int_equal(prof_get_stage_info_sized(prof_stage("stage"), &info, size), 0);
	info.calls = 0;
	assert_int_equal(
		prof_get_thread_info_sized(PROF_STAGE_ALL, prof_event("event"), &info, size), 0);
	assert_int_equal(info.calls, 1);
	info.calls = 0;
	assert_int_equal(prof_get_perf_info_sized(PROF_STAGE_ALL, prof_event("event"), &info, size),
			 0);
	assert_int_equal(info.calls, 1);
	assert_real_equal(info.time_s, -1);
}

/* Scopes are the exception: they need the language's own blocks. */
TEST(every_macro_and_inline_call_has_a_documented_symbol)
{
	const char *symbols = run_shell("nm '" BUILD_DIR "/libprof-core.a' | grep ' T '")->out;
	const char *page = read_file(SOURCE_DIR "/man/prof-ffi.7");
	const struct run *run =
		run_shell("sed -nE '/PROF_(SCOPE|FUNCTION)/d; s/^#define (PROF_[A-Z_]+)\\(.*/\\1/p;"
			  "s/^PROF_IMPL_INLINE [a-z]+ ([a-z_]+).*/\\1_sized/p' '" SOURCE_DIR
			  "/include/prof.h' | tr A-Z a-z");
	size_t count = 0;

	for (char *name = strtok(format("%s", run->out), "\n"); name; name = strtok(NULL, "\n")) {
		assert_contains(symbols, format(" T %s\n", name));
		assert_contains(page, format(" %s(", name));
		count++;
	}
	assert_true(count >= 14);
}

TEST(a_program_may_have_its_own_prof_start)
{
	write_file("own.c",
		   "#include <prof.h>\nint prof_start(void) { PROF_FUNCTION(); return 0; }\n"
		   "int main(void) { return prof_start(); }\n");
	assert_builds(CC "own.c -L'" BUILD_DIR "' -lprof -o app");
	assert_int_equal(calls_in(profile_of("./app"), "main", "prof_start"), 1);
}

TEST(disabled_functions_need_no_library)
{
	write_file("off.c", "#include <prof_ffi.h>\nint main(void) {\n"
			    "struct prof_perf_info info = {.calls = 1};\nprof_start(\"a\");\n"
			    "return prof_get_stage_info_sized(1, &info, sizeof info) != -ENOTSUP ||"
			    " info.calls; }\n");
	assert_builds(CC "-DPROF_DISABLE off.c -o app");
	assert_quiet(run_shell("./app"));
}
