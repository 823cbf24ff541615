/* SPDX-License-Identifier: MIT */
/* The ways in which the wrappers get into a program, alone or among others. */
#include "launch.h"
#include "link/outside.h"

#define GUEST MPI_PROGRAMS "guest.c "
#define TOOL MPI_PROGRAMS "tool.c "

/* Each changes how a call reaches a wrapper or the library. */
static const char *const hard_links[] = {
	"-fno-pie -no-pie",
	"-O2 -fno-plt -Wl,-z,relro,-z,now -ffunction-sections -fdata-sections -Wl,--gc-sections",
};

static const char *library_of(const struct mpi *mpi)
{
	return mpi == &mpich ? "-lmpich" : "-lmpi";
}

static void build_shared(const struct mpi *mpi, const char *name, const char *arguments)
{
	assert_quiet(mpi_compile(mpi, "mpicc",
				 format("-D_GNU_SOURCE -fPIC -shared -o %s %s", name, arguments)));
}

/* Runs ./host on 2 ranks, and gives what the other wrappers printed. */
static const char *assert_counted_once(const struct mpi *mpi, const char *preload)
{
	const struct run *run;
	json_t *profile;

	remove("run.json");
	run = mpi_run(mpi, 2, format("PROF_OUTPUT=run.json LD_PRELOAD='%s' ./host", preload));
	assert_string_equal(assert_success(run)->err, "");
	profile = load_profile("run.json");
	assert_problems(profile, "");
	assert_int_equal(count_of(profile, "ranks"), 2);
	assert_int_equal(calls_in(profile, "main", "MPI_Barrier"), 6);
	assert_int_equal(calls_in(profile, "main", "MPI_Send"), 2);
	assert_int_equal(count_of(totals(profile), "collectives"), 6);
	assert_int_equal(count_of(totals(profile), "messages_sent"), 2);
	assert_int_equal(count_of(totals(profile), "bytes_received"), 2 * sizeof(int));
	return run->out;
}

#define SAW_BARRIERS "saw 0 3 0\nsaw 0 3 0\n"
#define SAW_ALL "saw 1 3 1\nsaw 1 3 1\n"

MPI_TEST(the_program_may_have_its_own_barrier_wrapper)
{
	mpi_build(mpi, "host", GUEST TOOL "-lprof");
	assert_string_equal(assert_counted_once(mpi, ""), SAW_BARRIERS);
}

MPI_TEST(the_program_may_wrap_init_and_finalize_too)
{
	mpi_build(mpi, "host", GUEST TOOL "-DLIFE -lprof");
	assert_string_equal(assert_counted_once(mpi, ""), SAW_ALL);
	for (size_t i = 0; i < LENGTH(hard_links); i++) {
		mpi_build(mpi, "host", format(GUEST TOOL "-DLIFE %s -lprof", hard_links[i]));
		assert_string_equal(assert_counted_once(mpi, ""), SAW_ALL);
	}
}

MPI_TEST(the_module_may_be_preloaded_under_the_programs_wrappers)
{
	for (size_t i = 0; i < LENGTH(hard_links); i++) {
		mpi_build(mpi, "host",
			  format(GUEST TOOL "-DLIFE -DPROF_DISABLE %s", hard_links[i]));
		assert_string_equal(assert_counted_once(mpi, mpi_module(mpi)), SAW_ALL);
	}
}

MPI_TEST(another_tool_may_be_preloaded)
{
	build_shared(mpi, "tool.so", TOOL "-DLIFE -Wl,-z,now");
	mpi_build(mpi, "host", GUEST "-DUNSEEN -lprof");
	assert_string_equal(assert_counted_once(mpi, "./tool.so"), SAW_ALL);

	mpi_build(mpi, "host", GUEST "-DUNSEEN -lprof-core");
	assert_string_equal(assert_counted_once(mpi, format("./tool.so:%s", mpi_module(mpi))),
			    SAW_ALL);
	assert_string_equal(assert_counted_once(mpi, format("%s:./tool.so", mpi_module(mpi))),
			    SAW_ALL);
}

MPI_TEST(a_shared_library_may_link_prof_too)
{
	build_shared(mpi, "guest.so", GUEST "-lprof");
	mpi_build(mpi, "host", "-DCALLS_MPI -DUNSEEN -lprof ./guest.so");
	assert_counted_once(mpi, "");
	mpi_build(mpi, "host", "-DCALLS_MPI -DUNSEEN ./guest.so -lprof");
	assert_counted_once(mpi, "");

	/* Now its calls stay with its own copy, and the program completes its request. */
	build_shared(mpi, "guest.so", GUEST "-Wl,-Bsymbolic -lprof");
	mpi_build(mpi, "host", format("-DCALLS_MPI -DUNSEEN %s -lprof ./guest.so", hard_links[1]));
	assert_counted_once(mpi, "");
}

/* The library's copy finds no MPI after itself, and gold leads its PMPI_ addresses into the
 * program. */
MPI_TEST(mpi_may_come_between_two_copies)
{
	require_command("ld.gold");
	build_shared(mpi, "guest.so", GUEST "-lprof");
	mpi_build(mpi, "host",
		  format(TOOL "-DCALLS_MPI -fuse-ld=gold %s -lprof %s ./guest.so", hard_links[0],
			 library_of(mpi)));
	assert_string_equal(assert_counted_once(mpi, ""), SAW_BARRIERS);
}

MPI_TEST(the_wrappers_may_be_both_linked_and_preloaded)
{
	build_shared(mpi, "tool.so", TOOL "-DLIFE");
	mpi_build(mpi, "host", GUEST "-DUNSEEN -lprof");
	assert_counted_once(mpi, mpi_module(mpi));
	for (size_t i = 0; i < LENGTH(hard_links); i++) {
		mpi_build(mpi, "host", format(GUEST "-DUNSEEN %s -lprof", hard_links[i]));
		assert_string_equal(
			assert_counted_once(mpi, format("%s:./tool.so", mpi_module(mpi))), SAW_ALL);
	}
}

#define FIX "-Wl,-u,MPI_Init -lprof"

static void assert_warns_with_the_fix(const struct mpi *mpi)
{
	const struct run *run = assert_success(mpi_run(mpi, 2, "PROF_OUTPUT=run.json ./host"));

	assert_warnings(run, 1);
	assert_contains(run->err, "link with " FIX " before the MPI library, or start");
	assert_false(file_exists("run.json"));
	for (int rank = 0; rank < 2; rank++) {
		json_t *profile = load_profile(format("run.%d.json", rank));

		assert_problems(profile, "uncounted:MPI=1");
		assert_int_equal(calls_in(profile, "main", "host"), 1);
	}
}

MPI_TEST(mpi_before_prof_warns_and_both_fixes_work)
{
	const char *library = library_of(mpi);

	mpi_build(mpi, "host", format(GUEST "%s -lprof", library));
	assert_warns_with_the_fix(mpi);
	assert_counted_once(mpi, mpi_module(mpi));
	mpi_build(mpi, "host", format(GUEST FIX " %s", library));
	assert_counted_once(mpi, "");
}

MPI_TEST(mpi_that_only_a_later_library_calls_warns_and_the_fix_works)
{
	build_shared(mpi, "guest.so", GUEST);
	mpi_build(mpi, "host", "-lprof ./guest.so");
	assert_warns_with_the_fix(mpi);
	mpi_build(mpi, "host", "-Wl,--gc-sections " FIX " ./guest.so");
	assert_counted_once(mpi, "");
}

MPI_TEST(the_archive_of_the_other_mpi_does_not_link)
{
	const struct mpi *other = mpi == &mpich ? &openmpi : &mpich;
	const struct run *run;

	require_command(other->cc);
	run = mpi_compile(mpi, "mpicc",
			  format(MPI_PROGRAMS "host.c " GUEST "-Wl,--gc-sections '%s/libprof.a'",
				 other->build));
	assert_contains(assert_status(run, 1)->err, "undefined reference");
	assert_contains(run->err, other == &mpich ? "MPIR_" : "ompi_");
}

MPI_TEST(the_same_archive_links_into_a_program_without_mpi)
{
	assert_contains(run_shell("nm '%s/libprof.a'", mpi->build)->out, " W MPI_Send\n");
	assert_builds("cc -I'" SOURCE_DIR "/include' " PROGRAMS "host.c -L'%s' -lprof -o serial",
		      mpi->build);
	assert_int_equal(calls_in(profile_of("./serial"), "main", "host"), 1);
	assert_lacks(run_shell("ldd serial")->out, "libmpi");
}

TEST(the_installed_header_and_module_work)
{
	const struct mpi *mpi = strcmp(mpich.build, BUILD_DIR) == 0 ? &mpich : &openmpi;

	if (strcmp(mpi->build, BUILD_DIR) != 0)
		skip_for_lack_of("Open MPI or MPICH as MPICC");
	assert_success(run_shell(MAKE " MPICC='%s' install PREFIX=\"$PWD/prefix\"", mpi->cc));
	assert_contains(list_folder("prefix/lib/prof"), format("libprof-%s.so", mpi->name));
	assert_builds("%s -Iprefix/include " MPI_PROGRAMS "groups.c -Lprefix/lib -lprof", mpi->cc);
	mpi_build(mpi, "host", GUEST "-DPROF_DISABLE");
	assert_counted_once(mpi, format("prefix/lib/prof/libprof-%s.so", mpi->name));
}

MPI_TEST(a_library_may_call_fortrans_init_from_a_binding_of_its_own)
{
	require_command("gfortran");
	write_file("start.f90", "subroutine start() bind(c)\n"
				"  call MPI_Init(ierror)\n"
				"  call MPI_Finalize(ierror)\n"
				"end\n");
	write_file("main.c", "void start(void);\nint main(void) { start(); return 0; }\n");
	assert_success(mpi_compile(mpi, "mpif90", "-fPIC -shared start.f90 -o start.so"));
	assert_quiet(mpi_compile(mpi, "mpicc", "main.c ./start.so -lprof -o main"));
	mpi_profile(mpi, 2, "./main");
}
