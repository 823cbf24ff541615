/* SPDX-License-Identifier: MIT */
#include "modules/mpi/requests.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/hash.h"

enum {
	FIRST_CAPACITY = 64
};

/* A hash table that is at most half full. No MPI call is made under the lock. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct profi_mpi_request *slots;
static size_t capacity;
static size_t used; /* also read without the lock */
static uint64_t last_serial;

static size_t home_of(MPI_Request handle)
{
	return profi_hash_mix(0, (uintptr_t)handle) & (capacity - 1);
}

/* The slot that holds the handle, or the empty one where it belongs. */
static struct profi_mpi_request *slot_of(MPI_Request handle)
{
	static struct profi_mpi_request none;
	size_t at;

	if (!capacity)
		return &none;
	for (at = home_of(handle); slots[at].serial && slots[at].handle != handle;)
		at = (at + 1) & (capacity - 1);
	return &slots[at];
}

static bool make_room(void)
{
	struct profi_mpi_request *old = slots, *grown;
	size_t old_capacity = capacity;

	if (2 * used < capacity)
		return true;
	grown = calloc(capacity ? 2 * capacity : FIRST_CAPACITY, sizeof *grown);
	if (!grown)
		return false;
	slots = grown;
	capacity = capacity ? 2 * capacity : FIRST_CAPACITY;
	for (size_t i = 0; i < old_capacity; i++)
		if (old[i].serial)
			*slot_of(old[i].handle) = old[i];
	free(old);
	return true;
}

/* Later entries move up into the gap, unless that would put them before their home. */
static void erase(struct profi_mpi_request *slot)
{
	size_t mask = capacity - 1, gap = (size_t)(slot - slots);

	for (size_t at = (gap + 1) & mask; slots[at].serial; at = (at + 1) & mask) {
		if (((at - home_of(slots[at].handle)) & mask) >= ((at - gap) & mask)) {
			slots[gap] = slots[at];
			gap = at;
		}
	}
	slots[gap] = (struct profi_mpi_request){0};
	__atomic_store_n(&used, used - 1, __ATOMIC_RELAXED);
}

bool profi_mpi_requests_add(struct profi_mpi_request request)
{
	bool added;

	pthread_mutex_lock(&mutex);
	added = make_room();
	if (added) {
		struct profi_mpi_request *slot = slot_of(request.handle);

		__atomic_store_n(&used, used + !slot->serial, __ATOMIC_RELAXED);
		request.serial = ++last_serial;
		*slot = request;
	}
	pthread_mutex_unlock(&mutex);
	return added;
}

bool profi_mpi_requests_are_empty(void)
{
	return __atomic_load_n(&used, __ATOMIC_RELAXED) == 0;
}

void profi_mpi_requests_drop(MPI_Request handle)
{
	struct profi_mpi_request *slot;

	if (profi_mpi_requests_are_empty())
		return;
	pthread_mutex_lock(&mutex);
	slot = slot_of(handle);
	if (slot->serial)
		erase(slot);
	pthread_mutex_unlock(&mutex);
}

bool profi_mpi_requests_find(int count, const MPI_Request *handles, struct profi_mpi_request *found)
{
	bool any = false;

	pthread_mutex_lock(&mutex);
	for (int i = 0; i < count; i++) {
		found[i] = *slot_of(handles[i]);
		any = any || found[i].is_pending;
	}
	pthread_mutex_unlock(&mutex);
	return any;
}

bool profi_mpi_requests_start(MPI_Request handle, struct profi_mpi_transfer *transfer)
{
	struct profi_mpi_request *slot;
	bool is_known;

	pthread_mutex_lock(&mutex);
	slot = slot_of(handle);
	is_known = slot->is_persistent;
	*transfer = slot->transfer;
	if (is_known)
		slot->is_pending = profi_mpi_needs_status(*transfer);
	else if (slot->serial) /* completed out of prof's sight, and its handle given anew */
		erase(slot);
	pthread_mutex_unlock(&mutex);
	return is_known;
}

void profi_mpi_requests_finish(const struct profi_mpi_request *request)
{
	struct profi_mpi_request *slot;

	pthread_mutex_lock(&mutex);
	slot = slot_of(request->handle);
	/* MPI has freed the handle, and may have given it to another thread already. */
	if (slot->serial == request->serial) {
		if (slot->is_persistent)
			slot->is_pending = false;
		else
			erase(slot);
	}
	pthread_mutex_unlock(&mutex);
}
