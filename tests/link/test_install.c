/* SPDX-License-Identifier: MIT */
/* What make install puts where, and the ways in which a build system finds it. */
#include "outside.h"

#include <prof.h>

#define PKG_CONFIG "PKG_CONFIG_LIBDIR=\"$PWD/moved/lib/pkgconfig\" pkg-config"
#define CMAKE "cmake -S " PROGRAMS " -B out -DCMAKE_PREFIX_PATH=\"$PWD/moved\""

static void install_and_move(void)
{
	install_prof();
	assert_quiet(run_shell("mv prefix moved"));
}

TEST(pkg_config_finds_a_prefix_that_was_moved)
{
	require_program("pkg-config");
	install_and_move();
	assert_string_equal(run_shell(PKG_CONFIG " --modversion prof")->out, PROF_VERSION "\n");
	assert_builds("cc -fPIC -shared " PROGRAMS "part.c -o libpart.so"
		      " $(" PKG_CONFIG " --cflags --libs prof-core)");
	assert_builds("cc -DWITH_LIBRARY " PROGRAMS "host.c ./libpart.so -o host"
		      " $(" PKG_CONFIG " --cflags --libs prof)");
	assert_host_and_library_ran("./host");
}

TEST(the_command_works_from_a_prefix_that_was_moved)
{
	install_and_move();
	assert_builds("cc " PROGRAMS "host.c -Imoved/include -Lmoved/lib -lprof -o host");
	profile_of("PROF_LIVE=live ./host");
	assert_quiet(run_shell("moved/bin/prof report live -o live.json"));
	assert_int_equal(calls_in(load_profile("live.json"), "main", "host"), 1);
	assert_true(file_exists("moved/share/man/man1/prof.1"));
}

TEST(cmake_finds_a_prefix_that_was_moved)
{
	const struct run *run;

	require_program("cmake");
	install_and_move();
	run = assert_success(run_shell(CMAKE " -DWANTED='" PROF_VERSION ";EXACT'"));
	assert_contains(run->out, "prof is " PROF_VERSION "\n");
	assert_success(run_shell("cmake --build out"));
	assert_host_and_library_ran("out/host");
}

TEST(cmake_accepts_only_versions_that_this_one_serves)
{
	require_program("cmake");
	install_and_move();
	assert_success(run_shell(CMAKE " -DWANTED=" PROF_VERSION));
	assert_success(run_shell(CMAKE " -DWANTED=0.0.1..." PROF_VERSION));
	assert_contains(assert_status(run_shell(CMAKE " -DWANTED=999"), 1)->err, "compatible");
	assert_contains(
		assert_status(run_shell(CMAKE " -DWANTED='0.0.1...<" PROF_VERSION "'"), 1)->err,
		"compatible");
}

TEST(destdir_holds_everything_and_is_named_nowhere)
{
	/* A prefix in the scratch folder, where a file that missed DESTDIR would show. */
	const char *root = format("staging area%s/prefix", scratch_path());

	assert_success(run_shell("umask 077; " MAKE "\"$PWD/staging area\" install"
				 " PREFIX=\"$PWD/prefix\""));
	assert_string_equal(list_folder("."), "staging area");
	assert_true(file_exists(format("%s/include/prof.h", root)));
	assert_true(file_exists(format("%s/lib/libprof.a", root)));
	assert_true(file_exists(format("%s/lib/libprof-core.a", root)));
	assert_true(file_exists(format("%s/share/man/man7/prof.7", root)));
	assert_lacks(list_folder(format("%s/lib", root)), ".so");
	assert_status(run_shell("grep -rlF \"$PWD\" ."), 1);
	assert_quiet(run_shell("find '%s' ! -perm -444", root));

	assert_quiet(run_shell(MAKE "\"$PWD/staging area\" uninstall PREFIX=\"$PWD/prefix\""));
	assert_quiet(run_shell("find . ! -type d"));
}

TEST(uninstall_removes_all_of_prof_and_nothing_else)
{
	install_prof();
	write_file("prefix/lib/libother.a", "");
	write_file("prefix/share/man/man3/other.3", "");
	for (int i = 0; i < 2; i++)
		assert_quiet(run_shell(MAKE " uninstall PREFIX=\"$PWD/prefix\""));
	assert_string_equal(run_shell("find prefix ! -type d -o -iname '*prof*' | sort")->out,
			    "prefix/lib/libother.a\nprefix/share/man/man3/other.3\n");
}

TEST(every_call_and_macro_has_a_manual_page)
{
	const struct run *run;
	char *names;
	size_t count = 0;

	install_prof();
	run = run_shell("grep -oE '\\b(prof_[a-z_]+|PROF_[A-Z_]+)\\(' prefix/include/prof.h |"
			" grep -vi prof_impl_ | sort -u");
	names = format("%s", run->out);
	for (char *name = strtok(names, "(\n"); name; name = strtok(NULL, "(\n"), count++) {
		const char *page = read_file(format("prefix/share/man/man3/%s.3", name));
		char target[128];

		if (sscanf(page, ".so %127s", target) == 1)
			page = read_file(format("prefix/share/man/%s", target));
		assert_contains(page, format("%s(", name));
		assert_contains(page, ".SH RETURN VALUE\n");
		assert_contains(page, ".SH THREADS\n");
		assert_contains(page, ".SH COST\n");
	}
	assert_true(count >= 30);
}

TEST(the_archive_takes_no_name_that_a_program_might_use)
{
	const struct run *run;

	install_prof();
	run = run_shell("nm -gP --defined-only prefix/lib/libprof-core.a | grep -v ':$' >symbols");
	assert_success(run);
	assert_contains(read_file("symbols"), "prof_init ");
	/* OpenMP fixes the name of a tool's entry, which is linked only when it is asked for. */
	assert_string_equal(run_shell("grep -vE '^(prof_|profi_|_|ompt_start_tool )' symbols")->out,
			    "");
}
