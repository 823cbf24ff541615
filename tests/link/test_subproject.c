/* SPDX-License-Identifier: MIT */
/* CMake projects that build prof from its source, with each of the two generators. */
#include "mpi/launch.h"
#include "outside.h"

#define COPY "'the source'"

/* It lists its calls. To save time, it takes most objects from prof's own build, as a cache would.
 */
static const char compiler[] = "#!/bin/sh\n"
			       "echo \"$*\" >>\"${0%/*}/calls\"\n"
			       "for last; do :; done\n"
			       "case $last in\n"
			       "*/record/start.o | */modules/mpi/*) ;;\n"
			       "build/lib/*.o) exec cp '" BUILD_DIR "'/${last#build/} $last ;;\n"
			       "esac\n"
			       "exec cc \"$@\" -O0 -g0\n";

static void prepare(void)
{
	require_program("cmake");
	assert_quiet(run_shell("mkdir " COPY " && (cd '" SOURCE_DIR "' &&"
			       " tar -c Makefile examples include lib) | tar -xC " COPY));
	write_file("compiler", compiler);
	assert_quiet(run_shell("chmod +x compiler"));
}

static void configure(const char *options)
{
	assert_success(
		run_shell("cmake -B 'out put' -DCMAKE_C_COMPILER=\"$PWD/compiler\" %s", options));
}

/* Gives the compiler's calls. */
static const char *build(void)
{
	assert_success(run_shell(": >calls && cmake --build 'out put' -j 2"));
	return read_file("calls");
}

static void assert_builds_once_and_again_after_a_change(const char *program)
{
	const char *calls = build();

	assert_contains(calls, "-c lib/core/record/start.c");
	assert_quiet(run_shell("find " COPY " -newer compiler"));
	assert_lacks(build(), " -c ");

	assert_quiet(run_shell("touch " COPY "/lib/core/record/start.c"));
	calls = build();
	assert_occurs(calls, "-c lib/", 1);
	assert_contains(calls, format("-o %s ", program));
}

TEST(fetchcontent_works_with_make_and_takes_no_mpi_or_fortran_unasked)
{
	prepare();
	configure("-G 'Unix Makefiles' -S " COPY "/examples/cmake");
	assert_builds_once_and_again_after_a_change("hook");
	assert_int_equal(calls_in(profile_of("'out put'/hook markers"), "run", "wait"), 2);
	assert_quiet(run_shell("find 'out put' -name prof.mod -o -name wrappers.o"));
}

TEST(add_subdirectory_works_with_ninja_mpi_and_fortran)
{
	json_t *profile;

	require_program("ninja");
	require_program("gfortran");
	require_program(openmpi.cc);
	prepare();
	configure(format("-G Ninja -S '" SOURCE_DIR "/tests/link/subproject' -DPROF=\"$PWD\"/" COPY
			 " -DMPI_Fortran_COMPILER=%s -DCMAKE_C_FLAGS=-ffast-math",
			 mpi_tool(&openmpi, "mpif90")));
	assert_builds_once_and_again_after_a_change("host");
	assert_lacks(assert_success(run_shell("grep -e '-c lib/' calls"))->out, "-ffast-math");
	assert_host_and_library_ran("'out put'/host");
	profile = mpi_profile(&openmpi, 2, "'out put'/ranks");
	assert_int_equal(calls_in(profile, "main", "meet"), 2);
	assert_int_equal(calls_in(profile, "main", "MPI_Barrier"), 2);

	assert_quiet(run_shell("echo '! changed' >>" COPY "/lib/fortran/prof.f90"));
	assert_success(run_shell("ninja -C 'out put' build.ninja"));
	assert_contains(assert_success(run_shell("ninja -C 'out put' -n -d explain"))->err,
			"command line changed for CMakeFiles/ranks.dir/ranks.f90");
}

TEST(a_cxx_project_passes_on_its_target_and_the_mpi_that_it_found)
{
	const char *settings;

	require_program("cmake");
	require_program("clang");
	assert_quiet(run_shell("mkdir system found && touch system/mpi.h found/mpi.h"));
	write_file("CMakeLists.txt", "cmake_minimum_required(VERSION 3.19)\n"
				     "project(user CXX)\n"
				     "add_subdirectory(\"" SOURCE_DIR "/lib/package/cmake\" prof)\n"
				     "if(WITH_C)\nenable_language(C)\nendif()\n");
	assert_success(run_shell("CPATH=\"$PWD/system\" cmake -B out -DCMAKE_SYSTEM_NAME=Linux"
				 " -DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY"
				 " -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++"
				 " -DCMAKE_C_COMPILER_TARGET=aarch64-linux-gnu"));
	settings = read_file("out/prof/make/settings.mk");
	assert_contains(settings, "--target='aarch64-linux-gnu'");
	assert_contains(settings, "/system'");

	assert_success(run_shell("cmake out -DWITH_C=1 -DMPI_CXX_HEADER_DIR=\"$PWD/found\""));
	assert_contains(read_file("out/prof/make/settings.mk"), "/found'");
}
