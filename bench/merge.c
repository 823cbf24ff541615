/* SPDX-License-Identifier: MIT */
/*
 * The merge of a large job, in one process. Each rank runs the library's own reduction, and a
 * receive runs the sender first. Every rank has a clock that its own work advances, and a receive
 * waits for the sender's, so rank 0's ends as the critical path. The network takes no time.
 *
 * Usage: merge RANKS [unique]
 */
#include <prof.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#include "measure.h"
#include "profile/reduce.h"

enum {
	EVENTS = 200,
	EVENTS_PER_PARENT = 10,
	CALLS = 8, /* each of another length, so that histograms fill up as they merge */
};

struct rank {
	struct profi_link link;
	double clock_ns;
	double resumed_ns; /* the processor time at which the clock was last brought up to date */
	void *sent;
	size_t sent_size;
};

static bool has_unique_names;
static size_t largest_message;

static void *needed(void *pointer)
{
	if (!pointer)
		give_up("out of memory");
	return pointer;
}

static void require_success(int error)
{
	if (error)
		give_up("out of memory");
}

/* Returns the position of its path. */
static uint32_t add_event(struct profi_profile *profile, uint32_t rank, const char *name,
			  uint32_t parent)
{
	struct profi_row *row = needed(profi_profile_row(profile, PROFI_ROW_EVENT, "main", name));
	struct profi_path *path = needed(profi_profile_path(profile, "main", name, parent));
	union profi_value *values = row->values;
	static uint32_t random = 1;

	values[PROFI_MIN].count = UINT64_MAX;
	for (int call = 0; call < CALLS; call++) {
		uint64_t ns;

		random = random * 1664525 + 1013904223;
		ns = 100000 + (random >> 13);
		values[PROFI_TIME].count += ns;
		values[PROFI_MIN].count = profi_min(values[PROFI_MIN].count, ns);
		values[PROFI_MAX].count = profi_max(values[PROFI_MAX].count, ns);
		require_success(profi_histogram_add(&row->durations_ns, ns, 1));
	}
	values[PROFI_CALLS].count = values[PROFI_MESSAGES_SENT].count = CALLS;
	values[PROFI_SELF] = values[PROFI_TIME];
	values[PROFI_FLOPS].real = 1e6 + rank;
	values[PROFI_STDDEV].real = 1.5e-4;
	profi_row_seal_thread(row);
	profi_row_seal_rank(row, rank);
	memcpy(path->values, values, sizeof path->values);
	return profile->paths.count - 1;
}

/* A rank of a 3-D halo exchange. */
static void make_profile(struct profi_profile *profile, uint32_t rank, uint32_t ranks)
{
	struct profi_run *run = needed(profi_profile_run(profile, (uint32_t[3]){rank}));
	uint32_t parent = PROFI_NONE;
	char name[48];

	run->ranks = run->threads = 1;
	for (int i = 0; i < EVENTS; i++) {
		(void)snprintf(name, sizeof name, "solver kernel %d", i);
		if (i % EVENTS_PER_PARENT == 0)
			parent = add_event(profile, rank, name, PROFI_NONE);
		else
			add_event(profile, rank, name, parent);
	}
	(void)snprintf(name, sizeof name, "only on rank %u", rank);
	if (has_unique_names)
		add_event(profile, rank, name, PROFI_NONE);
	require_success(profi_profile_add_metadata(profile, "host", name, rank));
	for (uint32_t stride = 1; stride <= 64 * 64; stride *= 64) {
		require_success(profi_profile_add_peer(profile, rank, (rank + stride) % ranks,
						       CALLS, 8000 + rank % 97));
		require_success(profi_profile_add_peer(profile, rank,
						       (rank + ranks - stride % ranks) % ranks,
						       CALLS, 8000 + rank % 89));
	}
}

/* Not the wall clock: the longest of so many paths would be whichever the kernel preempted most. */
static double cpu_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
	return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void advance_clock(struct rank *rank)
{
	rank->clock_ns += cpu_ns() - rank->resumed_ns;
}

static int send_bytes(struct profi_link *link, uint32_t to, const void *data, size_t size)
{
	struct rank *rank = (struct rank *)link;

	(void)to;
	rank->sent = memcpy(needed(malloc(size)), data, size);
	rank->sent_size = size;
	largest_message = profi_max(largest_message, size);
	advance_clock(rank);
	return 0;
}

static struct rank run_rank(struct profi_link link, struct profi_profile *profile)
{
	struct rank rank = {.link = link};

	make_profile(profile, link.rank, link.ranks);
	rank.resumed_ns = cpu_ns();
	profi_profile_reduce(profile, &rank.link);
	if (link.rank == 0)
		advance_clock(&rank);
	return rank;
}

static int receive_bytes(struct profi_link *link, uint32_t from, void **data, size_t *size)
{
	struct rank *rank = (struct rank *)link, sender;
	struct profi_link senders_link = *link;
	struct profi_profile profile = {0};

	advance_clock(rank);
	senders_link.rank = from;
	sender = run_rank(senders_link, &profile);
	profi_profile_free(&profile);
	*data = sender.sent;
	*size = sender.sent_size;
	if (sender.clock_ns > rank->clock_ns)
		rank->clock_ns = sender.clock_ns;
	rank->resumed_ns = cpu_ns();
	return 0;
}

int main(int argc, char **argv)
{
	uint32_t ranks = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 0;
	struct profi_link link = {.ranks = ranks, .send = send_bytes, .receive = receive_bytes};
	struct profi_profile profile = {0};
	const struct profi_row *row;
	struct rusage usage;
	struct rank root;

	if (!ranks)
		give_up("usage: merge RANKS [unique]");
	has_unique_names = argc > 2;
	root = run_rank(link, &profile);
	row = profi_profile_find_row(&profile, PROFI_ROW_EVENT, "main", "solver kernel 7");
	if (!row || row->values[PROFI_CALLS].count != (uint64_t)ranks * CALLS ||
	    profile.rows.count != EVENTS + (has_unique_names ? ranks : 0) || profile.problems.count)
		give_up("the merge lost something");
	getrusage(RUSAGE_SELF, &usage);
	printf("Merging %u ranks of %d events%s: %.0f ms on the critical path, %.0f MiB at the "
	       "peak, "
	       "%.1f MiB in the largest message\n",
	       ranks, EVENTS, has_unique_names ? " and a name of their own" : "",
	       root.clock_ns / 1e6, (double)usage.ru_maxrss / 1024,
	       (double)largest_message / (1 << 20));
	profi_profile_free(&profile);
	return 0;
}
