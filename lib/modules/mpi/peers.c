/* SPDX-License-Identifier: MIT */
/* Turning a rank in any communicator into a rank in the world. */
#include <pthread.h>
#include <stdlib.h>

#include "base/table.h"
#include "modules/mpi/transfer.h"

enum {
	CACHE_SIZE = 256
};

/* An attribute of a communicator. A whole table would grow with the number of ranks. */
struct translations {
	MPI_Group group;
	uint64_t
		cache[CACHE_SIZE]; /* a rank plus one in the high half, its world rank in the low */
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static MPI_Group world_group;
static int keyval;
static bool is_ready;

/* To ask MPI for the attribute takes a lock and some 100 instructions. */
static uint64_t frees; /* so far: after one, its handle may stand for another communicator */
static __thread struct {
	MPI_Comm comm;
	uint64_t frees;
	struct translations *translations;
} latest;

static int free_translations(MPI_Comm comm, int key, void *value, void *unused)
{
	struct translations *translations = value;

	(void)comm, (void)key, (void)unused;
	__atomic_add_fetch(&frees, 1, __ATOMIC_RELAXED);
	/* A library may free the communicators that are left when groups are gone already. */
	if (__atomic_load_n(&is_ready, __ATOMIC_ACQUIRE))
		PMPI_Group_free(&translations->group);
	free(translations);
	return MPI_SUCCESS;
}

void profi_mpi_peers_start(void)
{
	if (PMPI_Comm_group(MPI_COMM_WORLD, &world_group) == MPI_SUCCESS &&
	    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, free_translations, &keyval, NULL) ==
		    MPI_SUCCESS)
		__atomic_store_n(&is_ready, true, __ATOMIC_RELEASE);
}

void profi_mpi_peers_end(void)
{
	if (__atomic_exchange_n(&is_ready, false, __ATOMIC_ACQ_REL)) {
		PMPI_Comm_free_keyval(&keyval);
		PMPI_Group_free(&world_group);
	}
}

static struct translations *find(MPI_Comm comm)
{
	struct translations *translations = NULL;
	int found = 0;

	PMPI_Comm_get_attr(comm, keyval, &translations, &found);
	return found ? translations : NULL;
}

static struct translations *attach(MPI_Comm comm)
{
	struct translations *translations = find(comm);
	int is_inter = 0;

	if (translations)
		return translations;
	translations = calloc(1, sizeof *translations);
	if (!translations)
		return NULL;
	PMPI_Comm_test_inter(comm, &is_inter);
	if ((is_inter ? PMPI_Comm_remote_group : PMPI_Comm_group)(comm, &translations->group) !=
	    MPI_SUCCESS) {
		free(translations);
		return NULL;
	}
	if (PMPI_Comm_set_attr(comm, keyval, translations) != MPI_SUCCESS) {
		free_translations(comm, keyval, translations, NULL);
		return NULL;
	}
	return translations;
}

static struct translations *translations_of(MPI_Comm comm)
{
	const uint64_t frees_now = __atomic_load_n(&frees, __ATOMIC_RELAXED);
	struct translations *translations;

	if (latest.translations && latest.comm == comm && latest.frees == frees_now)
		return latest.translations;
	translations = find(comm);
	if (!translations) {
		/* If two threads set it, the second would free what the first is using. */
		pthread_mutex_lock(&mutex);
		translations = attach(comm);
		pthread_mutex_unlock(&mutex);
	}
	latest.comm = comm;
	latest.frees = frees_now;
	latest.translations = translations;
	return translations;
}

uint32_t profi_mpi_world_rank(MPI_Comm comm, int rank)
{
	struct translations *translations;
	int world_rank = MPI_UNDEFINED;
	uint64_t *slot, entry;

	if (comm == MPI_COMM_WORLD)
		return (uint32_t)rank;
	if (!__atomic_load_n(&is_ready, __ATOMIC_ACQUIRE))
		return PROFI_NONE;
	translations = translations_of(comm);
	if (!translations)
		return PROFI_NONE;
	slot = &translations->cache[(unsigned)rank % CACHE_SIZE];
	entry = __atomic_load_n(slot, __ATOMIC_RELAXED);
	if (entry >> 32 != (uint64_t)rank + 1) {
		PMPI_Group_translate_ranks(translations->group, 1, &rank, world_group, &world_rank);
		entry = ((uint64_t)rank + 1) << 32 |
			(world_rank == MPI_UNDEFINED ? PROFI_NONE : (uint32_t)world_rank);
		__atomic_store_n(slot, entry, __ATOMIC_RELAXED);
	}
	return (uint32_t)entry;
}

bool profi_mpi_knows_world(void)
{
	return __atomic_load_n(&is_ready, __ATOMIC_ACQUIRE);
}

/* To translate a whole group may take time by the square of its size. */
bool profi_mpi_world_ranks(MPI_Group group, int size, uint32_t *ranks)
{
	int *own = calloc(2 * (size_t)size, sizeof *own);
	bool are_known = own != NULL;

	for (int i = 0; are_known && i < size; i++)
		own[i] = own[size + i] = i;
	if (are_known && group != world_group)
		are_known = PMPI_Group_translate_ranks(group, size, own, world_group, own + size) ==
			    MPI_SUCCESS;
	for (int i = 0; are_known && i < size; i++)
		ranks[i] = own[size + i] == MPI_UNDEFINED ? PROFI_NONE : (uint32_t)own[size + i];
	free(own);
	return are_known;
}
