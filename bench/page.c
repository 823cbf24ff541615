/* SPDX-License-Identifier: MIT */
/*
 * Writes the HTML report of a large job with one slow rank, for a browser to time. All ranks run
 * the long events, and each of the short ones is run by one rank.
 *
 * Usage: page OUTPUT
 */
#include <stdio.h>
#include <string.h>

#include "measure.h"
#include "profile/by_rank.h"
#include "report/report.h"

enum {
	RANKS = 1024,
	SLOW_RANK = 777,
	EVENTS = 10000,
	LONG_EVENTS = 40,
	PEERS = 26, /* of a halo exchange in three dimensions */
};

#define RUN_NS UINT64_C(10000000000)

static void require(bool has_worked)
{
	if (!has_worked)
		give_up("out of memory");
}

static struct profi_row *add_row(struct profi_profile *profile, const char *name, uint64_t ns)
{
	struct profi_row *row =
		profi_profile_row(profile, name ? PROFI_ROW_EVENT : PROFI_ROW_STAGE, "main", name);

	require(row != NULL);
	row->values[PROFI_CALLS].count = 1;
	row->values[PROFI_TIME].count = row->values[PROFI_SELF].count = ns;
	row->values[PROFI_MIN].count = row->values[PROFI_MAX].count = ns;
	return row;
}

static void add_event(struct profi_profile *profile, uint32_t number, uint64_t ns)
{
	struct profi_path *path;
	struct profi_row *row;
	char name[32];

	(void)snprintf(name, sizeof name, "solver kernel %u", number);
	row = add_row(profile, name, ns);
	row->values[PROFI_FLOPS].real = (double)ns * (1 + number % 7);
	row->values[PROFI_BYTES].count = ns * (1 + number % 11);
	profi_row_seal_thread(row);
	path = profi_profile_path(profile, "main", name, PROFI_NONE);
	require(path && !profi_histogram_add(&row->durations_ns, ns, 1));
	memcpy(path->values, row->values, sizeof path->values);
	profi_seal_wall(path->values, &path->flags);
}

static void add_rank(struct profi_profile *job, uint32_t rank)
{
	struct profi_profile own = {0};
	struct profi_run *run = profi_profile_run(&own, (uint32_t[3]){1});
	struct profi_row *stage = add_row(&own, NULL, RUN_NS);

	require(run != NULL);
	run->ranks = run->threads = 1;
	run->job_ranks = RANKS;
	run->elapsed_ns = RUN_NS;
	stage->values[PROFI_MPI_TIME].count = rank == SLOW_RANK ? RUN_NS / 20 : RUN_NS / 4;
	profi_row_seal_thread(stage);
	for (uint32_t i = 0; i < LONG_EVENTS; i++)
		add_event(&own, i,
			  RUN_NS / 5 / (i + 1) * (rank == SLOW_RANK && i == 1 ? 3 : 1) / 2 +
				  UINT64_C(100000) * (rank * (i + 3) % 97));
	for (uint32_t i = LONG_EVENTS + rank; i < EVENTS; i += RANKS)
		add_event(&own, i, 1000000 + i);
	PROFI_EACH_ITEM (struct profi_row, row, own.rows)
		profi_row_seal_rank(row, rank);
	for (uint32_t i = 1; i <= PEERS; i++)
		require(!profi_profile_add_peer(&own, rank, (rank + i * i) % RANKS, 100,
						800000 / i));
	require(!profi_profile_seal_part(&own, rank, RANKS) && !profi_profile_merge(job, &own));
	profi_profile_free(&own);
	profi_profile_trim(job);
}

int main(int argc, char **argv)
{
	struct profi_profile job = {0};

	if (argc != 2)
		give_up("usage: page OUTPUT");
	for (uint32_t rank = 0; rank < RANKS; rank++)
		add_rank(&job, rank);
	require(!profi_profile_settle(&job));
	if (profi_report_to_path(&job, argv[1]))
		give_up("cannot write %s", argv[1]);
	printf("The page of %d events and %d ranks, in processor time of the browser's main "
	       "thread\n",
	       EVENTS, RANKS);
	profi_profile_free(&job);
	return 0;
}
