/* SPDX-License-Identifier: MIT */
/* The report's charts of ranks, threads and roofs. What a user does with them is in views.js. */
#include "browser.h"
#include "mpi/launch.h"
#include "profile/by_rank.h"
#include "report/sampled.h"

#define KERNEL "<b>kernel</b> & co\n"

enum {
	TRANSFER_MS = 200,
	MESSAGE_BYTES = 1000000,
};

static void add_mpi_call(struct profi_profile *p, const char *stage, const char *name, uint64_t ns)
{
	struct profi_row *row;

	add_calls(p, stage, ROOT, name, .ns = ns);
	row = profi_profile_row(p, PROFI_ROW_EVENT, stage, name);
	row->class_name = profi_strings_get(&p->strings, "MPI");
	row->values[PROFI_MPI_TIME].count = ns;
	values_of(p, PROFI_ROW_STAGE, stage, NULL)[PROFI_MPI_TIME].count = ns;
}

/* It works for 250 ms in main, and for 1 s or 1.8 s of the 2 s of solve. Rank 0 sends the most. */
static void add_rank(struct profi_profile *job, uint32_t rank, uint32_t ranks, bool is_slow)
{
	struct profi_profile own = {0}, *p = &own;
	struct profi_run *run = profi_profile_run(p, (uint32_t[3]){1});
	const uint64_t work_ns = is_slow ? 1800 * MS : SECOND;

	run->ranks = run->threads = 1;
	run->job_ranks = ranks;
	run->elapsed_ns = 2500 * MS;
	add_metadata(p, "host", is_slow ? "lame" : "sound");
	add_stage(p, "main", 0, .ns = 500 * MS, .self_ns = 1);
	add_stage(p, "solve", 500 * MS, .ns = 2 * SECOND, .self_ns = 1);
	add_mpi_call(p, "main", "MPI_Init", 250 * MS);
	add_calls(p, "main", ROOT, rank ? "read" : "write", .ns = 250 * MS);
	add_calls(p, "solve", ROOT, KERNEL, .ns = work_ns);
	add_mpi_call(p, "solve", "MPI_Allreduce", 2 * SECOND - work_ns);
	PROFI_EACH_ITEM (struct profi_row, row, p->rows)
		seal_as_rank(row, rank);
	assert_int_equal(profi_profile_add_peer(p, rank, (rank + 1) % ranks, 1, MESSAGE_BYTES), 0);
	if (rank == 0)
		assert_int_equal(profi_profile_add_peer(p, 0, 2, 100, 4ULL * MESSAGE_BYTES), 0);
	assert_int_equal(profi_profile_seal_part(p, rank, ranks), 0);
	assert_int_equal(profi_profile_merge(job, p), 0);
	profi_profile_free(p);
}

static struct profi_profile *job_with_slow_rank(uint32_t ranks, uint32_t slow)
{
	struct profi_profile *job = keep(calloc(1, sizeof *job), release_profile);

	for (uint32_t rank = 0; rank < ranks; rank++)
		add_rank(job, rank, ranks, rank == slow);
	return job;
}

/* All of MPI_Init is transfer, and the slow rank's time in the reduction. */
static struct profi_profile *with_waiting(struct profi_profile *job)
{
	PROFI_EACH_ITEM (struct profi_row, row, job->rows) {
		union profi_value *values = row->values;

		if (values[PROFI_MPI_TIME].count && !strcmp(profi_text(job, row->stage), "solve"))
			values[PROFI_MPI_WAIT].count = values[PROFI_MPI_TIME].count -
						       values[PROFI_RANKS].count * TRANSFER_MS * MS;
		row->flags &= ~PROFI_LACKS_WAIT;
	}
	return job;
}

/* A team of 4 has a region for half of the run, in which it works for 3/4 of its time. */
static struct profi_profile *half_serial_team(void)
{
	struct profi_profile *p = new_profile(2 * SECOND, 4);
	union profi_value *values;

	add_stage(p, "main", 0, .ns = 2 * SECOND);
	values = values_of(p, PROFI_ROW_STAGE, "main", NULL);
	values[PROFI_TEAM_TIME].count = SECOND;
	values[PROFI_TEAM_THREADS].count = 4 * SECOND;
	values[PROFI_TEAM_WORK].count = 3 * SECOND;
	values[PROFI_DEVICE_CALLS].count = 1;
	values[PROFI_DEVICE_BYTES].count = 500000000;
	values[PROFI_DEVICE_TIME].count = values[PROFI_DEVICE_TRANSFER].count = 100 * MS;
	return p;
}

/* One kernel does 2 Gflop/s at 0.25 flop/B, and the other 50 Gflop/s at 50. */
static struct profi_profile *kernels_under(const char *flops, const char *bandwidth)
{
	struct profi_profile *p = new_profile(3 * SECOND, 1);

	add_stage(p, "main", 0, .ns = 3 * SECOND, .self_ns = 1);
	add_calls(p, "main", ROOT, "spmv", .ns = 2 * SECOND, .flops = 4e9, .bytes = 16000000000);
	add_calls(p, "main", ROOT, "gemm", .ns = SECOND, .flops = 5e10, .bytes = 1000000000);
	add_metadata(p, "peak_flops", flops);
	add_metadata(p, "peak_bandwidth", bandwidth);
	return p;
}

TEST(the_charts_show_known_figures)
{
	require_browser();
	report_as(with_waiting(job_with_slow_rank(4, 2)), "four.html");
	report_as(job_with_slow_rank(4, 2), "unsplit.html");
	report_as(with_waiting(job_with_slow_rank(1024, 777)), "thousand.html");
	report_as(with_waiting(job_with_slow_rank(2050, 2047)), "binned.html");
	report_as(half_serial_team(), "team.html");
	report_as(sampled_profile(), "spots.html");
	report_as(kernels_under("1e11", "20 GB/s"), "roofs.html");
	report_as(kernels_under("100", "20"), "plain.html");
	report_as(kernels_under("100 flop/s", "2e6"), "impossible.html");
	assert_success(run_script("views.js", "known"));
}

MPI_TEST_ON(the_charts_show_a_real_job, openmpi)
{
	require_browser();
	assert_quiet(mpi_compile(mpi, "mpicc", "'" SOURCE_DIR "/examples/mpi_cg.c' -o cg -lprof"));
	assert_success(mpi_run(mpi, 2, "PROF_OUTPUT=cg.html PROF_SAMPLE_HZ=2000 ./cg 150"));
	assert_success(run_script("views.js", "real"));
}
