/* SPDX-License-Identifier: MIT */
#include "services/trace/spool.h"

#include <errno.h>
#include <unistd.h>

#include "base/file.h"
#include "base/heap.h"
#include "core/outputs/outputs.h"
#include "services/trace/exporter.h"
#include "services/trace/packing.h"

struct profi_spool profi_spool = {.first_address = 1};

static struct profi_spool *const spool = &profi_spool;

void profi_spool_discard(void)
{
	uint64_t next_address = spool->first_address + spool->file.size;

	profi_descriptor_close(&spool->file);
	*spool = (struct profi_spool){.first_address = next_address};
}

void profi_spool_check(void)
{
	uint64_t lost = spool->lost_slices + spool->slices;

	if (!spool->file.fd || profi_descriptor_is_ours(&spool->file))
		return;
	profi_spool_discard();
	spool->lost_slices = lost;
	spool->error = -EBADF;
}

static int create(void)
{
	char *path = profi_outputs_expand(profi_trace.item, profi_trace.folder, true);
	int error = path ? profi_file_open_nameless(&spool->file, path) : -ENOMEM;

	profi_free(path);
	return error;
}

void profi_spool_write(struct profi_strand *strand, const struct profi_timeline *timeline,
		       bool is_final)
{
	uint64_t size = profi_records_pack(timeline->records, timeline->count), address;
	struct profi_batch batch;
	int error;

	profi_spool_check();
	/* A child that missed the fork handlers still has its parent's file. */
	if (profi_registry.pid != getpid())
		return;
	if (strand->last_batch < spool->first_address)
		strand->slices = 0;
	error = spool->file.fd ? 0 : create();
	address = spool->first_address + spool->file.size;
	batch = (struct profi_batch){*strand, timeline->count, size, spool->last_thread};
	if (!error)
		error = profi_descriptor_write(&spool->file, &batch, sizeof batch);
	if (!error)
		error = profi_descriptor_write(&spool->file, timeline->records, size);
	if (error) {
		/* Only its final batch leads to a thread's earlier ones. */
		uint64_t stranded = is_final ? strand->slices : 0;

		spool->slices -= stranded;
		spool->lost_slices += timeline->slices + stranded;
		spool->error = error;
		return;
	}
	spool->slices += timeline->slices;
	strand->slices += timeline->slices;
	strand->last_batch = address;
	if (is_final)
		spool->last_thread = address;
}

static bool read_at(int fd, void *data, size_t size, uint64_t offset)
{
	ssize_t length;

	do
		length = pread(fd, data, size, (off_t)offset);
	while (length < 0 && errno == EINTR);
	return length == (ssize_t)size;
}

int profi_spool_read(const struct profi_spool *from, uint64_t address, struct profi_batch *batch,
		     struct profi_record *room)
{
	uint64_t offset = address - from->first_address;

	if (address < from->first_address)
		return -ENOENT;
	if (!read_at(from->file.fd, batch, sizeof *batch, offset) ||
	    batch->count > PROFI_BUFFER_RECORDS || batch->size > batch->count * sizeof *room ||
	    !read_at(from->file.fd, (char *)(room + batch->count) - batch->size, batch->size,
		     offset + sizeof *batch) ||
	    !profi_records_unpack(room, batch->count, batch->size))
		return -EIO;
	return 0;
}
