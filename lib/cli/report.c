/* SPDX-License-Identifier: MIT */
/* prof report: a live folder, in any of the library's formats. */
#include <string.h>
#include <unistd.h>

#include "cli/folder.h"
#include "report/report.h"

/* Or -1 for a path. */
static int stream_of(const char *output)
{
	if (strcmp(output, "stdout") == 0 || strcmp(output, "-") == 0)
		return STDOUT_FILENO;
	return strcmp(output, "stderr") == 0 ? STDERR_FILENO : -1;
}

static const char *checked_output(const char *output)
{
	if (stream_of(output) < 0 && !profi_format_of(output))
		cli_misused(&cli_report, "\"%s\" is not stdout, stderr or a path that ends in %s",
			    cli_show(output).text, profi_format_list());
	return output;
}

static bool write_output(const struct profi_profile *profile, const char *output)
{
	int stream = stream_of(output);
	int error = stream < 0 ? profi_report_to_path(profile, output)
			       : profi_report_to_fd(profile, profi_format_of(".txt"), stream);

	if (error)
		cli_complain("cannot write \"%s\": %s", cli_show(output).text, strerror(-error));
	return !error;
}

/* The outputs end with NULL. One that fails does not cost the others. */
static int report(const struct cli_source *source, const char *const *outputs)
{
	struct cli_job job;
	int status = CLI_OK;

	if (!cli_job_read(&job, source))
		return CLI_FAILED;
	for (; *outputs; outputs++)
		if (!write_output(&job.profile, *outputs))
			status = CLI_FAILED;
	cli_job_free(&job);
	return status;
}

static int run(int argc, char **argv)
{
	const char *outputs[argc + 1];
	struct cli_source source = {0};
	size_t count = 0;
	int letter;

	while ((letter = cli_next_option(&cli_report, argc, argv)) >= 0) {
		if (letter == 'o')
			outputs[count++] = checked_output(optarg);
		else
			source.run_prefix = optarg;
	}
	source.folder = cli_only_operand(&cli_report, argc, argv, "folder");
	if (!count)
		outputs[count++] = "stdout";
	outputs[count] = NULL;
	return report(&source, outputs);
}

static const struct option options[] = {
	{"output", required_argument, NULL, 'o'},
	{"run", required_argument, NULL, 'r'},
	{"help", no_argument, NULL, 'h'},
	{0},
};

const struct cli_command cli_report = {
	.name = "report",
	.synopsis = "FOLDER [-o OUTPUT]... [--run ID]",
	.summary = "merge a job's processes into one report",
	.help = "Merges the processes of a job, running or not, into one report.\n\n"
		"  -o, --output OUTPUT  stdout, stderr, or a path whose extension picks the\n"
		"                       format, as in PROF_OUTPUT [stdout]\n" CLI_RUN_HELP,
	.short_options = ":ho:",
	.options = options,
	.run = run,
};
