/* SPDX-License-Identifier: MIT */
/* Real PETSc of both kinds under prof run, with -log_view of the same run as the oracle. */
#include "mpi/launch.h"

#define PROGRAMS "'" SOURCE_DIR "/tests/petsc/programs'/"
#define RUN "'" BUILD_DIR "/bin/prof' run --prof-output=run.json "
#define MODULE BUILD_DIR "/prof/libprof-petsc.so"
#define CONDA BUILD_DIR "/conda/petsc"
#define LOG_VIEW " -log_view :log.csv:ascii_csv"

struct petsc {
	const char *name;
	const char *flags; /* for Open MPI's compiler wrapper */
	const char *mpi_settings;
	const char *orthogonalize;
};

static const struct petsc debian = {"debian", "$(pkg-config --cflags --libs PETSc)", "",
				    "KSPGMRESOrthog"};

/* Its Open MPI has the binary interface of Debian's, and runs under its launcher. */
static const struct petsc conda = {
	"conda",
	"-I'" CONDA "/include' -L'" CONDA "/lib' -Wl,-rpath,'" CONDA "/lib' -lpetsc",
	"OMPI_MCA_btl=self,sm OMPI_MCA_osc=sm",
	"KSPOrthogonalize",
};

#define PETSC_TEST(name)                             \
	static void name(const struct petsc *petsc); \
	TEST(name##_with_one_logger)                 \
	{                                            \
		name(&debian);                       \
	}                                            \
	TEST(name##_with_handlers)                   \
	{                                            \
		name(&conda);                        \
	}                                            \
	static void name(const struct petsc *petsc)

/* Several tests share a program, so it is built once in each run of them. */
static const char *build(const struct petsc *petsc, const char *compiler, const char *source,
			 const char *name)
{
	static char built[1024];
	const char *mark = format("[%s-%s]", name, petsc->name);
	const char *program = format("'" BUILD_DIR "/tests/petsc/%s-%s'", name, petsc->name);

	require_command(openmpi.cc);
	if (petsc == &conda ? !file_exists(CONDA) : run_shell("pkg-config --exists PETSc")->status)
		skip_for_lack_of(petsc == &conda ? "micromamba" : "PETSc");
	if (!strstr(built, mark)) {
		assert_success(mpi_compile(&openmpi, compiler,
					   format("%s -o %s %s", source, program, petsc->flags)));
		(void)snprintf(built + strlen(built), sizeof built - strlen(built), "%s", mark);
	}
	return program;
}

static const char *tutorial(const char *file)
{
	const struct run *run = run_shell(
		"printf %%s /usr/share/petsc/*/share/petsc/examples/src/ksp/ksp/tutorials/%s",
		file);

	if (!file_exists(run->out))
		skip_for_lack_of("PETSc's examples");
	return run->out;
}

static const char *ex2(const struct petsc *petsc)
{
	return build(petsc, "mpicc", tutorial("ex2.c"), "ex2");
}

static const char *cases(const struct petsc *petsc)
{
	return build(petsc, "mpicc", PROGRAMS "cases.c", "cases");
}

static const char *mixed(const struct petsc *petsc)
{
	return build(petsc, "mpicc", PROGRAMS "mixed.c -lprof -pthread", "mixed");
}

static const struct run *launch(const struct petsc *petsc, int ranks, const char *command)
{
	remove("run.json");
	return assert_success(mpi_run(&openmpi, ranks,
				      format("OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 %s %s",
					     petsc->mpi_settings, command)));
}

/* Of a run that must be free of warnings and problems. */
static json_t *profile_of(const struct petsc *petsc, int ranks, const char *command)
{
	json_t *profile;

	assert_string_equal(launch(petsc, ranks, command)->err, "");
	profile = load_profile("run.json");
	assert_problems(profile, "");
	assert_int_equal(count_of(profile, "ranks"), ranks);
	return profile;
}

struct figures {
	char stage[64], name[64];
	double calls, flops;
};

static void copy_trimmed(char *name, size_t size, const char *text)
{
	int length;

	text += strspn(text, " ");
	for (length = (int)strlen(text); length && text[length - 1] == ' ';)
		length--;
	(void)snprintf(name, size, "%.*s", length, text);
}

/* The rows of log.csv, summed over ranks, less those that never ran. */
static size_t read_log_view(struct figures *rows, size_t most)
{
	char *rest = read_file("log.csv");
	size_t count = 0;

	strsep(&rest, "\n");
	for (char *line; (line = strsep(&rest, "\n")) && *line;) {
		struct figures row = {0};
		const char *fields[9];
		size_t at = 0;

		for (size_t i = 0; i < LENGTH(fields); i++)
			assert_non_null(fields[i] = strsep(&line, ","));
		if (!strtol(fields[3], NULL, 10))
			continue;
		(void)snprintf(row.stage, sizeof row.stage, "%s",
			       strcmp(fields[0], "Main Stage") == 0 ? "main" : fields[0]);
		copy_trimmed(row.name, sizeof row.name, fields[1]);
		while (at < count && (strcmp(rows[at].stage, row.stage) != 0 ||
				      strcmp(rows[at].name, row.name) != 0))
			at++;
		assert_true(at < most);
		if (at == count)
			rows[count++] = row;
		rows[at].calls += strtod(fields[3], NULL);
		rows[at].flops += strtod(fields[8], NULL);
	}
	return count;
}

static double flops_of(const json_t *row)
{
	return json_number_value(json_object_get(row, "flops"));
}

static void add_row(struct figures *sum, const json_t *row)
{
	sum->calls += row ? (double)count_of(row, "calls") : 0;
	sum->flops += flops_of(row);
}

/* Each side has all events of the other. PETSc prints flops to six figures. */
static void assert_matches_log_view(const json_t *profile, size_t least_events)
{
	static struct figures rows[512];
	size_t count = read_log_view(rows, LENGTH(rows)), events = 0;
	double petsc_calls = 0, prof_calls = 0, flops = 0;

	for (const struct figures *row = rows; row < rows + count; row++) {
		struct figures found = {0};

		if (strcmp(row->name, "summary") == 0) {
			flops += row->flops;
			continue;
		}
		add_row(&found, find_event_row(profile, row->stage, row->name));
		add_row(&found, find_event_row(profile, row->stage,
					       format("%s (in %s)", row->name, row->stage)));
		if (found.calls != row->calls)
			fail_with("%s in %s has %g calls, and not %g", row->name, row->stage,
				  found.calls, row->calls);
		assert_near(found.flops, row->flops, 1e-5);
		petsc_calls += row->calls;
		events++;
	}
	for (size_t i = 0; i < length_of(profile, "events"); i++) {
		const json_t *row = json_array_get(member(profile, "events"), i);

		if (strncmp(text_of(row, "name"), "MPI_", 4) != 0)
			prof_calls += (double)count_of(row, "calls");
	}
	assert_real_equal(prof_calls, petsc_calls);
	assert_near(flops_of(totals(profile)), flops, 1e-5);
	assert_true(events >= least_events);
}

static void assert_solver_matches(const struct petsc *petsc, const char *program)
{
	for (int ranks = 1; ranks <= 2; ranks++) {
		json_t *profile = profile_of(petsc, ranks, format(RUN "%s" LOG_VIEW, program));
		const char *dot = format("KSPSolve/%s/VecMDot", petsc->orthogonalize);

		assert_matches_log_view(profile, 15);
		assert_true(flops_of(tree_node(profile, "main", "KSPSolve/MatMult")) > 0);
		assert_true(flops_of(tree_node(profile, "main", dot)) > 0);
		if (ranks == 2)
			assert_int_equal(count_of(tree_node(profile, "main",
							    format("%s/MPI_Allreduce", dot)),
						  "calls"),
					 calls_in(profile, "main", "VecMDot"));
		assert_string_equal(text_of(event_row(profile, "main", "MatMult"), "class"),
				    "Matrix");
		assert_contains(metadata_of(profile, "petsc.version"), "3.");
	}
}

PETSC_TEST(ex2_matches_log_view_and_has_a_tree)
{
	assert_solver_matches(petsc, ex2(petsc));
}

/* Debian's gfortran cannot read the modules of conda-forge's. */
TEST(ex2f_matches_log_view_and_has_a_tree)
{
	assert_solver_matches(
		&debian, build(&debian, "mpif90",
			       format("-ffree-line-length-none %s", tutorial("ex2f.F90")), "ex2f"));
}

/* Its solvers call themselves, across stages too, and hide the solves of their set-up. */
PETSC_TEST(multigrid_matches_log_view)
{
	json_t *profile = profile_of(
		petsc, 2,
		format(RUN "%s -m 30 -n 30 -pc_type gamg -pc_mg_log" LOG_VIEW, ex2(petsc)));

	assert_matches_log_view(profile, 50);
	assert_true(calls_in(profile, "MG Apply", "KSPSolve (in MG Apply)") > 0);
}

/* What a run prints, less times, rates and addresses, and the widths that follow from them. */
static const char *printed_by(const struct petsc *petsc, const char *command)
{
	write_file("out", launch(petsc, 1, command)->out);
	return run_shell("sed -E 's/0x[0-9a-f]+//; /^Objects|^Flops:/!s/[-+.e0-9]*[0-9]/N/g; s/ +/ "
			 "/g; "
			 "/ named /d' out")
		->out;
}

PETSC_TEST(petsc_prints_what_it_does_without_prof)
{
	const char *options = "PETSC_OPTIONS='-options_left -unheard_of'";
	const char *arguments = "-log_view -options_view -objects_dump all -malloc_dump";
	const char *plain = printed_by(petsc, format("%s %s %s", options, ex2(petsc), arguments));

	assert_contains(plain, "KSPSolve");
	assert_contains(plain, "-unheard_of");
	assert_string_equal(
		printed_by(petsc, format("%s " RUN "%s %s", options, ex2(petsc), arguments)),
		plain);
	assert_int_equal(calls_in(load_profile("run.json"), "main", "KSPSolve"), 1);

	plain = printed_by(petsc, format("%s -log_trace", ex2(petsc)));
	assert_contains(plain, "Event begin: KSPSolve");
	assert_string_equal(printed_by(petsc, format(RUN "%s -log_trace", ex2(petsc))), plain);
	assert_int_equal(calls_in(load_profile("run.json"), "main", "KSPSolve"), 1);
}

PETSC_TEST(petscs_nested_log_works_beside_prof)
{
	json_t *profile = profile_of(
		petsc, 1, format(RUN "%s nesting -log_view :log.xml:ascii_xml", cases(petsc)));

	assert_contains(read_file("log.xml"), "outer");
	assert_int_equal(length_of(profile, "stages"), 2);
	assert_real_equal(flops_of(event_row(profile, "main", "outer")), 126);
}

PETSC_TEST(recursion_hidden_calls_and_stages_go_by_log_view)
{
	json_t *profile = profile_of(petsc, 1, format(RUN "%s nesting" LOG_VIEW, cases(petsc)));
	const json_t *outer = event_row(profile, "main", "outer");

	assert_matches_log_view(profile, 4);
	assert_tree(profile, "coarse", "inner outer (in coarse)");
	assert_int_equal(count_of(outer, "reentries"), 1);
	assert_string_equal(text_of(outer, "class"), "Physics");
	assert_real_equal(flops_of(stage_row(profile, "coarse")), 16 + 32 + 64);
	assert_real_equal(flops_of(outside_events(profile, "main")), 1 + 128 + 256);
}

PETSC_TEST(petsc_may_be_initialized_again_and_needs_no_logging_of_its_own)
{
	json_t *profile =
		profile_of(petsc, 2, format(RUN "%s nesting other nesting", cases(petsc)));

	assert_int_equal(calls_in(profile, "main", "outer"), 4);
	assert_int_equal(calls_in(profile, "main", "other"), 2);
	assert_real_equal(flops_of(event_row(profile, "main", "other")), 2 * 1000);
	assert_real_equal(flops_of(totals(profile)), 2 * (511 + 1000 + 511));
}

PETSC_TEST(unmatched_calls_are_problems_and_do_not_stop_the_program)
{
	json_t *profile;

	assert_warnings(launch(petsc, 1, format(RUN "%s stray_end stray_pop no_end", cases(petsc))),
			3);
	profile = load_profile("run.json");
	assert_problems(profile, "left_open:endless=1 stray_pop:PETSc=1 stray_stop:lone=1");
	assert_int_equal(calls_in(profile, "main", "lone"), 1);
}

PETSC_TEST(a_program_may_start_and_view_its_own_logging)
{
	const struct run *run = launch(petsc, 1, format(RUN "%s own_logging", cases(petsc)));
	json_t *profile = load_profile("run.json");

	assert_string_equal(run->out, "active 0, calls 2, flops 6\n");
	assert_problems(profile, "");
	assert_int_equal(calls_in(profile, "main", "read"), 3);
	assert_real_equal(flops_of(event_row(profile, "main", "read")), 7);
}

TEST(calls_that_need_a_logger_fail_as_they_do_without_prof)
{
	const struct run *run = launch(&debian, 1, format(RUN "%s no_logger", cases(&debian)));

	assert_string_equal(run->out, "56 56 56\n");
	assert_problems(load_profile("run.json"), "");
	assert_int_equal(calls_in(load_profile("run.json"), "main", "asked"), 2);
}

TEST(names_lose_their_indentation_and_stay_apart)
{
	json_t *profile = profile_of(&debian, 1, format(RUN "%s indented", cases(&debian)));

	assert_int_equal(count_of(tree_node(profile, "setup", "level/level (2)"), "calls"), 1);
}

TEST(open_events_and_stages_get_nothing_of_petscs_pause)
{
	json_t *profile = profile_of(&conda, 1, format(RUN "%s paused", cases(&conda)));

	assert_real_equal(flops_of(event_row(profile, "main", "outer")), 1 + 2 + 4 + 8);
	assert_real_equal(flops_of(event_row(profile, "coarse", "inner")), 2 + 4);
	assert_real_equal(flops_of(stage_row(profile, "coarse")), 2 + 4);
	assert_real_equal(flops_of(tree_node(profile, "main", "aside")), 100 + 200);
	assert_real_equal(flops_of(outside_events(profile, "main")), 400);
}

TEST(a_tool_may_wrap_the_logger_and_put_it_back)
{
	const struct run *run = launch(&debian, 1, format(RUN "%s tools" LOG_VIEW, cases(&debian)));

	assert_string_equal(run->out, "1 calls of the tool\n");
	assert_matches_log_view(load_profile("run.json"), 1);
	assert_int_equal(calls_in(load_profile("run.json"), "main", "shared"), 2);
}

TEST(the_program_keeps_all_four_handlers)
{
	const struct run *run = launch(&conda, 1, format(RUN "%s tools", cases(&conda)));

	assert_string_equal(run->out, "10 calls of the tool\n");
	assert_problems(load_profile("run.json"), "uncounted:PETSc=1");
	assert_int_equal(calls_in(load_profile("run.json"), "main", "shared"), 3);
}

TEST(petsc4py_matches_log_view)
{
	const char *path =
		"PYTHONPATH=$(echo /usr/lib/petscdir/*/*-real/lib/python3/dist-packages)";
	json_t *profile;

	if (run_shell("%s /usr/bin/python3 -c 'import petsc4py'", path)->status)
		skip_for_lack_of("petsc4py");
	profile = profile_of(
		&debian, 2,
		format("%s " RUN "/usr/bin/python3 " PROGRAMS "norms.py" LOG_VIEW, path));
	assert_matches_log_view(profile, 3);
	assert_tree(profile, "measure", "norms(VecDot(MPI_Allreduce))");
}

TEST(the_example_has_one_tree_with_the_command_or_the_module_or_both)
{
	const char *program =
		build(&debian, "mpicc", "'" SOURCE_DIR "/examples/petsc_heat.c' -lprof", "heat");
	const char *ways[] = {RUN, "PROF_OUTPUT=run.json LD_PRELOAD='" MODULE "' ",
			      "LD_PRELOAD='" MODULE "' " RUN};

	for (size_t i = 0; i < LENGTH(ways); i++) {
		json_t *profile = profile_of(&debian, 2, format("%s%s", ways[i], program));
		const json_t *solve = tree_node(profile, "stepping", "step/KSPSolve");
		const json_t *divide =
			tree_node(profile, "stepping", "step/KSPSolve/PCApply/divide by diagonal");

		assert_int_equal(count_of(solve, "calls"), 2 * 20);
		assert_int_equal(count_of(event_row(profile, "stepping", "KSPSolve"), "reentries"),
				 0);
		assert_real_equal(flops_of(divide), 5000.0 * (double)count_of(divide, "calls"));
		assert_real_equal(flops_of(event_row(profile, "stepping", "step")),
				  flops_of(solve));
		assert_real_equal(flops_of(stage_row(profile, "stepping")), flops_of(solve));
		tree_node(profile, "stepping", "step/KSPSolve/VecNorm/MPI_Allreduce");
	}
}

PETSC_TEST(flops_that_the_program_logs_go_to_its_own_events_and_stages)
{
	json_t *profile = profile_of(petsc, 1, format(RUN "%s edges", mixed(petsc)));

	/* Less those before a reset and in a pause. */
	assert_real_equal(flops_of(event_row(profile, "main", "run")), 1 + 10);
	assert_real_equal(flops_of(event_row(profile, "main", "own")), 500);
	assert_real_equal(flops_of(outside_events(profile, "main")), 6);
	assert_real_equal(flops_of(stage_row(profile, "s")), 7);
}

TEST(flops_in_a_workers_event_are_not_taken_by_another_thread)
{
	json_t *profile;

	assert_warnings(launch(&debian, 1, format(RUN "%s worker", mixed(&debian))), 1);
	profile = load_profile("run.json");
	assert_real_equal(flops_of(event_row(profile, "main", "assemble")), 1000);
	assert_real_equal(flops_of(event_row(profile, "main", "poll")), 0);
	assert_real_equal(flops_of(event_row(profile, "main", "own")), 20 + 3);
	/* Either thread might have logged the 20. */
	assert_problems(profile, "uncounted:PETSc flops=1");
}

/* PETSc's own sum loses some of the flops. */
PETSC_TEST(threads_may_be_in_events_at_once_and_no_flop_counts_twice)
{
	json_t *profile;

	assert_warnings(launch(petsc, 1, format(RUN "%s race", mixed(petsc))), 1);
	profile = load_profile("run.json");
	assert_int_equal(calls_in(profile, "main", "assemble"), 400000);
	assert_in_range(flops_of(totals(profile)), 1, 400000);
	assert_problems(profile, "uncounted:PETSc flops=1");
}

static const char *stderr_of(const char *command)
{
	return assert_success(run_shell(RUN "%s", command))->err;
}

TEST(a_petsc_that_cannot_be_followed_gets_one_line_if_it_is_used)
{
	const char *cc =
		"cc " SANITIZER_FLAGS " -I'" SOURCE_DIR "/include' -L'" BUILD_DIR "' app.c";

	write_file("app.c", "#include <prof.h>\n"
			    "int PetscInitialize(void);\n"
			    "int main(int argc, char **argv)\n"
			    "{ PROF_FUNCTION(); return argc > 1 && PetscInitialize(); }\n");
	assert_quiet(run_shell("cc -shared -fPIC " PROGRAMS "unknown.c -o libpetsc.so"));
	assert_quiet(run_shell("%s ./libpetsc.so -lprof-core -o shared", cc));
	assert_quiet(
		run_shell("%s -rdynamic -DROOM " PROGRAMS "unknown.c -lprof-core -o static", cc));
	assert_occurs(stderr_of("./shared use"), "PETSc has no logging", 1);
	assert_problems(load_profile("run.json"), "uncounted:PETSc=1");
	assert_string_equal(stderr_of("./shared"), "");
	assert_string_equal(
		stderr_of("./static use"),
		"prof: PETSc's events are not recorded, as \"./static\" links PETSc statically\n");
}
