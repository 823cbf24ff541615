/* SPDX-License-Identifier: MIT */
#include "services/trace/file.h"

#include <errno.h>

#include "base/file.h"
#include "base/heap.h"
#include "services/trace/exporter.h"
#include "services/trace/rank_clocks.h"
#include "services/trace/tracks.h"

/* Edges that are moved apart move back, at most by a nanosecond for each open call. */
enum {
	MARGIN_NS = 20000
};

struct writer {
	struct profi_trace_snapshot *trace;
	struct profi_link *link;
	struct profi_alignment alignment;
	struct profi_part part;
	uint32_t ranks_answered;
};

static uint64_t room_of_a_rank(void)
{
	return profi_min(profi_since(profi_trace_share(), profi_trace.exporter->bytes.rank),
			 INT64_MAX);
}

static int put_part(struct writer *writer, uint64_t room)
{
	const struct profi_exporter *exporter = profi_trace.exporter;
	const struct profi_alignment *alignment = &writer->alignment;
	struct profi_trace_snapshot *trace = writer->trace;
	struct profi_part *part = &writer->part;

	if (profi_sink_open(&part->sink, -1))
		return -ENOMEM;
	part->rank = PROFI_LOAD(profi_registry.rank);
	part->room = room;
	trace->origin_ns =
		trace->begin_ns + alignment->offset_ns - alignment->earliest_ns + MARGIN_NS;
	if (!part->to_rank_0)
		profi_put(&part->sink, exporter->opening);
	exporter->put_rank(part, alignment->offset_ns, alignment->error_ns);
	profi_part_flush(part);
	profi_trace_put_tracks(part, trace);
	if (trace->dropped || part->dropped)
		exporter->put_drops(part, trace->origin_ns + trace->full_ns,
				    trace->dropped + part->dropped);
	trace->dropped_in_writing = part->dropped;
	profi_part_flush(part);
	return profi_sink_close(&part->sink);
}

/* A rank is told its room, or that there is no file, and ends its part with an empty piece. */
static void take_part(struct profi_part *output, struct profi_link *link, uint32_t rank)
{
	int64_t offer = output->sink.error ? -1 : (int64_t)room_of_a_rank();
	size_t size = 1;

	if (link->send(link, rank, &offer, sizeof offer) || offer < 0)
		return;
	while (size) {
		void *piece = NULL;
		int error = link->receive(link, rank, &piece, &size);

		if (!error)
			profi_part_write(output, piece, size);
		profi_free(piece);
		if (error && !output->sink.error)
			output->sink.error = error;
		/* A sender that finds no memory here still ends its part. */
		if (error && error != -ENOMEM)
			return;
	}
}

static void take_parts(struct writer *writer)
{
	while (writer->link && writer->ranks_answered + 1 < writer->link->ranks)
		take_part(&writer->part, writer->link, ++writer->ranks_answered);
}

static int give_part(struct writer *writer)
{
	int64_t offer = -1;
	int error = profi_link_receive_into(writer->link, 0, &offer, sizeof offer);

	if (offer < 0)
		return error;
	writer->part.to_rank_0 = writer->link;
	if (writer->trace)
		error = put_part(writer, (uint64_t)offer);
	writer->link->send(writer->link, 0, "", 0);
	return error;
}

static int fill_file(int fd, const void *arg)
{
	const char *closing = profi_trace.exporter->closing;
	struct writer *writer = (struct writer *)arg;
	int error = profi_descriptor_adopt(&writer->part.file, fd);

	if (!error)
		error = put_part(writer, room_of_a_rank());
	if (error)
		return error;
	take_parts(writer);
	profi_part_write(&writer->part, closing, strlen(closing));
	return writer->part.sink.error;
}

int profi_trace_write(const char *path, struct profi_trace_snapshot *trace, struct profi_link *link)
{
	struct writer writer = {.trace = trace, .link = link};

	writer.alignment = profi_align_ranks(link, trace ? trace->begin_ns : INT64_MAX);
	if (link && link->rank != 0)
		return give_part(&writer);
	writer.part.sink.error =
		path && trace ? profi_file_write(path, fill_file, &writer) : -ENOMEM;
	/* After a failure, the other ranks may still be waiting for an answer. */
	take_parts(&writer);
	return writer.part.sink.error;
}
