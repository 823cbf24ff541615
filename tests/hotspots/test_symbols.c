/* SPDX-License-Identifier: MIT */
/* Names from libraries that come and go, and from files that are not what they were. */
#include "hotspots/spots.h"

static void build_plugin(const char *file, const char *flags)
{
	assert_builds("cc" FLAGS "-fPIC -shared " SOURCES "plugin.c -o %s %s", file, flags);
}

static json_t *of_libraries(const char *arguments)
{
	return profile_of(format(RUN "--prof-hotspots=1000 ./acts libraries %s", arguments));
}

static void assert_named(const json_t *profile, const char *function, const char *library)
{
	const json_t *found = spot(profile, NULL, function);

	assert_string_equal(text_of(found, "library"), library);
	assert_near(real_of(found, "time_s"), 0.15, 0.35);
}

static void assert_only_offset(const json_t *profile)
{
	const json_t *spots = member(profile, "hotspots");

	for (size_t i = 0; i < json_array_size(spots); i++) {
		const json_t *each = json_array_get(spots, i);

		if (!text_is(each, "library", "a.so") || count_of(each, "samples") < 50)
			continue;
		assert_true(text_is(each, "function", NULL) && text_is(each, "file", NULL));
		assert_in_range(count_of(each, "offset"), 0x400, 0x20000);
		return;
	}
	fail_with("a.so has too few samples");
}

BOTH_SOURCES(libraries_that_take_each_others_addresses_keep_their_names)
{
	const json_t *profile;

	build_acts("-DPROF_DISABLE");
	build_plugin("a.so", "-DNAME=in_a");
	build_plugin("b.so", "-DNAME=in_b");
	profile = profile_of(format("%s" RUN "./acts libraries -./a.so -./b.so", source));
	assert_named(profile, "in_a", "a.so");
	assert_named(profile, "in_b", "b.so");
}

TEST(threads_of_a_librarys_constructor_are_found)
{
	build_acts("-DPROF_DISABLE");
	build_plugin("a.so", "-DHAS_POOL");
	assert_near(real_of(spot(of_libraries("./a.so"), NULL, "inner"), "time_s"), 0.2, 0.2);
}

TEST(a_stripped_truncated_or_replaced_library_gives_an_offset)
{
	static const char *const fates[] = {
		"./a.so '!cp b.so c.so; mv c.so a.so'",
		"./a.so '!rm a.so'",
		"-./a.so '!cat b.so >a.so'",
		"-./a.so '!truncate -s 5000 a.so'",
		"-./a.so '!echo text >a.so'",
		"-./a.so '!rm a.so; mkfifo a.so'",
		"'!truncate -s -2000 a.so' ./a.so",
		"'!strip a.so' ./a.so",
	};

	build_acts("-DPROF_DISABLE");
	build_plugin("first.so", "-DNAME=right");
	build_plugin("b.so", "-DNAME=wrong");
	for (size_t i = 0; i < LENGTH(fates); i++) {
		assert_quiet(run_shell("rm -f a.so; cp first.so a.so"));
		assert_only_offset(of_libraries(fates[i]));
	}
	assert_contains(assert_success(run_shell(PROF "report run.json"))->out, " a.so+0x");
}

TEST(a_program_that_is_rebuilt_as_it_runs_keeps_its_own_names)
{
	build_acts("-DPROF_DISABLE " SOURCES "plugin.c -DNAME=right -rdynamic");
	assert_named(of_libraries("'!cp /bin/ls new; mv new acts' ''"), "right", "acts");
}

TEST(a_separate_debug_file_is_used_only_if_it_is_of_that_build)
{
	static const char *const ids[] = {"-Wl,--build-id", "-Wl,--build-id=none"};

	build_acts("-DPROF_DISABLE");
	for (size_t i = 0; i < LENGTH(ids); i++) {
		const json_t *profile;

		build_plugin("a.so", format("-DNAME=right %s", ids[i]));
		build_plugin("b.so", format("-DNAME=wrong %s", ids[i]));
		assert_quiet(
			run_shell("mkdir -p .debug; objcopy --only-keep-debug a.so .debug/a.dbg && "
				  "objcopy -S --add-gnu-debuglink=.debug/a.dbg a.so"));
		profile = of_libraries("./a.so");
		assert_named(profile, "right", "a.so");
		assert_int_equal(count_of(spot(profile, NULL, "right"), "line"),
				 line_with("plugin.c", "BURN(ms)"));
		assert_quiet(run_shell("objcopy --only-keep-debug b.so .debug/a.dbg"));
		assert_only_offset(of_libraries("./a.so"));
	}
}

/* Whatever libdw makes of the damage, the program ends as it would have. */
TEST(damaged_tables_do_no_harm)
{
	build_acts("-DPROF_DISABLE");
	build_plugin("a.so", "-DNAME=right");
	assert_quiet(
		run_shell("head -c 300 /dev/zero | tr '\\0' '\\376' >junk; objcopy a.so "
			  "--update-section .debug_line=junk --update-section .debug_abbrev=junk"));
	assert_true(text_is(spot(of_libraries("./a.so"), NULL, "right"), "file", NULL));
}

TEST(static_functions_of_one_name_stay_apart)
{
	assert_builds("cp " SOURCES "plugin.c other.c; cc -c -I" SOURCES FLAGS
		      "-Dwork=more other.c");
	write_file("main.c",
		   "void work(double), more(double);\nint main(void) { work(99); more(99); }\n");
	assert_builds("cc" FLAGS "main.c other.o " SOURCES "plugin.c");
	assert_occurs(assert_success(run_shell(RUN "./a.out"))->err, "    inner   ", 2);
}

TEST(a_static_program_has_names_and_a_dynamic_one_needs_only_libc)
{
	assert_builds("cc" FLAGS SOURCES "shares.c -lprof-core -o dynamic");
	assert_occurs(run_shell("readelf -d dynamic")->out, "[lib", 1);
	assert_builds("cc" FLAGS SOURCES "shares.c -lprof-core -static");
	assert_int_equal(count_of(spot(sampled("env", "./a.out"), "first", "heavy"), "threads"), 2);
}
