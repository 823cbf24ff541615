/* SPDX-License-Identifier: MIT */
/* One program with MPI, OpenMP, Kokkos and OpenCL on 2 ranks counts everything once. */
#include "kokkos.h"
#include "mpi/launch.h"

#define MODULES BUILD_DIR "/prof/"
#define OMPT_TOOL MODULES "libprof-ompt.so"
#define OPENCL_LAYER MODULES "libprof-opencl.so"

enum {
	RANKS = 2,
	THREADS = 2,
	STEPS = RANKS * 5,
	BYTES = 4096
};

static void build_combined(const struct mpi *mpi)
{
	if (!file_exists("/etc/OpenCL/vendors/pocl.icd"))
		skip_for_lack_of("PoCL");
	if (!file_exists(OMPT_TOOL) || !file_exists(OPENCL_LAYER))
		skip_for_lack_of("the modules for OMPT and OpenCL");
	/* libomp runs gcc's code too, and unlike libgomp it has OMPT. */
	assert_quiet(mpi_compile(mpi, "mpicc", "-fopenmp -c " KOKKOS_PROGRAMS "combined.c"));
	assert_quiet(mpi_compile(mpi, "mpicc",
				 "combined.o -o combined -lprof -l:libomp.so.5 -lOpenCL -ldl"));
}

static json_t *run_combined(const struct mpi *mpi, const char *steps, const char *preload)
{
	const struct run *run;

	remove("run.json");
	run = assert_success(mpi_run(
		mpi, RANKS,
		format("OCL_ICD_VENDORS=pocl.icd POCL_CACHE_DIR=cache OMP_WAIT_POLICY=passive "
		       "'" WITH_KOKKOS_TOOL "' OMP_TOOL_LIBRARIES='" OMPT_TOOL "' "
		       "OPENCL_LAYERS='" OPENCL_LAYER "' LD_PRELOAD='%s' "
		       "PROF_STRICT=1 PROF_OUTPUT=stderr,run.json ./combined '" KERNELS "' %s",
		       preload, steps)));
	assert_occurs(run->err, "Profile of", 1);
	assert_string_equal(warnings(run), "");
	return load_profile("run.json");
}

/* The name ends in an offset, which is the compiler's choice. */
static const char *region_path(const json_t *profile)
{
	for (size_t i = 0; i < length_of(profile, "events"); i++) {
		const char *name = text_of(json_array_get(member(profile, "events"), i), "name");

		if (strstr(name, "omp parallel use_openmp") == name)
			return format("solve/step/%s", name);
	}
	fail_with("no parallel region in %s", list_tree(profile, "main"));
}

/* The event has this count at this place, and so none elsewhere. */
static void assert_only_at(const json_t *profile, const char *path, const char *key, uint64_t count)
{
	const char *slash = strrchr(path, '/');
	const json_t *row = event_row(profile, "main", slash ? slash + 1 : path);

	assert_int_equal(count_of(tree_node(profile, "main", path), key), count);
	assert_int_equal(count_of(row, key), count);
	assert_int_equal(count_of(row, "reentries"), 0);
}

static void assert_counted_once(const json_t *profile)
{
	const char *region = region_path(profile);

	assert_problems(profile, "");
	assert_int_equal(count_of(profile, "ranks"), RANKS);
	assert_only_at(profile, "solve", "calls", RANKS);
	assert_only_at(profile, "solve/allocate in Host", "calls", RANKS);
	assert_only_at(profile, "solve/step", "calls", STEPS);
	assert_only_at(profile, "solve/step/axpy", "calls", STEPS);
	assert_only_at(profile, "solve/step/MPI_Sendrecv", "calls", STEPS);
	assert_only_at(profile, "solve/step/upload", "device_calls", STEPS);
	assert_only_at(profile, "solve/step/clEnqueueReadBuffer", "device_calls", STEPS);
	assert_only_at(profile, region, "calls", THREADS * STEPS);
	assert_only_at(profile, format("%s/chunk", region), "calls", THREADS * STEPS);
	assert_true(has_flag(tree_node(profile, "main", region), "workers"));
	/* The caller has the flops of the whole team, and the run has them once. */
	assert_real_equal(real_of(event_row(profile, "main", "solve"), "flops"),
			  100 * THREADS * STEPS);
	assert_real_equal(real_of(totals(profile), "flops"), 100 * THREADS * STEPS);
	assert_int_equal(count_of(totals(profile), "messages_sent"), STEPS);
	assert_int_equal(count_of(totals(profile), "device_calls"), 2 * STEPS);
	assert_int_equal(count_of(totals(profile), "device_bytes"), 2 * STEPS * BYTES);
	assert_int_equal(peak_of(profile, "Kokkos Host"), 3000);
}

MPI_TEST_ON(all_runtimes_share_one_report_in_any_order, openmpi)
{
	const struct {
		const char *steps; /* see the program */
		const char *preload;
	} orders[] = {
		{"PMOKC-ckpm", ""},
		{"KCOM-mkc", ""},
		{"MPCK-mpck", ""},
		{"COKMP-kmp", format("%s " KOKKOS_TOOL " " OMPT_TOOL, mpi_module(mpi))},
		{"OMCK-m", format(OPENCL_LAYER " " OMPT_TOOL " %s", mpi_module(mpi))},
	};

	build_combined(mpi);
	for (size_t i = 0; i < LENGTH(orders); i++)
		assert_counted_once(run_combined(mpi, orders[i].steps, orders[i].preload));
}
