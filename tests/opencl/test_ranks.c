/* SPDX-License-Identifier: MIT */
/* Picking a device for each rank, and merging what the ranks did on theirs. */
#include "device.h"
#include "mpi/launch.h"
#include "support/leaks.h"

#define PROGRAMS "'" SOURCE_DIR "/tests/opencl/programs'/"
#define FOUR_DEVICES "POCL_DEVICES='pthread pthread pthread pthread' "

static void build_pick(const char *compiler, const char *libraries)
{
	require_pocl();
	assert_quiet(run_shell("%s " SANITIZER_FLAGS " -Wall -Wextra -Wconversion -I'" SOURCE_DIR
			       "/include' -L'" BUILD_DIR "' " PROGRAMS "pick.c -o pick %s -lOpenCL",
			       compiler, libraries));
}

static const struct run *pick(const char *variables, const char *arguments)
{
	return run_shell(FOUR_DEVICES "PROF_OUTPUT=none %s ./pick %s", variables, arguments);
}

#define assert_picks(variables, arguments, index) \
	assert_string_equal(assert_success(pick(variables, arguments))->out, #index)

/* Each is set beside the next, which it must beat. */
static void assert_knows_the_launchers(void)
{
	static const char *const names[] = {"JSM_NAMESPACE_LOCAL_RANK",
					    "OMPI_COMM_WORLD_LOCAL_RANK",
					    "MV2_COMM_WORLD_LOCAL_RANK",
					    "MPI_LOCALRANKID",
					    "PALS_LOCAL_RANKID",
					    "FLUX_TASK_LOCAL_ID",
					    "PMI_LOCAL_RANK",
					    "SLURM_LOCALID"};

	for (size_t i = 1; i < LENGTH(names); i++)
		assert_picks(format("PROF_NDEVICES=4 %s=3 %s=1", names[i - 1], names[i]), "", 3);
}

TEST(settings_and_the_local_rank_pick_the_device)
{
	build_pick("cc", "-lprof-core");
	assert_knows_the_launchers();
	assert_picks("SLURM_LOCALID=1", "", 0);
	assert_picks("", "--prof-device=2 --prof-ndevices=2", 2);
	assert_picks("OMPI_COMM_WORLD_LOCAL_RANK=5 SLURM_LOCALID=0", "--prof-ndevices=3", 2);
	assert_picks("MV2_COMM_WORLD_LOCAL_RANK=1", "--prof-ndevices=3,1", 2);
	assert_picks("MPI_LOCALRANKID=1", "--prof-ndevices=3,2", 1);
	assert_picks("MPI_LOCALRANKID=x SLURM_LOCALID=2", "--prof-ndevices=3,0", 3);
	assert_picks("PROF_ENABLE=0", "--prof-device=3", 3);
	assert_picks("PROF_ENABLE=0 PROF_DEVICE=1", "", 1);
	assert_contains(assert_status(pick("", "--prof-device=6"), 2)->err,
			"there is no OpenCL device 6: 4 of that type");
}

HEAVY_TEST(a_device_is_picked_under_prof_disable_and_from_cxx)
{
	build_pick("cc -DPROF_DISABLE", "");
	assert_knows_the_launchers();
	assert_picks("PROF_NDEVICES=2,0 SLURM_LOCALID=3", "", 2);
	assert_picks("PROF_DEVICE=1x PROF_NDEVICES=0", "", 0);
	assert_status(pick("PROF_DEVICE=4", ""), 2);
	require_command("c++");
	build_pick("c++ -x c++", "-lprof-core");
	assert_picks("PROF_DEVICE=1", "", 1);
	build_pick("c++ -x c++ -DPROF_DISABLE", "");
	assert_picks("PROF_DEVICE=3", "", 3);
}

MPI_TEST(two_ranks_merge_their_device_time_and_name_both_devices)
{
	const struct run *run;
	json_t *profile, *row;

	require_pocl();
	assert_quiet(mpi_compile(mpi, "mpicc",
				 SANITIZER_FLAGS " " PROGRAMS "ranks.c -o ranks -lprof -lOpenCL"));
	run = assert_success(mpi_run(mpi, 2,
				     WHOLE_STACKS FOUR_DEVICES
				     "PROF_OUTPUT=run.json ./ranks --prof-ndevices=2,1"));
	profile = load_profile("run.json");
	assert_problems(profile, "");
	row = event_row(profile, "main", "fill");
	assert_int_equal(count_of(row, "device_calls"), 200);
	assert_int_equal(count_of(row, "device_bytes"), 200 * 4096);
	assert_int_equal(to_ns(real_of(row, "device_time_s")), strtoull(run->out, NULL, 10));
	assert_occurs(read_file("run.json"), "\"opencl_device.", 2);
	assert_contains(read_file("run.json"), "\"opencl_device.0.");
	assert_contains(read_file("run.json"), "\"opencl_device.2.");
}
