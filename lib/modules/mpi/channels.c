/* SPDX-License-Identifier: MIT */
#include "modules/mpi/channels.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/handles.h"
#include "base/hash.h"
#include "modules/mpi/transfer.h"

enum {
	/* For a program that takes a new tag for each message. Later channels go uncounted. */
	MOST_COUNTERS = 1 << 18,
	OF_COMMUNICATORS = PROFI_RECEIVED + 1,
};

/* It has its peers at hand, since a receive may end after its communicator has been freed. */
struct communicator {
	struct profi_handle link;
	uint64_t id; /* alike on all its ranks */
	uint32_t own_rank;
	int size;
	uint32_t peers[]; /* ranks in the world */
};

struct counter {
	uint32_t key[3];
	uint32_t count;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct profi_handles communicators;
static struct profi_table counters;

static const void *key_of(MPI_Comm comm)
{
	return (const void *)(uintptr_t)comm;
}

/* Needs the lock. PROFI_NONE if there is no room for another counter. */
static uint32_t count(uint64_t subject, uint32_t kind)
{
	const uint32_t key[3] = {(uint32_t)subject, (uint32_t)(subject >> 32), kind};
	struct counter *counter = counters.count < MOST_COUNTERS
					  ? profi_table_get(&counters, sizeof *counter, key)
					  : profi_table_find(&counters, sizeof *counter, key);

	return counter ? counter->count++ : PROFI_NONE;
}

static struct communicator *with_group(int (*get_group)(MPI_Comm comm, MPI_Group *group),
				       MPI_Comm comm)
{
	struct communicator *made;
	MPI_Group group;
	int size = 0;

	if (get_group(comm, &group) != MPI_SUCCESS)
		return NULL;
	PMPI_Group_size(group, &size);
	made = calloc(1, sizeof *made + (size_t)size * sizeof *made->peers);
	if (made && profi_mpi_world_ranks(group, size, made->peers)) {
		made->size = size;
		for (int i = 0; i < size; i++)
			made->id += profi_hash_mix(1, made->peers[i]);
	} else {
		free(made);
		made = NULL;
	}
	PMPI_Group_free(&group);
	return made;
}

static bool is_between_groups(MPI_Comm comm)
{
	int is_inter = 0;

	return PMPI_Comm_test_inter(comm, &is_inter) == MPI_SUCCESS && is_inter;
}

/* Its id so far depends only on who belongs to it. */
static struct communicator *describe(MPI_Comm comm)
{
	struct communicator *local = with_group(PMPI_Comm_group, comm), *remote;

	if (!local)
		return NULL;
	local->own_rank = local->peers[profi_mpi_rank(comm)];
	if (!is_between_groups(comm))
		return local;
	remote = with_group(PMPI_Comm_remote_group, comm);
	if (remote) {
		remote->id += local->id;
		remote->own_rank = local->own_rank;
	}
	free(local);
	return remote;
}

/* All members make the communicators that have the same members and parent in the same order. */
static void add(MPI_Comm comm, MPI_Comm parent, bool is_made_later)
{
	struct communicator *made =
		comm == MPI_COMM_NULL ? NULL : describe(is_made_later ? parent : comm);
	const struct communicator *origin;
	uint32_t number;

	if (!made)
		return;
	/* Two groups that are being joined have no parent in common. */
	if (!is_made_later && parent != MPI_COMM_NULL && !is_between_groups(parent) &&
	    is_between_groups(comm))
		parent = MPI_COMM_NULL;
	pthread_mutex_lock(&mutex);
	origin = profi_handles_find(&communicators, key_of(parent));
	made->id = profi_hash_mix(made->id, origin ? origin->id : 0);
	number = count(made->id, OF_COMMUNICATORS);
	made->id = profi_hash_mix(made->id, number);
	free(profi_handles_take(&communicators, key_of(comm)));
	if (number == PROFI_NONE || !profi_handles_add(&communicators, &made->link, key_of(comm)))
		free(made);
	pthread_mutex_unlock(&mutex);
}

static void add_predefined(void)
{
	add(MPI_COMM_WORLD, MPI_COMM_NULL, false);
	add(MPI_COMM_SELF, MPI_COMM_WORLD, false);
}

/* A program that has only sessions has no world, and so its ranks have no numbers. */
static bool can_count(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	return profi_mpi_knows_world() && pthread_once(&once, add_predefined) == 0;
}

void profi_mpi_channels_open(MPI_Comm comm, MPI_Comm parent, bool is_made_later)
{
	if (can_count())
		add(comm, parent, is_made_later);
}

void profi_mpi_channels_close(MPI_Comm comm)
{
	if (!can_count())
		return;
	pthread_mutex_lock(&mutex);
	free(profi_handles_take(&communicators, key_of(comm)));
	pthread_mutex_unlock(&mutex);
}

static void count_on(const struct communicator *on, struct profi_message *message)
{
	bool is_sent = message->kind == PROFI_SENT;
	uint64_t sender = is_sent ? on->own_rank : message->peer;
	uint64_t receiver = is_sent ? message->peer : on->own_rank;
	uint64_t channel =
		profi_hash_mix(profi_hash_mix(on->id, sender << 32 | receiver), message->tag);

	message->number = count(channel, message->kind);
	message->channel = message->number == PROFI_NONE ? 0 : channel;
}

void profi_mpi_channels_count(struct profi_message *message, MPI_Comm comm, int rank)
{
	const struct communicator *on;

	if (!can_count())
		return;
	pthread_mutex_lock(&mutex);
	on = profi_handles_find(&communicators, key_of(comm));
	if (on && rank >= 0 && rank < on->size && on->peers[rank] != PROFI_NONE) {
		message->peer = on->peers[rank];
		count_on(on, message);
	}
	pthread_mutex_unlock(&mutex);
}
