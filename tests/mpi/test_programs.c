/* SPDX-License-Identifier: MIT */
/* Whole programs: the example, and LAMMPS and PETSc against Open MPI's own count of messages. */
#include "launch.h"

#define SIDE 24
#define ONE_THREAD "OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 "

struct traffic {
	uint64_t messages, bytes;
};

MPI_TEST(the_example_solves_and_its_counts_are_those_on_paper)
{
	const uint64_t ranks = 3;
	const struct run *run;
	uint64_t iterations, messages;
	json_t *profile, *halo;

	assert_quiet(mpi_compile(mpi, "mpicc",
				 "-O2 -Wall -Wextra -Wpedantic '" SOURCE_DIR
				 "/examples/mpi_cg.c' -lprof -o mpi_cg"));
	run = assert_success(mpi_run(mpi, 3, format("./mpi_cg --prof-output=run.json %d", SIDE)));
	assert_string_equal(run->err, "");
	assert_occurs(run->out, "by analysis", 6);
	iterations = strtoull(run->out + strcspn(run->out, ":") + 1, NULL, 10);
	assert_in_range(iterations, SIDE, 3 * SIDE);
	messages = 2 * (ranks - 1) * iterations;

	profile = load_profile("run.json");
	halo = event_row(profile, "solve", "halo");
	assert_problems(profile, "");
	assert_int_equal(count_of(halo, "messages_sent"), messages);
	assert_int_equal(count_of(halo, "bytes_received"), messages * SIDE * sizeof(double));
	assert_int_equal(count_of(event_row(profile, "solve", "dot"), "reductions"),
			 ranks * (2 * iterations + 1));
	assert_int_equal(length_of(profile, "peers"), 2 * (ranks - 1));
}

/* A file of a Debian package. */
static const char *packaged(const char *package, const char *ending)
{
	const char *path = run_shell("dpkg -L $(dpkg-query -Wf '${binary:Package} ' '%s') |"
				     " grep -m1 '%s$'",
				     package, ending)
				   ->out;

	if (!*path)
		skip_for_lack_of(package);
	return format("%.*s", (int)strcspn(path, "\n"), path);
}

/* Runs 2 ranks, of which Open MPI then tells in monitor.RANK.prof. */
static const struct run *run_monitored(const char *command)
{
	return assert_success(
		mpi_launch(&openmpi, format("--mca pml ob1,monitoring --mca pml_monitoring_enable 2"
					    " --mca pml_monitoring_enable_output 3"
					    " --mca pml_monitoring_filename \"$PWD/monitor\""
					    " -n 2 env " ONE_THREAD "%s",
					    command)));
}

static struct traffic parse_traffic(const char *text)
{
	char *end;
	struct traffic traffic = {strtoull(text, &end, 10), 0};

	traffic.bytes = strtoull(end, &end, 10);
	assert_string_equal(end, "\n");
	assert_true(traffic.messages > 0);
	return traffic;
}

/* E marks the program's own messages: "E FROM TO 8000 bytes 10 msgs sent". */
static struct traffic monitored(int from)
{
	return parse_traffic(run_shell("awk '$1 == \"E\" && $3 == %d { print $6, $4 }'"
				       " monitor.%d.prof",
				       1 - from, from)
				     ->out);
}

static void assert_peer(const json_t *profile, uint64_t from, struct traffic sent)
{
	json_t *peer;
	size_t index;

	json_array_foreach(member(profile, "peers"), index, peer)
	{
		if (count_of(peer, "from") == from && count_of(peer, "to") == 1 - from) {
			assert_int_equal(count_of(peer, "messages"), sent.messages);
			assert_int_equal(count_of(peer, "bytes"), sent.bytes);
			return;
		}
	}
	fail_with("the profile has no messages from rank %d to the other", (int)from);
}

static void assert_totals(const json_t *profile, struct traffic sent, struct traffic received)
{
	assert_problems(profile, "");
	assert_int_equal(count_of(totals(profile), "messages_sent"), sent.messages);
	assert_int_equal(count_of(totals(profile), "bytes_sent"), sent.bytes);
	assert_int_equal(count_of(totals(profile), "messages_received"), received.messages);
	assert_int_equal(count_of(totals(profile), "bytes_received"), received.bytes);
}

static void assert_unmerged(const struct traffic sent[2])
{
	for (unsigned rank = 0; rank < 2; rank++) {
		json_t *profile = load_profile(format("run.%u.json", rank));

		assert_totals(profile, sent[rank], sent[1 - rank]);
		assert_int_equal(length_of(profile, "peers"), 1);
		assert_peer(profile, rank, sent[rank]);
	}
}

static void assert_merged(const json_t *profile, const struct traffic sent[2])
{
	struct traffic both = {sent[0].messages + sent[1].messages, sent[0].bytes + sent[1].bytes};

	assert_totals(profile, both, both);
	assert_int_equal(length_of(profile, "peers"), 2);
	assert_peer(profile, 0, sent[0]);
	assert_peer(profile, 1, sent[1]);
}

static const char *thermodynamics(const char *log)
{
	const char *table = run_shell("sed -n '/^ *Step /,/^Loop time/{/^Loop/!p;}' %s", log)->out;

	assert_contains(table, " 250 ");
	return table;
}

MPI_TEST_ON(lammps_matches_the_monitoring_and_computes_the_same, openmpi)
{
	const char *melt = format("lmp -in '%s' -screen none -log",
				  packaged("lammps-examples", "/melt/in.melt"));
	const char *preloaded = format("LD_PRELOAD='%s' %s", mpi_module(mpi), melt);
	struct traffic sent[2];

	require_command("lmp");
	assert_success(mpi_run(mpi, 2, format(ONE_THREAD "%s plain.log", melt)));
	assert_warnings(
		run_monitored(
			format("PROF_MPI_MERGE=0 PROF_OUTPUT=run.json %s unmerged.log", preloaded)),
		0);
	sent[0] = monitored(0);
	sent[1] = monitored(1);
	assert_unmerged(sent);
	assert_merged(mpi_profile(mpi, 2, format(ONE_THREAD "%s merged.log", preloaded)), sent);
	assert_string_equal(thermodynamics("unmerged.log"), thermodynamics("plain.log"));
	assert_string_equal(thermodynamics("merged.log"), thermodynamics("plain.log"));
}

static void build_ex2(const char *name, const char *flags)
{
	const char *source = packaged("libpetsc*-dev-examples", "/ksp/ksp/tutorials/ex2.c");

	if (run_shell("pkg-config --exists PETSc")->status != 0)
		skip_for_lack_of("PETSc");
	assert_success(mpi_compile(
		&openmpi, "mpicc",
		format("'%s' -o %s %s $(pkg-config --cflags --libs PETSc)", source, name, flags)));
}

#define GRID " -m 100 -n 100"

/* The expected figures come from a run that has no prof in it. */
MPI_TEST_ON(petsc_matches_the_monitoring_plus_its_started_persistent_sends, openmpi)
{
	const struct run *plain, *run;
	struct traffic sent[2];

	build_ex2("plain", "");
	build_ex2("ex2", "-Wl,-u,MPI_Init -lprof");
	mpi_build(mpi, "persistent_sends", "-fPIC -shared");
	plain = run_monitored("LD_PRELOAD=./persistent_sends ./plain" GRID);
	assert_contains(plain->out, "Norm of error");
	for (int rank = 0; rank < 2; rank++) {
		struct traffic started = parse_traffic(read_file(format("started.%d", rank)));

		sent[rank] = monitored(rank);
		sent[rank].messages += started.messages;
		sent[rank].bytes += started.bytes;
	}
	run = mpi_run(mpi, 2, ONE_THREAD "PROF_MPI_MERGE=0 PROF_OUTPUT=run.json ./ex2" GRID);
	assert_string_equal(assert_success(run)->out, plain->out);
	assert_unmerged(sent);
	assert_merged(mpi_profile(mpi, 2, ONE_THREAD "./ex2" GRID), sent);
}

static void assert_petsc_is_counted(const char *libraries)
{
	assert_quiet(
		mpi_compile(&openmpi, "mpicc",
			    format("$(pkg-config --cflags PETSc) only_petsc.c %s", libraries)));
	assert_true(count_of(totals(mpi_profile(&openmpi, 2, ONE_THREAD "./a.out")),
			     "collectives") > 0);
}

/* Its library imports Fortran's MPI_Init, from a binding that the link does not name. */
TEST(a_program_may_leave_all_mpi_calls_to_petsc)
{
	require_command(openmpi.cc);
	if (run_shell("pkg-config --exists PETSc")->status != 0)
		skip_for_lack_of("PETSc");
	write_file("only_petsc.c",
		   "#include <petscsys.h>\n"
		   "#include <prof.h>\n"
		   "int main(void) { return PetscInitializeNoArguments() || PetscFinalize(); }\n");
	assert_petsc_is_counted("$(pkg-config --libs PETSc) -lprof");
	assert_petsc_is_counted("-lprof $(pkg-config --libs PETSc)");
}
