/* SPDX-License-Identifier: MIT */
#include "modules/mpi/requests.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/handles.h"

struct record {
	struct profi_handle link;
	uint64_t added, replaced; /* moments */
	struct profi_mpi_request request;
};

/* No MPI call is made under the lock. Records are used again, so a message costs no allocation. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct profi_handles records;
static struct profi_handles replaced; /* those that a thread which holds may still ask for */
static struct profi_handle *spares;
static uint64_t last_moment;
static unsigned holders;

/* A handle is a pointer in one MPI and an integer in another. */
static const void *key_of(MPI_Request handle)
{
	return (const void *)(uintptr_t)handle;
}

static void spare(struct profi_handle *link)
{
	if (link) {
		link->next = spares;
		spares = link;
	}
}

static struct record *add_record(MPI_Request handle)
{
	struct profi_handle *link = spares ? spares : calloc(1, sizeof(struct record));

	if (!link)
		return NULL;
	spares = link->next;
	if (profi_handles_add(&records, link, key_of(handle)))
		return (struct record *)link;
	free(link);
	return NULL;
}

static uint64_t next_moment(void)
{
	PROF_IMPL_STORE(last_moment, last_moment + 1);
	return last_moment;
}

/* The buckets go too, or each later time would take as long as the longest. */
static void forget_replaced(void)
{
	for (size_t i = 0; replaced.count; i++)
		while (replaced.buckets[i])
			spare(profi_handles_take(&replaced, replaced.buckets[i]->key));
	free(replaced.buckets);
	replaced = (struct profi_handles){0};
}

/* Its request was completed, either just now by another thread or out of prof's sight. */
static void replace(MPI_Request handle)
{
	struct record *record = profi_handles_take(&records, key_of(handle));
	bool is_held = __atomic_load_n(&holders, __ATOMIC_RELAXED) != 0;

	if (!is_held && replaced.count)
		forget_replaced();
	if (!record)
		return;
	record->replaced = next_moment();
	if (!is_held || !profi_mpi_needs_status(record->request.transfer) ||
	    !profi_handles_add(&replaced, &record->link, key_of(handle)))
		spare(&record->link);
}

bool profi_mpi_requests_add(MPI_Request handle, const struct profi_mpi_request *request)
{
	struct record *record;

	pthread_mutex_lock(&mutex);
	replace(handle);
	record = add_record(handle);
	if (record) {
		record->request = *request;
		record->added = record->request.posted = next_moment();
	}
	pthread_mutex_unlock(&mutex);
	return record != NULL;
}

bool profi_mpi_requests_are_empty(void)
{
	return __atomic_load_n(&records.count, __ATOMIC_RELAXED) == 0;
}

void profi_mpi_requests_drop(MPI_Request handle)
{
	pthread_mutex_lock(&mutex);
	spare(profi_handles_take(&records, key_of(handle)));
	pthread_mutex_unlock(&mutex);
}

bool profi_mpi_requests_find(int count, const MPI_Request *handles, struct profi_mpi_request *found)
{
	bool is_found = false;

	pthread_mutex_lock(&mutex);
	for (int i = 0; i < count && !is_found; i++) {
		const struct record *record = profi_handles_find(&records, key_of(handles[i]));

		is_found = record && record->request.is_pending;
		if (is_found)
			*found = record->request;
	}
	pthread_mutex_unlock(&mutex);
	return is_found;
}

bool profi_mpi_requests_take_any_tag(MPI_Comm comm)
{
	bool is_found = false;

	pthread_mutex_lock(&mutex);
	for (size_t i = 0; i < records.bucket_count; i++) {
		for (struct profi_handle *link = records.buckets[i]; link; link = link->next) {
			const struct profi_mpi_request *request = &((struct record *)link)->request;

			is_found |= request->is_pending && request->envelope.comm == comm &&
				    request->envelope.receive_tag == MPI_ANY_TAG;
		}
	}
	pthread_mutex_unlock(&mutex);
	return is_found;
}

bool profi_mpi_requests_start(MPI_Request handle, struct profi_mpi_request *started)
{
	struct record *record;
	bool is_known;

	pthread_mutex_lock(&mutex);
	record = profi_handles_find(&records, key_of(handle));
	is_known = record && record->request.is_persistent;
	if (is_known) {
		record->request.is_pending = true;
		record->request.posted = next_moment();
		*started = record->request;
	} else {
		replace(handle);
	}
	pthread_mutex_unlock(&mutex);
	return is_known;
}

uint64_t profi_mpi_requests_now(void)
{
	return __atomic_load_n(&last_moment, __ATOMIC_RELAXED);
}

/* Relaxed: MPI orders this before whatever another thread does with a handle that it has freed. */
uint64_t profi_mpi_requests_hold(void)
{
	__atomic_add_fetch(&holders, 1, __ATOMIC_RELAXED);
	return profi_mpi_requests_now();
}

void profi_mpi_requests_release(void)
{
	__atomic_sub_fetch(&holders, 1, __ATOMIC_RELAXED);
}

static struct record *find_replaced(MPI_Request handle, uint64_t moment)
{
	struct profi_handle *link = profi_handles_find(&replaced, key_of(handle));

	for (; link; link = link->next) {
		struct record *record = (struct record *)link;

		if (link->key == key_of(handle) && record->added <= moment &&
		    moment < record->replaced)
			return record;
	}
	return NULL;
}

/* Of the records with its key, this very one. */
static void take_replaced(struct record *record)
{
	struct profi_handle **place = profi_handles_bucket(&replaced, record->link.key);

	while (*place != &record->link)
		place = &(*place)->next;
	*place = record->link.next;
	replaced.count--;
	spare(&record->link);
}

struct profi_mpi_request profi_mpi_requests_finish(MPI_Request handle, uint64_t moment)
{
	struct profi_mpi_request finished = {0};
	struct record *record;
	bool is_replaced;

	pthread_mutex_lock(&mutex);
	record = profi_handles_find(&records, key_of(handle));
	is_replaced = !record || record->added > moment;
	if (is_replaced)
		record = find_replaced(handle, moment);
	if (record && record->request.is_pending) {
		finished = record->request;
		record->request.is_pending = false;
		if (is_replaced)
			take_replaced(record);
		else if (!record->request.is_persistent)
			spare(profi_handles_take(&records, key_of(handle)));
	}
	pthread_mutex_unlock(&mutex);
	return finished;
}
