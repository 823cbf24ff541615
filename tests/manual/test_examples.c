/* SPDX-License-Identifier: MIT */
#include "examples.h"

#define STORED TESTS "promise/stored/0.1.0/"

static void build_app(void)
{
	as_user("cp " OWN "app.c . && cc app.c -lprof -o app");
}

static const char *stored_report(void)
{
	return as_user("prof report " STORED "profile.json")->out;
}

/* A macro is shown as if it were a function, and a struct as the header defines it. */
EXAMPLE(synopses_declare_what_the_headers_do, "*.3-1 prof-ffi.7-1")
{
	char *names = format("%s", run_shell("cd displays; ls *.3-1 prof-ffi.7-1")->out);
	const char *all = "";

	for (char *name = strtok(names, "\n"); name; name = strtok(NULL, "\n"))
		all = format("%s%s", all, display(name));
	write_file("all", all);
	as_user("sed '/^PROF_/d; s/^struct prof_hooks {/struct shown_hooks {/' all >all.c\n"
		"echo '_Static_assert(sizeof(struct shown_hooks) == sizeof(struct prof_hooks), "
		"\"\");' "
		">>all.c\n"
		"sed -n 's/^\\(PROF_[A-Z_]*\\)(.*/#ifndef \\1\\n#error \\1\\n#endif/p' all "
		">>all.c\n"
		"mpicc -std=c11 -DCL_TARGET_OPENCL_VERSION=120 -Wall -Werror -fsyntax-only all.c");
}

/* These give the syntax of the command, with placeholders. */
EXAMPLE(the_usage_lines_have_real_options, "prof.1-1 prof-run.1-1 prof-diff.1-1")
{
	write_file("usage", format("%s%s%s", display("prof.1-1"), display("prof-run.1-1"),
				   display("prof-diff.1-1")));
	as_user("grep '^prof' usage | sed 's/-name=/-NAME=/' | while read -r prof command rest; "
		"do\n"
		"prof $command --help >help\n"
		"for option in $(echo \"$rest\" | grep -oE -- '--?[a-z][a-zA-Z-]*'); do\n"
		"grep -qe $option help; done; done");
}

EXAMPLE(a_plain_program_gets_the_hot_spots_that_are_shown, "README-1 README-2 prof-hotspots.7-*")
{
	const struct run *run;

	write_file("app.c",
		   "#include \"burn.h\"\nBURNER(smooth)\nint main(void) { smooth(150); }\n");
	write_file("start.c", "#include <prof.h>\n__attribute__((constructor))\n"
			      "static void start(void) { prof_init(0, 0); }\n");
	as_user("cp " TESTS "hotspots/programs/burn.h .; cc -g app.c start.c -lprof -o app");
	run = run_example("README-1");
	assert_looks_like(run->err, "README-2", 1);
	assert_looks_like(run->err, "README-2", 2);
	assert_looks_like(run->err, "prof-hotspots.7-2", 1);
	assert_occurs(run_example("prof-hotspots.7-1")->err, " smooth ", 4);
	assert_contains(as_user("prof run ./a.out")->err, "    smooth ");
}

EXAMPLE(the_first_program_prints_the_report_that_is_shown, "README-3 README-4")
{
	const char *report;

	write_file("app.c", display("README-3"));
	report = run_example("README-4")->err;
	for (int line = 5; line <= 12; line += line == 8 ? 2 : 1)
		assert_looks_like(report, "README-4", line);
}

/* The link suite runs the demo, and the other target is what runs this. */
EXAMPLE(the_readme_names_real_targets, "README-5")
{
	write_file("commands", display("README-5"));
	as_user("sed 's/^make \\([a-z]*\\).*/\\1/' commands | while read -r target; do\n"
		"grep -q \"^$target:\" '" SOURCE_DIR "/Makefile' '" SOURCE_DIR "'/*/*.mk; done");
}

EXAMPLE(the_readmes_job_looks_like_a_real_one, "README-6")
{
	const char *report =
		as_user("mpicc -O2 '" SOURCE_DIR "/examples/mpi_cg.c' -o solver -lprof -lm\n"
			"mpirun -n 2 ./solver")
			->err;

	for (int line = 1; line <= 3; line++)
		assert_looks_like(report, "README-6", line);
	assert_looks_like(report, "README-6", 11);
}

EXAMPLE(the_readmes_team_looks_like_a_real_one, "README-7")
{
	const struct run *run =
		as_user("cc -fopenmp -D_GNU_SOURCE " TESTS "teams/programs/team.c -lprof\n"
			"./a.out rate");

	assert_looks_like(run->err, "README-7", 1);
}

EXAMPLE(the_readme_uses_the_command, "README-8")
{
	const struct run *run;

	as_user("mpicc -DPROF_DISABLE " OWN "ranks.c -o app; mkdir old new\n"
		"cp " STORED "profile.json old; cp " STORED "profile.json new\n"
		"mkdir runs; for n in 1 2; do mpirun -n $n prof run --prof-output=runs/$n.json "
		"./app; done");
	run = run_example("README-8");
	assert_contains(read_file("scaling.html"), "MPI_Barrier");
	assert_int_equal(calls_in(load_profile("run.json"), "main", "MPI_Barrier"), 2);
	assert_contains(run->out, "ranks 0-1");
	assert_contains(read_file("run.html"), "MPI_Barrier");
}

EXAMPLE(samples_of_reports_look_like_real_ones, "prof-profile.5-*")
{
	const char *report = stored_report();

	assert_looks_like(report, "prof-profile.5-1", 3);
	assert_looks_like(report, "prof-profile.5-1", 5);
	assert_looks_like(report, "prof-profile.5-2", 1);
	report = as_user("sed 's/\"device_transfer_s\"/\"device_queued_s\": 1e-6, &/' " STORED
			 "profile.json | prof report /dev/stdin")
			 ->out;
	assert_looks_like(report, "prof-profile.5-3", 1);
	write_file("stacks", display("prof-profile.5-4"));
	as_user("prof report " STORED "profile.json -o a.folded\n"
		"test -z \"$(grep -hvE '^[^;]+(;[^;]+)* [0-9]+$' stacks a.folded)\"");
}

EXAMPLE(the_sample_of_a_series_looks_like_a_real_one, "prof-sampler.7-2")
{
	const char *unwrapped = as_user("prof report " STORED "profile.json | tr -d '\\n'")->out;

	for (int line = 1; line <= 3; line++)
		assert_looks_like(unwrapped, "prof-sampler.7-2", line);
}

EXAMPLE(programs_and_libraries_build, "prof.7-1")
{
	as_user("cp " OWN "app.c .; cp app.c x.c");
	run_example("prof.7-1");
	assert_quiet(run_shell("./a.out"));
}

EXAMPLE(settings_have_their_effects, "prof-budget.7-1 prof-sampler.7-1 prof-papi.7-1")
{
	const struct run *run;

	build_app();
	assert_contains(run_example("prof-budget.7-1")->err, "multiply");
	run = run_example("prof-sampler.7-1");
	assert_occurs(run->err, "Concurrency: ", 1);
	assert_occurs(run->err, "memory growth", 1);
	assert_lacks(run->err, "bad_setting");
	run = run_example("prof-papi.7-1");
	assert_each_prints(run, "PAGE-FAULTS ./app", "perf::PAGE-FAULTS", 1);
	assert_each_prints(run, "PAPI_DP_OPS ./app", "PAPI_DP_OPS", 1);
}

EXAMPLE(timelines_are_written, "prof-trace.7-* prof_trace_objects.3-2")
{
	const char *log;

	build_app();
	log = run_example("prof-trace.7-1")->err;
	assert_lacks(log, "bad_setting");
	assert_contains(read_file("trace.json"), "resident_bytes");
	assert_contains(read_file("trace.txt"), "begin multiply");
	for (int line = 1; line <= 3; line++)
		assert_looks_like(log, "prof-trace.7-2", line);
	write_file("blocks.c", display("prof_trace_objects.3-2"));
	assert_contains(as_user("cc -Wall -Werror blocks.c -lprof; ./a.out")->err,
			"begin factor  objects=3");
}

EXAMPLE(reports_are_made_from_stored_runs, "prof-live.5-1 prof-html.7-* prof-report.1-1")
{
	const char *out;

	build_app();
	assert_contains(run_example("prof-live.5-1")->out, "multiply");
	assert_int_equal(calls_in(load_profile("run.json"), "solve", "multiply"), 2);
	run_example("prof-html.7-1");
	run_example("prof-html.7-2");
	assert_contains(read_file("run.html"), "2e11");
	as_user("mpicc " OWN "ranks.c -lprof; cp -r " STORED "live .\n"
		"mpirun -n 2 env PROF_MPI_MERGE=0 PROF_OUTPUT=rank-%r.json ./a.out");
	out = run_example("prof-report.1-1")->out;
	assert_int_equal(calls_in(load_profile("job.json"), "main", "MPI_Barrier"), 2);
	assert_occurs(out, "iltered profile of", 2);
}

/* Real runs would differ by chance, so each solver gives the stored profile under a new id. */
EXAMPLE(runs_are_compared, "prof-diff.1-2 prof.1-2")
{
	build_app();
	write_file(
		"before",
		"#!/bin/sh\nsed \"s/\\(\\\"id\\\": \\\"\\)......../\\1$(printf %08d $$)/\" " STORED
		"profile.json >\"$PROF_OUTPUT\"\n");
	as_user("install before solver-before; install before solver");
	assert_occurs(run_example("prof-diff.1-2")->out, " old runs against 5 new runs", 2);
	assert_contains(read_file("comment.md"), "### PASS: ");
	as_user("cp app solver");
	assert_contains(run_example("prof.1-2")->out, "multiply");
	assert_contains(read_file("new.html"), "multiply");
}

EXAMPLE(runs_at_several_sizes_make_a_study, "prof-scale.1-*")
{
	assert_contains(display("prof.1-1"), display("prof-scale.1-1"));
	as_user("mpicc " TESTS "mpi/programs/scaling.c -lprof -o solver");
	assert_contains(run_example("prof-scale.1-2")->out, "3 runs at 3 sizes, against 1 rank");
	assert_contains(read_file("scaling.html"), "\"name\": \"alone\"");
}

EXAMPLE(a_hang_is_found, "prof.1-3")
{
	const char *job = commands("prof.1-3");
	int first = (int)strcspn(job, "\n");
	const char *top;

	as_user("mpicc -DHANG " OWN "ranks.c -lprof -o solver");
	top = as_user(format("%.*s\ntrap 'kill $!; wait' EXIT\n"
			     "until prof top live | grep -q '^ranks 1-2 *MPI_Barrier' && "
			     "test \"$(prof top live | grep -c ' < exchange')\" = 3; do sleep "
			     "0.05; done"
			     "%s",
			     first, job, job + first))
		      ->out;
	for (int line = 4; line <= 7; line++)
		assert_looks_like(top, "prof.1-3", line);
	assert_int_equal(problem_count(load_profile("hang.json"), "unfinished", "MPI_Barrier"), 2);
}

EXAMPLE(unmodified_programs_are_profiled, "prof-run.1-2")
{
	require_command("lmp");
	write_file("in.melt", "lattice fcc 0.8\nregion box block 0 3 0 3 0 3\ncreate_box 1 box\n"
			      "create_atoms 1 box\nmass 1 1\nrun 1\n");
	as_user("clang -fopenmp -DPROF_DISABLE " OWN "app.c -o solver");
	run_example("prof-run.1-2");
	assert_true(calls_in(load_profile("run.json"), "main", "MPI_Allreduce") > 0);
	assert_contains(read_file("trace.json"), "omp parallel");
}

EXAMPLE(mpi_is_linked_or_preloaded, "prof-mpi.7-1")
{
	const struct run *run;

	as_user("cp " OWN "ranks.c app.c; cp " OWN "ranks.f90 app.f90\n"
		"mpicc -DPROF_DISABLE app.c -o app");
	run = run_example("prof-mpi.7-1");
	assert_each_prints(run, "+ mpirun", "4 ranks", 2);
	assert_contains(as_user("nm a.out")->out, "profi_mpi_Init");
}

EXAMPLE(openmp_is_linked_or_loaded, "prof-ompt.7-*")
{
	const struct run *run;

	as_user("cp " OWN "app.c .; clang -fopenmp -DPROF_DISABLE app.c -o clang-app\n"
		"gcc -fopenmp -DPROF_DISABLE app.c -o gcc-app");
	run = run_example("prof-ompt.7-1");
	assert_each_prints(run, "-app\n", "omp parallel diffuse+0x", 3);
	assert_contains(display("prof-ompt.7-2"), "omp parallel solve+0x");
	assert_contains(display("prof-ompt.7-2"), "omp parallel solve (cg.c:");
	assert_contains(as_user("./a.out")->err, "omp parallel diffuse (app.c:");
}

EXAMPLE(openacc_is_linked_or_loaded, "prof-openacc.7-*")
{
	require_command("gdb");
	as_user("cp " OWN "app.c .; gcc -g -fopenacc -DPROF_DISABLE app.c -o app");
	assert_each_prints(run_example("prof-openacc.7-1"), " ./app\n", "acc compute diffuse+0x",
			   2);
	assert_contains(as_user("./a.out")->err, "acc compute diffuse+0x");
	assert_contains(run_example("prof-openacc.7-2")->out, "of \"app.c\"");
}

EXAMPLE(opencl_is_tracked_or_seen_by_the_layer,
	"prof-opencl.7-1 prof_cl_track.3-2 prof_cl_span_begin.3-2")
{
	json_t *profile;

	write_file("examples.h",
		   format("%s%s", display("prof_cl_track.3-2"), display("prof_cl_span_begin.3-2")));
	as_user("cp " OWN "opencl.c app.c; cc -DPROF_DISABLE app.c -lOpenCL -o app\n"
		"cc -Wall -Werror -DEXAMPLES='\"examples.h\"' app.c -lprof -lOpenCL\n"
		"PROF_OUTPUT=run.json ./a.out");
	profile = load_profile("run.json");
	assert_problems(profile, "");
	assert_real_equal(real_of(event_row(profile, "main", "axpy"), "device_flops"), 20);
	assert_real_equal(real_of(event_row(profile, "main", "gemm"), "device_flops"), 2000);
	assert_each_prints(run_example("prof-opencl.7-1"), " ./app\n", "clEnqueueCopyBuffer", 2);
}

/* Debian's Kokkos reads only the older of the two variables. */
EXAMPLE(kokkos_loads_the_tool, "prof-kokkos.7-1")
{
	const struct run *run;

	write_file("script.in",
		   "#!/bin/sh\nexec ./unaware '" BUILD_DIR "/tests/kokkos/libkernels.so'\n");
	as_user("cc " TESTS "kokkos/programs/unaware.c -o unaware; install script.in app");
	run = run_example("prof-kokkos.7-1");
	assert_each_prints(run, "+ prof run", "norm", 1);
	assert_each_prints(run, "+ KOKKOS_PROFILE_LIBRARY", "norm", 1);
}

EXAMPLE(petsc_is_followed_with_and_without_the_command, "prof-petsc.7-1")
{
	const struct run *run;

	as_user("mpicc '" SOURCE_DIR "/examples/petsc_heat.c' -o app -lprof "
		"$(pkg-config --cflags --libs PETSc)");
	run = run_example("prof-petsc.7-1");
	assert_each_prints(run, " ./app\n", "KSPSolve", 2);
}

EXAMPLE(the_cxx_program_runs, "prof-cxx.7-*")
{
	write_file("app.cpp", display("prof-cxx.7-2"));
	run_example("prof-cxx.7-1");
	assert_tree(profile_of("./a.out"), "main", "pressure(level 0 level 1 level 2)");
}

EXAMPLE(the_fortran_program_runs, "prof-fortran.7-[178]")
{
	write_file("app.f90", display("prof-fortran.7-8"));
	run_example("prof-fortran.7-1");
	assert_real_equal(real_of(event_row(profile_of("./a.out"), "main", "norm"), "flops"), 2000);
	as_user(format("FC=gfortran; rm a.out\n%s", display("prof-fortran.7-7")));
	assert_int_equal(calls_in(profile_of("./a.out"), "main", "norm"), 1);
}

EXAMPLE(the_fortran_wrapper_is_not_skipped, "prof-fortran.7-3")
{
	write_file("timers.f90", format("module timers\nuse prof\ncontains\n%send module\n",
					display("prof-fortran.7-3")));
	write_file("app.f90",
		   "use prof\nuse timers\ni = timer_on('a')\ncall prof_stop('a')\nend\n");
	as_user("gfortran -O2 -Iprefix/include timers.f90 app.f90 -lprof");
	assert_int_equal(calls_in(profile_of("./a.out"), "main", "a"), 1);
}

/* A gauge's value has another type than the other values of its list. */
EXAMPLE(the_fortran_calls_run_as_listed, "prof-fortran.7-[2456]")
{
	write_file("recording.inc", display("prof-fortran.7-2"));
	write_file("control.inc", display("prof-fortran.7-4"));
	write_file("queries.inc", display("prof-fortran.7-5"));
	write_file("visit.inc", format("%svisit = 7\nend function\n", display("prof-fortran.7-6")));
	as_user("sed -i '1a use prof' visit.inc; sed -i '/gauge/s/value/level/' control.inc\n"
		"gfortran -I. -Iprefix/include " OWN "calls.f90 -lprof");
	assert_int_equal(calls_in(profile_of("./a.out"), "main", "solver=cg"), 1);
}

/* CMake refuses a target that is not there. The link suite builds such projects. */
EXAMPLE(each_way_gives_cmake_the_targets, "prof-cmake.7-*")
{
	require_program("cmake");
	write_file("CMakeLists.txt", display("prof-cmake.7-2"));
	write_file("ways", display("prof-cmake.7-1"));
	as_user("tar -czf prof.tar.gz -C '" SOURCE_DIR "' Makefile include lib; touch app.c\n"
		"cmake -B out; cp CMakeLists.txt whole\n"
		"sed -i 's|source/|out/_deps/prof-src/|; s|where|URL "
		"${CMAKE_SOURCE_DIR}/prof.tar.gz|\n"
		"/^Fetch/s/$/; FetchContent_MakeAvailable(prof)/' ways\n"
		"while read -r way; do\n"
		"{ sed '/^FetchContent_D/,$d' whole; echo \"$way\" | tr ';' '\\n'\n"
		"sed -n '/^find_package/,$p' whole; } >CMakeLists.txt\n"
		"cmake out -DCMAKE_PREFIX_PATH=\"$PWD/prefix\"; done <ways");
}

/* The one display that is neither an example nor a sample is a diagram. */
TEST(every_display_has_a_test)
{
	prepare();
	assert_string_equal(run_shell("cd displays; printf '%%s\\n' %s >\"$OLDPWD/claimed\"; "
				      "ls | grep -vxFf \"$OLDPWD/claimed\"",
				      claimed)
				    ->out,
			    "prof-internals.7-1\n");
}
