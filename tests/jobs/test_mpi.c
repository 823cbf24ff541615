/* SPDX-License-Identifier: MIT */
/* Jobs under the real launchers of Open MPI and MPICH. */
#include "jobs.h"
#include "mpi/launch.h"

#define COUPLED(variables) "-n 2 env " variables " ./ocean 3 : -n 1 env " variables " ./air 5"

static void build_models(const struct mpi *mpi)
{
	assert_quiet(mpi_compile(mpi, "mpicc",
				 "'" SOURCE_DIR "/tests/jobs/programs/model.c' -o ocean -lprof && "
				 "cp ocean air"));
}

static void assert_coupled(const json_t *profile, const char *text)
{
	const json_t *programs = member(profile, "programs");

	assert_problems(profile, "");
	assert_int_equal(length_of(profile, "runs"), 1);
	assert_int_equal(count_of(profile, "ranks"), 3);
	assert_int_equal(length_of(profile, "stages"), 2);
	assert_int_equal(calls_in(profile, "ocean/main", "solve"), 6);
	assert_int_equal(calls_in(profile, "air/main", "solve"), 5);
	assert_int_equal(count_of(tree_node(profile, "air/main", "solve"), "calls"), 5);
	assert_int_equal(count_of(event_row(profile, "ocean/main", "solve"), "ranks"), 2);
	assert_real_equal(real_of(totals(profile), "flops"), 11);
	assert_int_equal(json_array_size(programs), 2);
	assert_string_equal(text_of(json_array_get(programs, 1), "name"), "air");
	assert_contains(read_file(text), "ocean on ranks 0-1; air on rank 2\n");
	assert_lacks(read_file(text), "/3 ");
}

MPI_TEST(each_executable_of_a_coupled_job_has_its_own_figures)
{
	build_models(mpi);
	assert_success(
		mpi_launch(mpi, COUPLED("PROF_OUTPUT=job.json,job.txt,job.csv PROF_LIVE=live")));
	assert_coupled(load_profile("job.json"), "job.txt");
	assert_contains(read_file("job.csv"), "\nair/main,solve,,,5,");
	assert_int_equal(length_of(joined("job.json --stage main --name solve"), "events"), 2);
	assert_int_equal(length_of(joined("job.json --stage 'air/*' --name solve"), "events"), 1);
	joined("job.json");
	assert_string_equal(read_file("all.json"), read_file("job.json"));
	assert_coupled(joined("live"), "all.txt");

	assert_success(mpi_launch(mpi, COUPLED("PROF_OUTPUT=r.json PROF_MPI_MERGE=0")));
	assert_coupled(joined("r.?.json"), "all.txt");
	assert_problems(joined("r.[01].json"), "rank_missing:=1");
	assert_int_equal(calls_in(load_profile("all.json"), "main", "solve"), 6);
	assert_coupled(joined("all.json r.2.json"), "all.txt");
	assert_int_equal(calls_in(joined("all.json job.json"), "air/main", "solve"), 10);
}

MPI_TEST(one_executable_stays_one_whatever_its_arguments_and_folders)
{
	json_t *profile;

	build_models(mpi);
	assert_quiet(run_shell("mkdir node && cp ocean node && PROF_OUTPUT=one.json " WORKER " 1"));
	assert_success(
		mpi_launch(mpi, "-n 1 env PROF_OUTPUT=job.json ./ocean 1 : -n 1 node/ocean 2"));
	profile = load_profile("job.json");
	assert_shape(profile, 1, 2, 3);
	assert_int_equal(length_of(profile, "programs"), 1);
	assert_shape(joined("job.json one.json"), 2, 2, 4);
	assert_contains(read_file("all.txt"), "different sizes, from 1 to 2 ranks");
}

static void assert_two_turns_are_two_runs(const struct mpi *mpi, const char *options)
{
	assert_success(run_shell("rm -f *.json"));
	write_file("script",
		   "PROF_OUTPUT=a.json " WORKER " 1; PROF_OUTPUT=b.json " WORKER " 2 fork 1");
	assert_success(mpi_launch(mpi, format("%s -n 2 sh script", options)));
	assert_shape(joined("a.0.json a.1.json"), 1, 2, 2);
	assert_shape(joined("b.*.json"), 1, 2, 6);
	assert_shape(joined("[ab].*.json"), 2, 2, 8);
	assert_compares_two_runs("[ab].*.json");
}

MPI_TEST(a_program_that_runs_twice_in_one_launch_is_two_runs)
{
	assert_two_turns_are_two_runs(mpi, "");
}

MPI_TEST_ON(hydra_with_a_port_is_known_too, mpich)
{
	assert_two_turns_are_two_runs(mpi, "-pmi-port");
	build_models(mpi);
	assert_success(
		mpi_launch(mpi, "-pmi-port -n 2 env PROF_MPI_MERGE=0 PROF_OUTPUT=r.json ./air 1"));
	assert_shape(joined("r.?.json"), 1, 2, 2);
	assert_problems(joined("r.0.json"), "rank_missing:=1");
}

MPI_TEST(a_launcher_inside_a_step_of_srun_gives_the_ranks)
{
	assert_success(
		mpi_run(mpi, 2,
			"SLURM_JOB_ID=5 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=8 SLURM_PROCID=7 "
			"PROF_OUTPUT=r.json " WORKER " 1"));
	assert_shape(joined("r.0.json r.1.json"), 1, 2, 2);
}
