/* SPDX-License-Identifier: MIT */
#include "cli/destination.h"

#include <strings.h>

#include "base/file.h"
#include "cli/cli.h"
#include "read/input.h"

struct job {
	cli_writer write;
	const void *subject;
};

bool cli_picks_format(const char *output, const char *extension)
{
	const char *own = cli_stream_of(output) < 0 ? strrchr(output, '.') : ".txt";

	return own && strcasecmp(own, extension) == 0;
}

static int fill(int fd, const void *argument)
{
	const struct job *job = argument;
	struct profi_sink sink;
	int error = profi_sink_open(&sink, fd);

	if (error)
		return error;
	error = job->write(&sink, job->subject);
	if (!sink.error)
		sink.error = error;
	return profi_sink_close(&sink);
}

static bool holds_profile(const char *path)
{
	struct profi_profile profile = {0};
	bool is_read = profi_input_try(&profile, path);

	profi_profile_free(&profile);
	return is_read;
}

bool cli_write(const char *output, cli_writer write, const void *subject)
{
	const struct job job = {write, subject};
	const int stream = cli_stream_of(output);
	int error;

	/* As after "-o runs/?.json", which lacks the output's name. */
	if (stream < 0 && holds_profile(output)) {
		cli_complain("cannot write \"%s\": it holds a profile, which would be lost",
			     profi_show(output).text);
		return false;
	}
	error = stream < 0 ? profi_file_write(output, fill, &job) : fill(stream, &job);
	if (error)
		cli_complain("cannot write \"%s\": %s", profi_show(output).text, strerror(-error));
	return !error;
}
