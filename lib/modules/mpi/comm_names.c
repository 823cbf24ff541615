/* SPDX-License-Identifier: MIT */
/* What to call a communicator: the program's name for it, or else the call that made it. */
#include <pthread.h>

#include "base/hash.h"
#include "modules/mpi/envelope.h"

enum {
	SLOTS = 1024,
	WORDS = sizeof(struct profi_group_name) / sizeof(uint64_t),
};

/* Read without the lock. A communicator that loses its slot to a newer one goes without a name. */
static struct slot {
	MPI_Comm comm;
	uint64_t words[WORDS];
} slots[SLOTS];

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static struct slot *slot_of(MPI_Comm comm)
{
	return &slots[profi_hash_mix(0, (uintptr_t)comm) % SLOTS];
}

void profi_mpi_comm_named(MPI_Comm comm, const char *name)
{
	struct slot *slot = slot_of(comm);
	uint64_t words[WORDS] = {0};

	memcpy(words, name, strnlen(name, sizeof words));
	pthread_mutex_lock(&mutex);
	PROF_IMPL_STORE(slot->comm, MPI_COMM_NULL);
	for (int i = 0; i < WORDS; i++)
		PROF_IMPL_STORE(slot->words[i], words[i]);
	PROF_IMPL_STORE(slot->comm, comm);
	pthread_mutex_unlock(&mutex);
}

void profi_mpi_comm_made(MPI_Comm comm, const char *maker)
{
	static unsigned made;
	unsigned number = __atomic_add_fetch(&made, 1, __ATOMIC_RELAXED);

	if (comm != MPI_COMM_NULL)
		profi_mpi_comm_named(comm, profi_phrase_of("%s #%u", maker, number).text);
}

void profi_mpi_comm_freed(MPI_Comm comm)
{
	struct slot *slot = slot_of(comm);

	pthread_mutex_lock(&mutex);
	if (slot->comm == comm)
		PROF_IMPL_STORE(slot->comm, MPI_COMM_NULL);
	pthread_mutex_unlock(&mutex);
}

void profi_mpi_comm_name(MPI_Comm comm, struct profi_group_name *name)
{
	const struct slot *slot = slot_of(comm);
	bool was_there = __atomic_load_n(&slot->comm, __ATOMIC_ACQUIRE) == comm;
	uint64_t words[WORDS];

	for (int i = 0; i < WORDS; i++)
		words[i] = __atomic_load_n(&slot->words[i], __ATOMIC_ACQUIRE);
	if (was_there && __atomic_load_n(&slot->comm, __ATOMIC_RELAXED) == comm)
		memcpy(name, words, sizeof words);
	else if (comm == MPI_COMM_SELF)
		*name = (struct profi_group_name){"MPI_COMM_SELF"};
	else
		*name = (struct profi_group_name){"another communicator"};
}
