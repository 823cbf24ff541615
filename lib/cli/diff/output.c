/* SPDX-License-Identifier: MIT */
#include "cli/diff/output.h"

#include <errno.h>
#include <strings.h>

#include "base/file.h"
#include "cli/destination.h"

typedef int (*writer)(struct profi_sink *sink, const struct cli_diff_report *report);

static const struct {
	const char *extension;
	writer write;
} formats[] = {
	{".txt", cli_diff_write_text},  {".csv", cli_diff_write_csv},
	{".json", cli_diff_write_json}, {".md", cli_diff_write_markdown},
	{".html", cli_diff_write_html},
};

struct job {
	const struct cli_diff_report *report;
	writer write;
};

static writer writer_of(const char *output)
{
	const char *extension = cli_stream_of(output) < 0 ? strrchr(output, '.') : ".txt";

	for (size_t i = 0; extension && i < sizeof formats / sizeof *formats; i++)
		if (strcasecmp(extension, formats[i].extension) == 0)
			return formats[i].write;
	return NULL;
}

bool cli_diff_is_output(const char *output)
{
	return writer_of(output) != NULL;
}

static int fill(int fd, const void *arg)
{
	const struct job *job = arg;
	struct profi_sink sink;
	int error = profi_sink_open(&sink, fd);

	if (error)
		return error;
	error = job->write(&sink, job->report);
	if (!sink.error)
		sink.error = error;
	return profi_sink_close(&sink);
}

int cli_diff_write(struct cli_diff_report report, const char *output)
{
	const struct job job = {&report, writer_of(output)};

	if (!job.write)
		return -EINVAL;
	report.stream = cli_stream_of(output);
	return report.stream < 0 ? profi_file_write(output, fill, &job) : fill(report.stream, &job);
}
