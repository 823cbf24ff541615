/* SPDX-License-Identifier: MIT */
/* The log of begins and ends, in which each line is one write. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/heap.h"
#include "base/process/stack.h"
#include "base/process/streams.h"
#include "base/write.h"
#include "core/outputs/outputs.h"
#include "core/state/problems.h"
#include "services/trace/exporter.h"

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

static void after_fork(void)
{
	/* In the child of a fork, both are the parent's. */
	profi_descriptor_close(&output.file);
	profi_free(output.path);
	memset(&output, 0, sizeof output);
}

static uint64_t count_drops(const char **reason)
{
	*reason = "the log reached PROF_TRACE_MAX and began again";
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

struct entry {
	const struct profi_log *log;
	const struct profi_step *step;
};

static void write_entry(void *arg)
{
	const struct profi_log *log = ((const struct entry *)arg)->log;
	const struct profi_step *step = ((const struct entry *)arg)->step;
	static const char *const verbs[] = {[PROFI_STEP_BEGIN] = "begin",
					    [PROFI_STEP_END] = "end",
					    [PROFI_STEP_STAGE] = "stage"};
	const uint64_t *objects = step->objects;
	struct line line = {.length = 0};
	char shown[NAME_SIZE];

	append(&line, "[rank %" PRIu32 " thread %" PRIu64 "] %11.6f %*s%s %s",
	       PROFI_LOAD(profi_registry.rank), log->thread_number, (double)step->ns / 1e9,
	       2 * depth_of(log), "", verbs[step->kind],
	       profi_printable(shown, sizeof shown, step->name));
	if (objects[0] || objects[1] || objects[2])
		append(&line, "  objects=%" PRIu64 ",%" PRIu64 ",%" PRIu64, objects[0], objects[1],
		       objects[2]);
	if (step->flops > 0)
		append(&line, "  flops=%.17g", step->flops);
	if (step->memory.resident_bytes)
		append(&line, "  memory=%" PRIu64 "  peak=%" PRIu64, step->memory.resident_bytes,
		       step->memory.peak_bytes);
	append(&line, "\n");
	write_line(&line);
}

static void write_step(const struct profi_log *log, const struct profi_step *step)
{
	profi_on_spare_stack(write_entry, &(struct entry){log, step});
}

const struct profi_exporter profi_text_exporter = {
	.write_step = write_step,
	.count_drops = count_drops,
	.after_fork = after_fork,
};
