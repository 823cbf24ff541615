/* SPDX-License-Identifier: MIT */
/* Writing the trace whole or not at all. Rank 0 takes the others' parts in turn, piece by piece. */
#include <errno.h>
#include <stdlib.h>

#include "base/file.h"
#include "services/trace/cut.h"
#include "services/trace/ranks.h"

enum {
	/* Edges that are moved apart move back, at most by a nanosecond for each open call. */
	MARGIN_NS = 20000,
	FRAME_BYTES = 384, /* what a rank writes whatever its room */
};

static const char opening[] = "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n";
static const char closing[] = "\n]}\n";

struct output {
	struct profi_descriptor file;
	int error;
};

static int to_file(void *target, const void *data, size_t size)
{
	struct output *output = target;

	if (!output->error)
		output->error = profi_descriptor_is_ours(&output->file)
					? profi_descriptor_write(&output->file, data, size)
					: -EBADF;
	return output->error;
}

static int to_rank_0(void *link, const void *data, size_t size)
{
	return ((struct profi_link *)link)->send(link, 0, data, size);
}

static int put_part(struct profi_trace_json *json, struct profi_trace_cut *cut,
		    const struct profi_alignment *alignment)
{
	int error = profi_sink_open(&json->sink, -1);

	if (error)
		return error;
	json->rank = PROFI_LOAD(profi_registry.rank);
	cut->origin_ns = cut->begin_ns + alignment->offset_ns - alignment->earliest_ns + MARGIN_NS;
	profi_trace_put_rank(json, json->deliver == to_file, alignment->offset_ns,
			     alignment->error_ns);
	profi_trace_put_tracks(json, cut);
	profi_trace_put_series(json, cut);
	if (cut->dropped || json->dropped)
		profi_trace_put_drops(json, cut->origin_ns + cut->full_ns,
				      cut->dropped + json->dropped);
	cut->dropped_in_writing = json->dropped;
	profi_trace_deliver(json);
	return profi_sink_close(&json->sink);
}

/* A rank is told its room, or that there is no file, and ends its part with an empty piece. */
static void take_part(struct output *output, struct profi_link *link, uint32_t rank, uint64_t room)
{
	int64_t offer = output->error ? -1 : (int64_t)room;
	size_t size = 1;

	if (link->send(link, rank, &offer, sizeof offer) || offer < 0)
		return;
	while (size) {
		void *piece = NULL;
		int error = link->receive(link, rank, &piece, &size);

		if (!error)
			to_file(output, piece, size);
		free(piece);
		if (error && !output->error)
			output->error = error;
		/* A sender that finds no memory here still ends its part. */
		if (error && error != -ENOMEM)
			return;
	}
}

static int give_part(struct profi_link *link, struct profi_trace_cut *cut,
		     const struct profi_alignment *alignment)
{
	struct profi_trace_json json = {.deliver = to_rank_0, .target = link};
	int64_t offer = -1;
	int error = profi_link_receive_into(link, 0, &offer, sizeof offer);

	if (offer < 0)
		return error;
	json.room = (uint64_t)offer;
	if (cut)
		error = put_part(&json, cut, alignment);
	link->send(link, 0, "", 0);
	return error;
}

static uint64_t room_of_a_rank(void)
{
	return profi_min(profi_since(profi_trace_share(), FRAME_BYTES), INT64_MAX);
}

struct job {
	struct profi_trace_cut *cut;
	struct profi_link *link;
	struct profi_alignment alignment;
	uint32_t next_rank;
};

static void take_parts(struct output *output, struct job *job)
{
	while (job->link && job->next_rank < job->link->ranks)
		take_part(output, job->link, job->next_rank++, room_of_a_rank());
}

static int fill_file(int fd, const void *arg)
{
	struct job *job = (struct job *)arg;
	struct output output = {0};
	struct profi_trace_json json = {
		.deliver = to_file, .target = &output, .room = room_of_a_rank()};

	output.error = profi_descriptor_adopt(&output.file, fd);
	if (to_file(&output, opening, sizeof opening - 1) == 0)
		output.error = put_part(&json, job->cut, &job->alignment);
	take_parts(&output, job);
	return to_file(&output, closing, sizeof closing - 1);
}

int profi_trace_write(const char *path, struct profi_trace_cut *cut, struct profi_link *link)
{
	struct job job = {cut, link, profi_align_ranks(link, cut ? cut->begin_ns : INT64_MAX), 1};
	struct output output = {0};

	if (link && link->rank != 0)
		return give_part(link, cut, &job.alignment);
	output.error = path && cut ? profi_file_write(path, fill_file, &job) : -ENOMEM;
	/* If the file could not be opened, the others still wait for an answer. */
	take_parts(&output, &job);
	return output.error;
}
