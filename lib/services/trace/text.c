/* SPDX-License-Identifier: MIT */
/* The log of begins and ends, in which each line is one write. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/guard.h"
#include "base/resident.h"
#include "base/streams.h"
#include "base/write.h"
#include "core/process/outputs.h"
#include "services/trace/buffer.h"

enum {
	DEEPEST_INDENT = 64,
	NAME_SIZE = 400,
};

/* Shorter than PIPE_BUF, so that the lines of threads and ranks do not mix. */
struct line {
	char text[1024];
	size_t length;
};

/* Under the lock. */
static struct {
	struct profi_descriptor file;
	char *path;
	bool has_failed;
	uint64_t lines; /* in the file */
	uint64_t dropped;
} output;

void profi_text_forget(void)
{
	/* In the child of a fork, both are the parent's. */
	profi_descriptor_close(&output.file);
	free(output.path);
	memset(&output, 0, sizeof output);
}

uint64_t profi_text_dropped(void)
{
	return output.dropped;
}

__attribute__((format(printf, 2, 3))) static void append(struct line *line, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(line->text + line->length, sizeof line->text - line->length, format,
			arguments);
	va_end(arguments);
	line->length = strlen(line->text);
}

/* The latest lines are the ones that show a hang, so a file that is full begins again. */
static int start_over(void)
{
	struct line note = {.length = 0};

	if (ftruncate(output.file.fd, 0))
		return errno == EINVAL ? 0 : -errno; /* a FIFO does not fill up */
	output.dropped += output.lines;
	output.lines = output.file.size = 0;
	append(&note, "%" PRIu64 " earlier lines were dropped under PROF_TRACE_MAX\n",
	       output.dropped);
	return profi_descriptor_write(&output.file, note.text, note.length);
}

static int open_file(void)
{
	int flags = O_WRONLY | O_CREAT | (output.path ? 0 : O_TRUNC);

	if (!output.path)
		output.path = profi_outputs_expand(profi_trace.item, profi_trace.folder, false);
	return output.path ? profi_descriptor_open(&output.file, output.path, flags, 0666)
			   : -ENOMEM;
}

static void write_to_file(const struct line *line)
{
	int error = profi_descriptor_is_ours(&output.file) ? 0 : open_file();

	if (!error && output.lines && output.file.size + line->length > profi_trace_share())
		error = start_over();
	if (!error)
		error = profi_descriptor_write(&output.file, line->text, line->length);
	output.lines++;
	output.has_failed = error != 0;
	if (error)
		profi_problem(PROFI_OUTPUT_FAILED, output.path ? output.path : profi_trace.item,
			      NULL, 0, "%s; the trace ends here", strerror(-error));
}

static void write_line(const struct line *line)
{
	if (strcmp(profi_trace.item, "stderr") == 0) {
		if (profi_stream_is_original(STDERR_FILENO))
			profi_write_all(STDERR_FILENO, line->text, line->length);
		return;
	}
	profi_lock();
	if (!output.has_failed && profi_registry.pid == getpid())
		write_to_file(line);
	profi_unlock();
}

static int depth_of(const struct profi_log *log)
{
	int depth = 0;

	for (const struct profi_node *node = profi_top(log); node->event && depth < DEEPEST_INDENT;
	     node = profi_below(node))
		depth++;
	return depth;
}

static void append_figures(struct line *line, struct profi_log *log)
{
	double flops = prof_impl_real(profi_flop_total(log));
	uint64_t objects[PROFI_OBJECTS];
	struct profi_memory memory;

	if (profi_take_objects(log, objects))
		append(line, "  objects=%" PRIu64 ",%" PRIu64 ",%" PRIu64, objects[0], objects[1],
		       objects[2]);
	if (flops > 0)
		append(line, "  flops=%.17g", flops);
	if (profi_trace.has_memory && profi_memory_read(&memory))
		append(line, "  memory=%" PRIu64 "  peak=%" PRIu64, memory.resident_bytes,
		       memory.peak_bytes);
}

static void say(struct profi_log *log, const char *verb, const struct profi_name *name,
		bool has_figures)
{
	PROFI_GUARDED();
	struct profi_buffer *buffer = profi_buffer_of(log);
	uint64_t start = profi_now();
	struct line line = {.length = 0};
	char shown[NAME_SIZE];

	if (buffer->is_busy)
		return;
	buffer->is_busy = true;
	append(&line, "[rank %" PRIu32 " thread %" PRIu64 "] %11.6f %*s%s %s",
	       PROFI_LOAD(profi_registry.rank), log->thread_number,
	       (double)profi_since(profi_monotonic_ns(), profi_trace.start_ns) / 1e9,
	       2 * depth_of(log), "", verb, profi_printable(shown, sizeof shown, name->text));
	if (has_figures)
		append_figures(&line, log);
	append(&line, "\n");
	write_line(&line);
	buffer->is_busy = false;
	profi_skip_time(log, profi_since(profi_now(), start));
}

static void begin(struct profi_log *log, struct profi_node *node)
{
	say(log, "begin", node->event, true);
}

static void end(struct profi_log *log, struct profi_node *node, uint64_t start, uint64_t ticks,
		bool is_aside)
{
	(void)start, (void)ticks, (void)is_aside;
	say(log, "end", node->event, true);
}

static void stage(struct profi_log *log, prof_stage_t left, uint64_t start, uint64_t ticks)
{
	const struct profi_stage_log *entered = profi_stage_of(log->head.stage);

	(void)ticks;
	profi_sum_other_flops(log, (uint32_t)left);
	if (entered->name->id != left && (start || entered->root.head.start_ticks))
		say(log, "stage", entered->name, false);
}

const struct profi_observer profi_text_observer = {.begin = begin, .end = end, .stage = stage};
