/* SPDX-License-Identifier: MIT */
/* Collectives, one-sided calls and files. */
#include "mpi/traffic.h"

enum {
	INT = 4,
	DOUBLE = 8
};

/* The bytes that 3 ranks put in, all told. */
struct collective {
	const char *name;
	int bytes;
};

static const struct collective movements[] = {
	{"Barrier", 0},
	{"Bcast", 5 * INT},
	{"Gather", 3 * 2 * INT},
	{"Gatherv", (1 + 2 + 3) * INT},
	{"Scatter", 3 * 3 * INT},
	{"Scatterv", (1 + 2 + 3) * INT},
	{"Allgather", 3 * 3 * INT},
	{"Allgatherv", (1 + 2 + 3) * INT},
	{"Alltoall", 3 * 3 * 2 * INT},
	{"Alltoallv", 3 * (1 + 2 + 3) * INT},
	{"Alltoallw", 3 * (1 + 2 * INT + 3 * DOUBLE)},

	{"Gather in place", 3 * 2 * INT},
	{"Gatherv in place", (1 + 2 + 3) * INT},
	{"Scatter in place", 3 * 2 * INT},
	{"Scatterv in place", (1 + 2 + 3) * INT},
	{"Allgather in place", 3 * 3 * INT},
	{"Allgatherv in place", (1 + 2 + 3) * INT},
	{"Alltoall in place", 3 * 3 * 2 * INT},
	{"Alltoallv in place", (6 + 9 + 12) * INT},
	{"Alltoallw in place", (6 + 9 + 12) * DOUBLE},

	{"Bcast between groups", 5 * INT},
	{"Gather between groups", 2 * INT},
	{"Gatherv between groups", INT},
	{"Scatter between groups", 3 * INT},
	{"Scatterv between groups", (1 + 2) * INT},
	{"Allgather between groups", 3 * 3 * INT},
	{"Alltoall between groups", (1 + 1 + 2) * 2 * INT},
	{"Alltoallv between groups", (1 + 1 + 2) * 3 * INT},

	{"Neighbor_allgather on a line", 3 * 3 * INT},
	{"Neighbor_allgatherv on a line", 3 * 2 * INT},
	{"Neighbor_alltoall on a line", (1 + 2 + 1) * 5 * INT},
	{"Neighbor_alltoallv on a line", (2 + 3 + 1) * INT},
	{"Neighbor_alltoallw on a line", (2 + 3 + 1) * DOUBLE},
	{"Neighbor_allgather on a graph", 3 * 3 * INT},
	{"Neighbor_allgatherv on a graph", 3 * 2 * INT},
	{"Neighbor_alltoall on a graph", (2 + 1 + 1) * 5 * INT},
	{"Neighbor_alltoallv on a graph", (3 + 1 + 1) * INT},
	{"Neighbor_alltoallw on a graph", (3 + 1 + 1) * DOUBLE},
	{"Neighbor_allgather on a fan", 3 * INT},
	{"Neighbor_allgatherv on a fan", 2 * INT},
	{"Neighbor_alltoall on a fan", 2 * 5 * INT},
	{"Neighbor_alltoallv on a fan", (1 + 2) * INT},
	{"Neighbor_alltoallw on a fan", (1 + 2) * DOUBLE},
};

static const struct collective reductions[] = {
	{"Reduce", 3 * 2 * DOUBLE},
	{"Allreduce", 3 * 3 * DOUBLE},
	{"Reduce_scatter", 3 * (1 + 2 + 3) * DOUBLE},
	{"Reduce_scatter_block", 3 * 3 * 3 * DOUBLE},
	{"Scan", 3 * 4 * DOUBLE},
	{"Exscan", 3 * 5 * DOUBLE},
	{"Reduce in place", 3 * 2 * DOUBLE},
	{"Allreduce in place", 3 * 3 * DOUBLE},
	{"Reduce_scatter in place", 3 * (1 + 2 + 3) * DOUBLE},
	{"Scan in place", 3 * 4 * DOUBLE},
	{"Reduce between groups", 2 * DOUBLE},
	{"Allreduce between groups", 3 * 3 * DOUBLE},
	{"Reduce_scatter between groups", 3 * 6 * DOUBLE},
};

static void check_form(const json_t *profile, const char *form)
{
	for (size_t i = 0; i < LENGTH(movements); i++)
		assert_traffic(profile, format("%s%s", movements[i].name, form),
			       format("collectives 3/%d", movements[i].bytes));
	for (size_t i = 0; i < LENGTH(reductions); i++)
		assert_traffic(profile, format("%s%s", reductions[i].name, form),
			       format("collectives 3/%d reductions 3", reductions[i].bytes));
}

SIZED_TEST(a_collective_counts_what_each_rank_puts_in, "collectives", 3)
{
	assert_problems(profile, "");
	check_form(profile, "");
	check_form(profile, ", posted");
	assert_traffic(profile, "waiting", "");
	if (has_mpi_4(mpi)) {
		check_form(profile, ", persistent");
		assert_traffic(profile, "preparing", "");
	}
	assert_int_equal(count_of(totals(profile), "messages_sent"), 0);
}

SIZED_TEST(a_one_sided_call_counts_its_origin_and_result_buffers, "windows", 2)
{
	(void)mpi;
	assert_problems(profile, "");
	assert_traffic(profile, "Put", "one-sided 1/8");
	assert_traffic(profile, "Get", "one-sided 1/12");
	assert_traffic(profile, "Accumulate", "one-sided 1/16");
	assert_traffic(profile, "Get_accumulate", "one-sided 1/40");
	assert_traffic(profile, "Get_accumulate, no op", "one-sided 1/20");
	assert_traffic(profile, "Fetch_and_op", "one-sided 1/8");
	assert_traffic(profile, "Fetch_and_op, no op", "one-sided 1/4");
	assert_traffic(profile, "Compare_and_swap", "one-sided 1/12");
	assert_traffic(profile, "Rput", "one-sided 1/24");
	assert_traffic(profile, "Rget", "one-sided 1/28");
	assert_traffic(profile, "Raccumulate", "one-sided 1/32");
	assert_traffic(profile, "Rget_accumulate", "one-sided 1/72");
	assert_traffic(profile, "null target", "");
	assert_traffic(profile, "synchronising", "");
	assert_traffic(profile, "allocating", "");
	assert_int_equal(calls_in(profile, "main", "MPI_Win_fence"), 4);
	assert_string_equal(traffic_of(totals(profile)), "one-sided 12/276");
}

SIZED_TEST(file_access_counts_where_it_completes, "files", 2)
{
	static const struct {
		const char *prefix, *suffix;
	} ways[] = {
		{"", ""},
		{"", "_all"},
		{"", "_shared"},
		{"", "_ordered"},
		{"", "_at"},
		{"", "_at_all"},
		{"i", ""},
		{"i", "_all"},
		{"i", "_shared"},
		{"i", "_at"},
		{"i", "_at_all"},
		{"", "_all_end"},
		{"", "_ordered_end"},
		{"", "_at_all_end"},
	};

	(void)mpi;
	assert_problems(profile, "");
	for (size_t i = 0; i < LENGTH(ways); i++) {
		assert_traffic(profile, format("%swrite%s", ways[i].prefix, ways[i].suffix),
			       "written 28");
		assert_traffic(profile, format("%sread%s", ways[i].prefix, ways[i].suffix),
			       "read 28");
	}
	assert_traffic(profile, "opening", "");
	assert_traffic(profile, "beginning", "");
	assert_traffic(profile, "short read", "read 16");
	assert_string_equal(traffic_of(totals(profile)), "read 408 written 392");
}
