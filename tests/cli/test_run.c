/* SPDX-License-Identifier: MIT */
/* prof run, on real runtimes. Both MPIs have a module in the prefix that the tests install. */
#include <sys/stat.h>
#include <unistd.h>

#include "link/outside.h"
#include "mpi/launch.h"

#define RUN "'" BUILD_DIR "/bin/prof' run "
#define MODULES BUILD_DIR "/prof/"
#define TO_JSON "--prof-output=run.json "
#define OPENACC_PROGRAM "env ACC_DEVICE_TYPE=host '" BUILD_DIR "/tests/openacc/plain' solve"
#define POCL                                                                               \
	"OCL_ICD_VENDORS=pocl.icd HWLOC_PLUGINS_PATH=/dev/null POCL_CACHE_DIR='" BUILD_DIR \
	"/tests/opencl/cache' "
#define HOST MPI_PROGRAMS "host.c " MPI_PROGRAMS "guest.c "
#define SAW_BARRIERS "saw 0 3 0\nsaw 0 3 0\n"

static void assert_refused(const char *command, int status, const char *cause)
{
	const struct run *run = assert_status(run_shell("%s", command), status);

	assert_string_equal(run->out, "");
	assert_occurs(run->err, "\n", 1);
	assert_contains(run->err, cause);
}

/* The command and the modules, as they are installed. */
static void copy_prefix(const char *prefix)
{
	assert_quiet(run_shell("p='%s'; mkdir -p \"$p/lib\" && cp -r '" BUILD_DIR "/bin' \"$p\" && "
			       "cp -r '" MODULES "' \"$p/lib\"",
			       prefix));
}

static void copy_prefix_for_both_mpis(void)
{
	require_command(openmpi.cc);
	require_command(mpich.cc);
	copy_prefix("p");
	assert_quiet(
		run_shell("cp '%s' '%s' p/lib/prof", mpi_module(&openmpi), mpi_module(&mpich)));
}

static void build_linked(const char *flags)
{
	assert_success(run_shell("cc -I'" SOURCE_DIR "/include' " PROGRAMS "host.c -L'" BUILD_DIR
				 "' -lprof-core -o linked %s",
				 flags));
}

TEST(bad_usage_and_settings_are_refused_before_the_program_starts)
{
	assert_refused(RUN, 2, "no program is given");
	assert_refused(RUN "--prof-strict --", 2, "no program is given");
	assert_refused(RUN "--fast echo ran", 2, "there is no option \"--fast\"");
	assert_refused(RUN "--prof-outputs=a.json echo ran", 2, "no setting \"--prof-outputs=");
	assert_refused(RUN "--prof-output echo ran", 2, "--prof-output needs a value");
	assert_refused(RUN "--prof-output=a.pdf echo ran", 2, "--prof-output: the value \"a.pdf\"");
	assert_refused("PROF_SAMPLE_HZ=fast " RUN "echo ran", 2,
		       "PROF_SAMPLE_HZ: the value \"fast\" is not a number");
	assert_contains(assert_success(run_shell(RUN "--help"))->out, "Usage: prof run ");
	assert_contains(assert_success(run_shell(RUN "--prof-help"))->err, "PROF_TRACE_MAX");
}

TEST(arguments_beat_variables_and_the_programs_own_are_left_alone)
{
	const struct run *run = run_shell(
		"PROF_CLOCK=sundial " RUN "--prof-clock=auto --prof-clock=monotonic "
		"--prof-strict sh -c 'echo $PROF_CLOCK $PROF_STRICT $@' sh --prof-x -- -h");

	assert_string_equal(assert_success(run)->out, "monotonic 1 --prof-x -- -h\n");
}

TEST(status_signals_and_streams_are_the_programs)
{
	const char *state =
		"(env --ignore-signal=PIPE --block-signal=USR1 %s sh -c 'ls /proc/$$/fd; "
		"exec grep ^Sig[BI] /proc/self/status' <&-)";
	const struct run *run = run_shell("echo in | " RUN "sh -c 'cat; echo err >&2; exit 42'");

	assert_string_equal(assert_status(run, 42)->out, "in\n");
	assert_string_equal(run->err, "err\n");
	assert_status(run_shell("exec " RUN "sh -c 'kill -TERM $$'"), 128 + 15);
	assert_string_equal(assert_success(run_shell(state, RUN))->out, run_shell(state, "")->out);
	write_file("text", "true\n");
	assert_refused(RUN "./text", 126, "cannot run \"./text\": Permission denied");
	assert_refused(RUN "./absent", 127, "cannot run \"./absent\": No such file");
}

TEST(a_program_without_a_runtime_gets_the_loader_alone_and_writes_nothing)
{
	const struct run *run = assert_success(run_shell(RUN TO_JSON "cat /proc/self/maps"));

	assert_contains(run->err, "nothing was recorded");
	assert_int_equal(occurrences(run->out, "/libprof-"), occurrences(run->out, "/libprof-run"));
	assert_contains(run->out, "/libprof-run.so");
	assert_lacks(run->out, "libmpi");
	assert_string_equal(list_folder("."), "");
}

TEST(the_users_variables_are_kept_and_a_nested_run_adds_nothing_twice)
{
	const struct run *run = assert_success(run_shell(
		"LD_PRELOAD='libm.so.6 libdl.so.2' OPENCL_LAYERS=a:b ACC_PROFLIB='c;d' " RUN RUN
		"--prof-output=none printenv LD_PRELOAD OPENCL_LAYERS ACC_PROFLIB "
		"KOKKOS_TOOLS_LIBS"));

	assert_string_equal(run->err, "");
	assert_string_equal(run->out,
			    "libm.so.6:libdl.so.2:" MODULES "libprof-run.so\n"
			    "a:b:" MODULES "libprof-opencl.so\n"
			    "c;d;" MODULES "libprof-openacc.so\n" MODULES "libprof-kokkos.so\n");
	run = run_shell("OMP_TOOL_LIBRARIES=e KOKKOS_PROFILE_LIBRARY=f " RUN
			"printenv OMP_TOOL_LIBRARIES KOKKOS_PROFILE_LIBRARY KOKKOS_TOOLS_LIBS");
	assert_string_equal(run->out, "e\nf\n");
	assert_contains(run->err, "OpenMP is not recorded, as it runs one tool");
	assert_contains(run->err, "KOKKOS_PROFILE_LIBRARY names another");
}

TEST(relative_paths_start_where_the_command_did)
{
	const struct run *run;

	build_linked("");
	assert_quiet(run_shell("mkdir 100%%p a,b sub; cd 100%%p; PROF_LIVE=live " RUN
			       "--prof-output='run.json, %%r.csv' --prof-trace=t.json " RUN
			       "sh -c 'cd ../sub; ../linked; true'"));
	assert_string_equal(list_folder("100%p"), "0.csv live run.json t.json");
	assert_string_equal(list_folder("sub"), "");
	assert_int_equal(calls_in(load_profile("100%p/run.json"), "main", "host"), 1);
	run = assert_success(run_shell("cd a,b; " RUN TO_JSON "../linked"));
	assert_contains(run->err, "has a comma");
	assert_string_equal(list_folder("a,b"), "run.json");
}

TEST(a_helper_that_starts_prof_and_records_nothing_leaves_the_real_files)
{
	build_linked("");
	write_file("idle.c", "#include <prof.h>\nint main(void) { return prof_init(0, 0); }\n");
	assert_builds("cc -I'" SOURCE_DIR "/include' idle.c -L'" BUILD_DIR "' -lprof-core -o idle");
	assert_occurs(
		assert_success(run_shell(RUN "--prof-output=run.json,stderr --prof-trace=t.json"
					     " sh -c './idle; ./linked; ./idle'"))
			->err,
		"Profile of", 1);
	assert_int_equal(calls_in(load_profile("run.json"), "main", "host"), 1);
	assert_contains(read_file("t.json"), "\"host\"");
}

TEST(a_program_that_takes_no_modules_is_named_and_runs)
{
	const struct run *run;
	struct stat status;

	build_linked("-static");
	run = assert_success(run_shell("PATH=/absent:.:$PATH " RUN TO_JSON "linked"));
	assert_contains(run->err, "\"./linked\" is linked statically");
	assert_int_equal(calls_in(load_profile("run.json"), "main", "host"), 1);

	assert_quiet(run_shell(geteuid() ? "ln -s /bin/mount other"
					 : "cp /bin/mount other; chown 1 other; chmod u+s other"));
	if (stat("other", &status) || !(status.st_mode & S_ISUID))
		skip_for_lack_of("a set-user-ID mount");
	run = assert_success(run_shell(RUN "./other --version"));
	assert_contains(run->err, "\"./other\" is set-user-ID");
}

TEST(a_program_with_address_sanitizer_starts)
{
	build_linked("-fsanitize=address");
	assert_quiet(run_shell("ASAN_OPTIONS=detect_leaks=0 " RUN TO_JSON "./linked"));
	assert_int_equal(calls_in(load_profile("run.json"), "main", "host"), 1);
}

TEST(a_prefix_that_lacks_something_says_what)
{
	copy_prefix("a:b");
	assert_refused("a:b/bin/prof run echo ran", 2, "split at colons");
	assert_quiet(run_shell("mv a:b p; rm p/lib/prof/libprof-kokkos.so"));
	assert_refused("p/bin/prof run sh -c true", 0, "Kokkos is not recorded, as");
	assert_quiet(run_shell("PMI_RANK=1 p/bin/prof run true"));
	assert_quiet(run_shell("rm -r p/lib"));
	assert_refused("p/bin/prof run echo ran", 2, "/p/lib/prof/libprof-run.so\"");
}

static uint64_t calls_of_prefix(const char *prefix)
{
	const json_t *rows = member(load_profile("run.json"), "events");
	uint64_t calls = 0;

	for (size_t i = 0; i < json_array_size(rows); i++)
		if (!strncmp(text_of(json_array_get(rows, i), "name"), prefix, strlen(prefix)))
			calls += count_of(json_array_get(rows, i), "calls");
	return calls;
}

TEST(opencl_is_recorded)
{
	require_command("clpeak");
	assert_success(run_shell(POCL RUN TO_JSON "sh -c 'clpeak --kernel-latency; clpeak -p 9'"));
	assert_int_equal(count_of(totals(load_profile("run.json")), "device_calls"), 20002);
}

TEST(openmp_is_recorded_once_even_if_the_program_links_the_tool)
{
	static const char *const flags[] = {"-DPROF_DISABLE", "-Wl,-u,ompt_start_tool -lprof-core"};

	require_command("clang");
	for (size_t i = 0; i < LENGTH(flags); i++) {
		assert_builds("clang -fopenmp -I'" SOURCE_DIR "/include' -L'" BUILD_DIR
			      "' '" SOURCE_DIR "/tests/ompt/programs/plain.c' %s",
			      flags[i]);
		assert_quiet(run_shell("rm -f run.json; " RUN TO_JSON "./a.out"));
		assert_int_equal(calls_of_prefix("omp parallel"), 2);
		assert_int_equal(calls_of_prefix("around"), i);
	}
}

TEST(openacc_is_recorded)
{
	assert_quiet(run_shell(RUN TO_JSON OPENACC_PROGRAM));
	assert_int_equal(calls_of_prefix("acc update"), 5);
}

TEST(kokkos_is_recorded)
{
	assert_builds("cc '" SOURCE_DIR "/tests/kokkos/programs/unaware.c' -ldl");
	assert_success(run_shell(RUN TO_JSON "./a.out '" BUILD_DIR "/tests/kokkos/libkernels.so'"));
	assert_int_equal(calls_in(load_profile("run.json"), "main", "norm"), 1);
}

/* Runs host.c on 2 ranks, and gives what other wrappers printed. */
static const char *assert_counted_once(const struct mpi *mpi, const char *variables,
				       const char *command)
{
	const struct run *run;
	json_t *profile;

	remove("run.json");
	run = mpi_run(mpi, 2, format("%s p/bin/prof run " TO_JSON "%s", variables, command));
	assert_string_equal(assert_success(run)->err, "");
	profile = load_profile("run.json");
	assert_problems(profile, "");
	assert_int_equal(count_of(profile, "ranks"), 2);
	assert_int_equal(calls_in(profile, "main", "MPI_Barrier"), 6);
	assert_int_equal(count_of(totals(profile), "bytes_received"), 2 * sizeof(int));
	return run->out;
}

MPI_TEST(the_right_module_is_loaded_through_a_script_or_for_a_plugin)
{
	copy_prefix_for_both_mpis();
	assert_quiet(mpi_compile(mpi, "mpicc", "-DPROF_DISABLE -fPIC -shared " HOST "-o host.so"));
	assert_builds("cc ./host.so -o host && cc " PROGRAMS "late.c -o late -ldl");
	assert_counted_once(mpi, "", "sh -c 'ls >/dev/null; ./host; cd /; true'");
	assert_counted_once(mpi, "", "./late ./host.so");
	assert_counted_once(mpi, format("LD_PRELOAD=$PWD/p/lib/prof/libprof-%s.so", mpi->name),
			    "./host");
}

MPI_TEST(other_wrappers_still_see_each_call_and_it_counts_once)
{
	copy_prefix_for_both_mpis();
	assert_quiet(mpi_compile(mpi, "mpicc",
				 "-D_GNU_SOURCE -fPIC -shared " MPI_PROGRAMS "tool.c -o tool.so"));
	assert_quiet(mpi_compile(mpi, "mpicc", HOST "-lprof -o host"));
	assert_counted_once(mpi, "", "./host");
	assert_string_equal(assert_counted_once(mpi, "LD_PRELOAD=./tool.so", "./host"),
			    SAW_BARRIERS);
	assert_quiet(mpi_compile(mpi, "mpicc", HOST "-DPROF_DISABLE ./tool.so -o host"));
	assert_string_equal(assert_counted_once(mpi, "", "./host"), SAW_BARRIERS);
}

MPI_TEST(the_module_of_another_mpi_is_never_loaded)
{
	const struct run *run;

	copy_prefix_for_both_mpis();
	/* Under the right name, even. */
	assert_quiet(run_shell("cp '%s' p/lib/prof/libprof-%s.so",
			       mpi_module(mpi == &mpich ? &openmpi : &mpich), mpi->name));
	assert_quiet(mpi_compile(mpi, "mpicc", HOST "-DPROF_DISABLE -o host"));
	run = assert_success(mpi_run(mpi, 2, "PROF_HOTSPOTS=0 p/bin/prof run " TO_JSON "./host"));
	assert_warnings(run, 2);
	assert_contains(run->err, "nothing was recorded");
	assert_contains(run->err, "has no module for that MPI");
	assert_false(file_exists("run.json"));
}

MPI_TEST_ON(fortran_is_counted, openmpi)
{
	copy_prefix_for_both_mpis();
	require_command(mpi_tool(mpi, "mpif90"));
	write_file("f.f90", "use mpi\ncall MPI_Init(i)\ncall MPI_Barrier(MPI_COMM_WORLD, i)\n"
			    "call MPI_Finalize(i)\nend\n");
	assert_quiet(mpi_compile(mpi, "mpif90", "f.f90"));
	assert_int_equal(
		calls_in(mpi_profile(mpi, 2, "p/bin/prof run ./a.out"), "main", "MPI_Barrier"), 2);
}

MPI_TEST_ON(a_plugins_stub_keeps_its_calls_beside_a_real_mpi, mpich)
{
	copy_prefix_for_both_mpis();
	write_file("stub.c", "int MPI_Init(int *argc, char ***argv) { return 7; }\n"
			     "int main(void) { return MPI_Init(0, 0) != 7; }\n");
	assert_builds("cc -fPIC -shared stub.c -o stub.so && cc " PROGRAMS "late.c -o late -ldl");
	assert_quiet(mpi_compile(mpi, "mpicc", "-DPROF_DISABLE -fPIC -shared " HOST "-o host.so"));
	assert_counted_once(mpi, "", "./late ./stub.so ./host.so ./stub.so");
}

MPI_TEST_ON(lammps_is_profiled_from_a_prefix_that_was_moved, openmpi)
{
	const struct run *run;
	json_t *profile;

	require_command("lmp");
	if (strcmp(mpi->build, BUILD_DIR) != 0)
		skip_for_lack_of("Open MPI as MPICC");
	if (run_shell("cp \"$(dpkg -L lammps-examples | grep '/melt/in.melt$')\" .")->status != 0)
		skip_for_lack_of("lammps-examples");
	install_prof();
	assert_quiet(run_shell("mv prefix 'moved away'; ln -s 'moved away/bin/prof' prof"));
	run = assert_success(
		mpi_run(mpi, 2,
			"OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 ./prof run "
			"--prof-output=run.json,run.html -- lmp -in in.melt -log none"));
	assert_string_equal(run->err, "");
	assert_contains(run->out, "on 2 procs for 250 steps with 4000 atoms");
	profile = load_profile("run.json");
	assert_problems(profile, "");
	assert_int_equal(count_of(profile, "ranks"), 2);
	assert_true(calls_in(profile, "main", "MPI_Send") >= 2 * UINT64_C(250));
	assert_int_equal(count_of(totals(profile), "bytes_sent"),
			 count_of(totals(profile), "bytes_received"));
	assert_contains(read_file("run.html"), "MPI_Allreduce");
}
