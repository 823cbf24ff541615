/* SPDX-License-Identifier: MIT */
/* What a user gets: a clone or a tarball, on a machine with few tools or another processor. */
#include "outside.h"
#include "support/platform.h"

#include <prof.h>

#define RELEASE "prof-" PROF_VERSION
#define BARE_MAKE "env -i PATH=\"$PWD/tools\" make -s -j2 BUILD=\"$PWD/built\" CFLAGS=-O0"

/* From the files as they are now, which need not be committed or even be in a repository. */
static void clone_the_tree(void)
{
	assert_quiet(
		run_shell("git init -q --bare origin.git && export GIT_DIR=\"$PWD/origin.git\" &&"
			  " cd '" SOURCE_DIR "' && git --work-tree=. add -A &&"
			  " git --work-tree=. -c user.name=test -c user.email= commit -qm all"));
	assert_quiet(run_shell("git clone -q \"file://$PWD/origin.git\" clone"));
}

/* musl's compiler sees no header or library of this machine's other packages. */
static void gather_bare_tools(void)
{
	assert_quiet(run_shell("mkdir tools && ln -s \"$(command -v musl-gcc)\" tools/cc &&"
			       " for tool in $(gcc -dumpmachine)-gcc as ld ar make"
			       " sh sed od sha256sum base64 cmp find mkdir rm install; do"
			       " ln -s \"$(command -v $tool)\" tools || exit; done"));
}

static void assert_says_what_it_left_out(const struct run *run)
{
	static const char *const modules[] = {"bin/prof", "Fortran", "MPI",
					      "OMPT",     "OpenCL",  "PAPI"};

	assert_string_equal(assert_success(run)->err, "");
	for (size_t i = 0; i < LENGTH(modules); i++)
		assert_occurs(run->out, format("Left out %s: ", modules[i]), 1);
	assert_occurs(run->out, "\n", LENGTH(modules));
}

static void assert_pkg_config_serves(const char *prefix)
{
	assert_builds("export PKG_CONFIG_LIBDIR=\"$PWD/%s/lib/pkgconfig\" &&"
		      " tools/cc -fPIC -shared " PROGRAMS "part.c -o libpart.so"
		      " $(pkg-config --cflags --libs prof-core) &&"
		      " tools/cc -DWITH_LIBRARY " PROGRAMS "host.c ./libpart.so -o host"
		      " $(pkg-config --cflags --libs prof)",
		      prefix);
	assert_host_and_library_ran("./host");
}

static void assert_cmake_serves(const char *prefix)
{
	assert_success(run_shell("cmake -S " PROGRAMS " -B out -DCMAKE_C_COMPILER=\"$PWD/tools/cc\""
				 " -DCMAKE_PREFIX_PATH=\"$PWD/%s\" && cmake --build out",
				 prefix));
	assert_host_and_library_ran("out/host");
}

/* One test, so that the library is compiled once: the clone's make finds the objects made. */
TEST(a_tarball_and_a_clone_install_with_only_a_compiler_and_make)
{
	require_program("git");
	require_program("musl-gcc");
	require_program("pkg-config");
	require_program("cmake");
	gather_bare_tools();
	clone_the_tree();
	assert_quiet(run_shell("make -s -C clone dist BUILD=.. && tar -xzf " RELEASE ".tar.gz"));
	assert_quiet(run_shell("diff -r -x .git clone " RELEASE));
	assert_contains(assert_status(run_shell(BARE_MAKE " -C " RELEASE " dist"), 2)->err,
			"needs a git checkout");

	assert_says_what_it_left_out(
		run_shell(BARE_MAKE " -C " RELEASE " install PREFIX=\"$PWD/unpacked\""));
	assert_says_what_it_left_out(
		run_shell(BARE_MAKE " -C clone install PREFIX=\"$PWD/cloned\""));
	assert_quiet(run_shell("diff -r unpacked cloned && git -C clone status -s --ignored"));
	assert_quiet(run_shell("rm -rf built clone " RELEASE));
	assert_pkg_config_serves("unpacked");
	assert_cmake_serves("cloned");
}

#define CROSS_CC "clang --target=aarch64-linux-gnu -isystem /usr/aarch64-linux-gnu/include"

static void require_aarch64_headers(void)
{
	require_program("clang");
	skip_if(strstr(run_shell("uname -m")->out, "aarch64"), "this machine is an AArch64 itself");
	if (!file_exists("/usr/aarch64-linux-gnu/include/stdio.h"))
		skip_for_lack_of("libc6-dev-arm64-cross");
}

/* make check-aarch64 runs it too. */
TEST(the_code_for_aarch64_compiles)
{
	require_aarch64_headers();
	assert_builds("s='" SOURCE_DIR "'; grep -rlZ --include='*.c' __aarch64__ \"$s/lib\" |"
		      " xargs -0 " CROSS_CC " -std=c11 -D_GNU_SOURCE -Wall -Wextra -Wconversion"
		      " -Werror -I\"$s/include\" -I\"$s/lib\" -c"
		      " \"$s/lib/core/process/entry.c\" \"$s/lib/core/record/budget.c\"");
	assert_true(file_exists("guard.o"));
}

TEST(a_cross_build_takes_nothing_that_is_for_this_machine)
{
	const struct run *run;

	require_aarch64_headers();
	require_program("mpicc");
	require_program("gfortran");
	run = assert_success(run_shell("make -n -C '" SOURCE_DIR "' BUILD=\"$PWD/built\""
				       " CC='" CROSS_CC "' MPICC=mpicc FC=gfortran"));
	assert_contains(run->out, "MPICC=mpicc does not build for aarch64");
	assert_contains(run->out, "FC=gfortran does not build for aarch64");
	assert_lacks(run->out, "lib/modules/mpi/wrappers");
	assert_lacks(run->out, "prof.f90");
}
