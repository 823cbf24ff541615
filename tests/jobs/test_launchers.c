/* SPDX-License-Identifier: MIT */
/* Launchers by the variables that they are documented to set. test_mpi.c has the real ones. */
#include "base/process/launcher.h"
#include "jobs.h"

#define OUTER_STEP \
	"SLURM_JOB_ID=5 SLURM_STEP_ID=0 SLURM_STEP_NUM_TASKS=1 SLURM_PROCID=0 SLURM_LOCALID=0 "
#define SRUN \
	"SLURM_JOB_ID=5 SLURM_STEP_ID=$j SLURM_STEP_NUM_TASKS=3 SLURM_PROCID=$r SLURM_LOCALID=$l"
#define OPEN_MPI                                                                        \
	"OMPI_COMM_WORLD_RANK=$r OMPI_COMM_WORLD_SIZE=3 OMPI_COMM_WORLD_LOCAL_RANK=$l " \
	"PMIX_RANK=$r PMIX_NAMESPACE=$j"
#define PALS "PALS_APID=app-$j PALS_RANKID=$r PALS_LOCAL_RANKID=$l"
#define FLUX "FLUX_JOB_ID=f$j FLUX_JOB_SIZE=3 FLUX_TASK_RANK=$r FLUX_TASK_LOCAL_ID=$l"

/* In job $j, rank $r of 3 is number $l on its node. */
static const struct {
	const char *variables;
	bool has_size;
} launchers[] = {
	{SRUN, true},
	{SRUN " PMI_RANK=$r PMI_SIZE=3", true},
	{SRUN " PMIX_RANK=$r PMIX_NAMESPACE=slurm.pmix.5.$j", true},
	{PALS, false},
	{PALS " PMI_RANK=$r PMI_SIZE=3 PMI_LOCAL_RANK=$l", true},
	{FLUX, true},
	{"LSB_JOBID=7 PMIX_NAMESPACE=$j JSM_NAMESPACE_RANK=$r JSM_NAMESPACE_SIZE=3 "
	 "JSM_NAMESPACE_LOCAL_RANK=$l",
	 true},
	{"I_MPI_HYDRA_UUID=$j PMI_RANK=$r PMI_SIZE=3 MPI_LOCALRANKID=$l", true},
	{OUTER_STEP OPEN_MPI, true},
	{OUTER_STEP "PMI_RANK=0 PMI_SIZE=1 " FLUX, true},
	{OUTER_STEP PALS, false},
	{OUTER_STEP "PMIX_RANK=0 PMIX_NAMESPACE=outer I_MPI_HYDRA_UUID=$j PMI_RANK=$r PMI_SIZE=3 "
		    "MPI_LOCALRANKID=$l",
	 true},
	{OUTER_STEP "PMI_RANK=0 PMI_SIZE=1 PMI_PORT=127.0.0.1:$j PMI_ID=$r MPI_LOCALRANKID=$l",
	 false},
};

static const struct run *launch(const char *variables, int job, const char *command)
{
	return assert_success(
		run_shell("j=%d; for r in 0 1 2; do l=$((r %% 2)); %s %s & done; wait", job,
			  variables, command));
}

TEST(each_launch_is_one_run_with_a_file_for_each_rank)
{
	for (size_t i = 0; i < LENGTH(launchers); i++) {
		assert_success(run_shell("rm -f *.json *.txt"));
		launch(launchers[i].variables, 1, "PROF_OUTPUT=a.json " WORKER " 1");
		launch(launchers[i].variables, 2, "PROF_OUTPUT=b%r.json " WORKER " 1");
		assert_string_equal(list_folder("."),
				    "a.0.json a.1.json a.2.json b0.json b1.json b2.json");
		assert_shape(joined("a.?.json"), 1, 3, 3);
		assert_int_equal(length_of(joined("a.0.json b1.json"), "runs"), 2);
		assert_problems(joined("a.[02].json"), "rank_missing:=1");
		assert_problems(joined("a.0.json"), launchers[i].has_size ? "rank_missing:=2" : "");
	}
}

SCENARIO(print_local_rank)
{
	printf("%s:%u\n", scenario_argv[1], profi_launcher_local_rank());
}

TEST(each_rank_knows_its_place_on_its_node)
{
	for (size_t i = 0; i < LENGTH(launchers); i++) {
		const char *out = launch(launchers[i].variables, 1,
					 SCENARIO_VARIABLE "=print_local_rank '" BUILD_DIR
							   "/tests/jobs/test_launchers' $r")
					  ->out;

		assert_contains(out, "0:0\n");
		assert_contains(out, "1:1\n");
		assert_contains(out, "2:0\n");
	}
}

TEST(a_batch_script_and_a_launch_of_one_rank_keep_their_paths)
{
	assert_quiet(
		run_shell("SLURM_JOB_ID=5 SLURM_NTASKS=4 SLURM_PROCID=0 PROF_OUTPUT=a.json " WORKER
			  " 1 && " OUTER_STEP "PROF_OUTPUT=b.json " WORKER " 1"));
	assert_shape(joined("a.json b.json"), 2, 1, 2);
}

TEST(a_program_that_runs_twice_in_one_step_is_two_runs)
{
	json_t *profile;

	launch(SRUN, 1,
	       "PROF_LIVE=live sh -c \"PROF_OUTPUT=a.json " WORKER " 1; PROF_OUTPUT=b.json " WORKER
	       " 2\"");
	profile = joined("b.?.json a.?.json");
	assert_shape(profile, 2, 3, 9);
	assert_near(real_of(profile, "elapsed_s"),
		    files_like("a.?.json").longest_s + files_like("b.?.json").longest_s, 1e-9);
	assert_compares_two_runs("[ab].?.json");
	assert_refused("all.json b.1.json", "same run");
	assert_quiet(
		run_shell(PROF " report a.?.json -o 1.json && " PROF " report b.?.json -o 2.json"));
	assert_shape(joined("1.json 2.json"), 2, 3, 9);
	assert_refused("2.json b.2.json", "ranks overlap");
	assert_shape(joined("live"), 1, 3, 6);
}

TEST(a_step_of_preparation_on_one_rank_is_part_of_the_run)
{
	json_t *profile;

	assert_quiet(run_shell("cp " WORKER " prepare; j=1 r=1 l=1; " SRUN
			       " PROF_OUTPUT=r.first.json ./prepare 1"));
	launch(SRUN, 1, "PROF_OUTPUT=r.json " WORKER " 2");
	profile = joined("r.*.json");
	assert_int_equal(length_of(profile, "runs"), 1);
	assert_int_equal(calls_in(profile, "prepare/main", "solve"), 1);
	assert_int_equal(calls_in(profile, "worker/main", "solve"), 6);
	assert_problems(profile, "");
}

#define PTY_STEP "j=1 r=0 l=0; export " SRUN " SLURM_PTY_PORT=1; "

HEAVY_TEST(what_is_typed_into_the_shell_of_srun_runs_alone)
{
	if (run_shell("command -v script")->status != 0)
		skip_for_lack_of("script");
	write_file("typed", "PROF_OUTPUT=a.json " WORKER " 1; PROF_OUTPUT=b.json " WORKER " 1; "
			    "PROF_OUTPUT=step.json setsid -w sh -c \"" WORKER " 1; true\"; "
			    "PROF_OUTPUT=task.json exec " WORKER " 1");
	assert_success(run_shell(PTY_STEP "script -qec 'exec sh typed' /dev/null </dev/null"));
	assert_string_equal(list_folder("."), "a.json b.json step.0.json task.0.json typed");
	assert_shape(joined("a.json b.json"), 2, 1, 2);
}

TEST(missing_ranks_are_a_problem_until_a_later_merge_brings_them)
{
	const struct run *run;

	launch(SRUN, 1, "PROF_OUTPUT=r.json " WORKER " 1");
	run = assert_success(run_shell(PROF " report r.[01].json -o half.json -o stdout"));
	assert_contains(run->err, "no input holds rank 2 ");
	assert_contains(run->out, "only 2 of 3 ranks");
	assert_problems(joined("half.json"), "rank_missing:=1");
	assert_contains(run_shell(PROF " diff half.json half.json")->err, "lacks ranks");
	joined("r.[02].json -o ends.json");
	joined("r.?.json");
	assert_refused("all.json ends.json", "ranks overlap");
	assert_shape(joined("half.json r.2.json"), 1, 3, 3);
	assert_lacks(read_file("all.txt"), "only");
}

TEST(the_files_of_ranks_that_were_stopped_join)
{
	json_t *profile;

	launch(SRUN, 1, "PROF_OUTPUT=r.json " WORKER " 1");
	assert_quiet(run_shell("sed -i 's/\"problems\": \\[/&{\"kind\": \"unfinished\", \"name\": "
			       "\"solve\", \"count\": 1}/' r.?.json"));
	profile = joined("r.[01].json");
	assert_problems(profile, "rank_missing:=1 unfinished:solve=2");
	assert_int_equal(calls_in(profile, "main", "solve"), 2);
	assert_contains(read_file("all.txt"), "Unfinished profile");
}

TEST(a_blend_of_sizes_is_said_in_the_head)
{
	launch(SRUN, 1, "PROF_OUTPUT=a.json " WORKER " 1");
	launch(SRUN, 2, "PROF_OUTPUT=b.json " WORKER " 1");
	assert_quiet(run_shell("PROF_OUTPUT=one.json " WORKER " 1"));
	joined("[ab].?.json");
	assert_lacks(read_file("all.txt"), "different sizes");
	joined("a.?.json one.json");
	assert_contains(run_shell("head -n 3 all.txt")->out, "different sizes, from 1 to 3 ranks");
}
