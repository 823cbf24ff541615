/* SPDX-License-Identifier: MIT */
#include "cli/diff/output.h"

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
	for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
		if (cli_picks_format(output, formats[i].extension))
			return formats[i].write;
	return NULL;
}

bool cli_diff_is_output(const char *output)
{
	return writer_of(output) != NULL;
}

static int write_job(struct profi_sink *sink, const void *subject)
{
	const struct job *job = subject;

	return job->write(sink, job->report);
}

bool cli_diff_write(struct cli_diff_report report, const char *output)
{
	report.stream = cli_stream_of(output);
	return cli_write(output, write_job, &(struct job){&report, writer_of(output)});
}
