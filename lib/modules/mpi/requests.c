/* SPDX-License-Identifier: MIT */
#include "modules/mpi/requests.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/handles.h"

struct record {
	struct profi_handle link;
	struct profi_mpi_request request;
};

/* No MPI call is made under the lock. Records are used again, so a message costs no allocation. */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct profi_handles records;
static struct profi_handle *spares;
static uint64_t last_serial;

/* A handle is a pointer in one MPI and an integer in another. */
static const void *key_of(MPI_Request handle)
{
	return (const void *)(uintptr_t)handle;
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

static void erase(MPI_Request handle)
{
	struct profi_handle *link = profi_handles_take(&records, key_of(handle));

	if (link) {
		link->next = spares;
		spares = link;
	}
}

bool profi_mpi_requests_add(struct profi_mpi_request request)
{
	struct record *record;

	pthread_mutex_lock(&mutex);
	record = profi_handles_find(&records, key_of(request.handle));
	if (!record)
		record = add_record(request.handle);
	if (record) {
		record->request = request;
		record->request.serial = ++last_serial;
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
	if (profi_mpi_requests_are_empty())
		return;
	pthread_mutex_lock(&mutex);
	erase(handle);
	pthread_mutex_unlock(&mutex);
}

bool profi_mpi_requests_find(int count, const MPI_Request *handles, struct profi_mpi_request *found)
{
	bool any = false;

	pthread_mutex_lock(&mutex);
	for (int i = 0; i < count; i++) {
		const struct record *record = profi_handles_find(&records, key_of(handles[i]));

		found[i] = record ? record->request : (struct profi_mpi_request){0};
		any = any || found[i].is_pending;
	}
	pthread_mutex_unlock(&mutex);
	return any;
}

bool profi_mpi_requests_start(MPI_Request handle, struct profi_mpi_transfer *transfer)
{
	struct record *record;
	bool is_known;

	pthread_mutex_lock(&mutex);
	record = profi_handles_find(&records, key_of(handle));
	is_known = record && record->request.is_persistent;
	if (is_known) {
		*transfer = record->request.transfer;
		record->request.is_pending = profi_mpi_needs_status(*transfer);
	} else {
		erase(handle); /* completed out of prof's sight, and its handle given anew */
	}
	pthread_mutex_unlock(&mutex);
	return is_known;
}

void profi_mpi_requests_finish(const struct profi_mpi_request *request)
{
	struct record *record;

	pthread_mutex_lock(&mutex);
	record = profi_handles_find(&records, key_of(request->handle));
	/* MPI has freed the handle, and may have given it to another thread already. */
	if (record && record->request.serial == request->serial) {
		record->request.is_pending = false;
		if (!record->request.is_persistent)
			erase(request->handle);
	}
	pthread_mutex_unlock(&mutex);
}
