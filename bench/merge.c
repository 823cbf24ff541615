/* SPDX-License-Identifier: MIT */
/*
 * The merge of a large job, in one process. Each rank runs the library's own reduction, and a
 * receive runs the sender first. Every rank has a clock that its own work advances, and a receive
 * waits for the sender's, so rank 0's ends as the critical path. The network takes no time.
 *
 * A rank carries what one of a long run does: every event has a full course, and the last in each
 * parent is an MPI call with all its samples. Its clock starts once it has sealed its own profile.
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
#include "profile/by_rank.h"
#include "profile/reduce.h"

enum {
	EVENTS = 200,
	EVENTS_PER_PARENT = 10,
	CALLS = 8, /* each of another length, so that histograms fill up as they merge */
	RANKS_PER_HOST = 128,
	COURSE_SHIFT = 24, /* the bins span a second */
};

#define RUN_NS ((uint64_t)PROFI_COURSE_BINS << COURSE_SHIFT)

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

static uint64_t random_ns(void)
{
	static uint32_t random = 1;

	random = random * 1664525 + 1013904223;
	return 100000 + (random >> 13);
}

static void add_course(struct profi_row *row)
{
	struct profi_course course = {0};

	profi_course_add(&course, 0, RUN_NS,
			 (struct profi_course_bin){(uint64_t)CALLS * PROFI_CALL_PARTS,
						   row->values[PROFI_TIME].count});
	require_success(profi_course_merge(&row->course, &course));
}

/* Makes it an MPI call, whose time counts as MPI's in its parent and its stage too. */
static void add_mpi(struct profi_profile *profile, uint32_t position, enum profi_role role)
{
	struct profi_path *paths = profile->paths.items, *path = &paths[position];
	const char *names[] = {profi_text(profile, path->name),
			       profi_text(profile, paths[path->parent].name), NULL};
	struct profi_wait_sample sample = {role, profi_size_class(8000), .threads = 1,
					   .calls = CALLS, .time = path->values[PROFI_TIME].count};

	for (int i = 0; i < PROFI_SAMPLED_CALLS; i++)
		sample.lengths[i] = random_ns();
	require_success(profi_wait_samples_add(&path->samples, &sample));
	for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
		struct profi_row *row = needed(profi_profile_row(
			profile, names[i] ? PROFI_ROW_EVENT : PROFI_ROW_STAGE, "main", names[i]));

		row->values[PROFI_MPI_TIME].count += sample.time;
		if (i == 0)
			row->class_name = profi_strings_get(&profile->strings, "MPI");
	}
}

/* Its calls are as long as those of so many leaves. Returns the position of its path. */
static uint32_t add_event(struct profi_profile *profile, uint32_t rank, const char *name,
			  uint32_t parent, uint64_t leaves)
{
	struct profi_row *row = needed(profi_profile_row(profile, PROFI_ROW_EVENT, "main", name));
	struct profi_path *path = needed(profi_profile_path(profile, "main", name, parent));
	union profi_value *values = row->values;

	values[PROFI_MIN].count = UINT64_MAX;
	for (int call = 0; call < CALLS; call++) {
		uint64_t ns = random_ns() * leaves;

		values[PROFI_TIME].count += ns;
		values[PROFI_MIN].count = profi_min(values[PROFI_MIN].count, ns);
		values[PROFI_MAX].count = profi_max(values[PROFI_MAX].count, ns);
		require_success(profi_histogram_add(&row->durations_ns, ns, 1));
	}
	values[PROFI_CALLS].count = values[PROFI_MESSAGES_SENT].count = CALLS;
	values[PROFI_SELF] = values[PROFI_TIME];
	values[PROFI_FLOPS].real = 1e6 + rank;
	values[PROFI_STDDEV].real = 1.5e-4;
	add_course(row);
	profi_row_seal_thread(row);
	memcpy(path->values, values, sizeof path->values);
	profi_seal_wall(path->values, &path->flags);
	return profile->paths.count - 1;
}

/* As a snapshot ends. */
static void seal(struct profi_profile *profile, uint32_t rank, uint32_t ranks)
{
	struct profi_row *stage = needed(profi_profile_row(profile, PROFI_ROW_STAGE, "main", NULL));
	char host[32];

	stage->values[PROFI_CALLS].count = 1;
	stage->values[PROFI_TIME].count = RUN_NS;
	profi_row_seal_thread(stage);
	PROFI_EACH_ITEM (struct profi_row, row, profile->rows)
		profi_row_seal_rank(row, rank);
	(void)snprintf(host, sizeof host, "node%u", rank / RANKS_PER_HOST);
	require_success(profi_profile_add_metadata(profile, "host", host, rank));
	require_success(profi_profile_seal_part(profile, rank, ranks));
}

/* A rank of a 3-D halo exchange. */
static void make_profile(struct profi_profile *profile, uint32_t rank, uint32_t ranks)
{
	struct profi_run *run = needed(profi_profile_run(profile, (uint32_t[3]){rank}));
	uint32_t parent = PROFI_NONE;
	char name[48];

	run->ranks = run->threads = 1;
	run->job_ranks = ranks;
	run->elapsed_ns = RUN_NS;
	for (int i = 0; i < EVENTS; i++) {
		(void)snprintf(name, sizeof name, "solver kernel %d", i);
		if (i % EVENTS_PER_PARENT == 0)
			parent = add_event(profile, rank, name, PROFI_NONE, EVENTS_PER_PARENT);
		else if (i % EVENTS_PER_PARENT < EVENTS_PER_PARENT - 1)
			add_event(profile, rank, name, parent, 1);
		else
			add_mpi(profile, add_event(profile, rank, name, parent, 1),
				i < EVENTS / 2 ? PROFI_ROLE_EXCHANGE : PROFI_ROLE_COLLECTIVE);
	}
	(void)snprintf(name, sizeof name, "only on rank %u", rank);
	if (has_unique_names)
		add_event(profile, rank, name, PROFI_NONE, 1);
	seal(profile, rank, ranks);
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

static bool is_whole(const struct profi_profile *profile, uint32_t ranks)
{
	const struct profi_row *row =
		profi_profile_find_row(profile, PROFI_ROW_EVENT, "main", "solver kernel 10");

	if (!row || !row->course || row->values[PROFI_CALLS].count != (uint64_t)ranks * CALLS ||
	    profile->rows.count != 1 + EVENTS + (has_unique_names ? ranks : 0) ||
	    profile->problems.count)
		return false;
	return ranks == 1 || (row->values[PROFI_MPI_WAIT].count && row->spread && profile->spread &&
			      profi_spread_total(row->spread).ranks == ranks &&
			      profi_spread_total(profile->spread).ranks == ranks);
}

int main(int argc, char **argv)
{
	uint32_t ranks = argc > 1 ? (uint32_t)strtoul(argv[1], NULL, 10) : 0;
	struct profi_link link = {.ranks = ranks, .send = send_bytes, .receive = receive_bytes};
	struct profi_profile profile = {0};
	struct rusage usage;
	struct rank root;

	if (!ranks)
		give_up("usage: merge RANKS [unique]");
	has_unique_names = argc > 2;
	root = run_rank(link, &profile);
	if (!is_whole(&profile, ranks))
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
