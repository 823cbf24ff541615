/* SPDX-License-Identifier: MIT */
/* prof diff: what changed between two runs or two sets of runs, and a gate on it. */
#include <stdlib.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/diff/output.h"
#include "cli/diff/side.h"

#define DEFAULT_LEAST_SHARE 0.02

enum {
	OPERAND = 1, /* what getopt_long() gives for one, when it keeps them in order */
	REGRESSION = 1,
};

struct request {
	char **inputs;
	size_t count;
	const char **outputs;
	size_t output_count;
	size_t old_count; /* those before --vs */
	bool has_vs;
	bool all;
	struct profi_diff_gate gate;
};

/* Without its sign, 0.1 could mean a tenth or a thousandth. */
static double percentage(const char *option, const char *text, double most)
{
	char *end;
	double value = strtod(text, &end);

	if (end != text + strspn(text, "0123456789.") || end == text || strcmp(end, "%") != 0)
		cli_misused(&cli_diff, "%s needs a percentage such as 10%%, not \"%s\"", option,
			    profi_show(text).text);
	if (value > most)
		cli_misused(&cli_diff, "%s can be at most %g%%", option, most);
	return value / 100;
}

static void take_option(struct request *request, int letter)
{
	if (letter == OPERAND) {
		request->inputs[request->count++] = optarg;
	} else if (letter == 'o') {
		if (!cli_diff_is_output(optarg))
			cli_misused(&cli_diff,
				    "\"%s\" is not stdout, stderr or a path that ends in %s",
				    profi_show(optarg).text, CLI_DIFF_FORMAT_LIST);
		request->outputs[request->output_count++] = optarg;
	} else if (letter == 'v') {
		if (request->has_vs)
			cli_misused(&cli_diff, "--vs is given twice");
		request->has_vs = true;
		request->old_count = request->count;
	} else if (letter == 'f') {
		request->gate.is_on = true;
		request->gate.limit = percentage("--fail-above", optarg, 100000);
	} else if (letter == 's') {
		request->gate.least_share = percentage("--min-share", optarg, 100);
	} else {
		request->all = true;
	}
}

static void parse(struct request *request, int argc, char **argv)
{
	int letter;

	while ((letter = cli_next_option(&cli_diff, argc, argv)) >= 0)
		take_option(request, letter);
	while (optind < argc)
		request->inputs[request->count++] = argv[optind++];
	if (!request->has_vs && request->count > 2)
		cli_misused(&cli_diff, "%zu inputs need --vs between the old and the new",
			    request->count);
	if (!request->has_vs)
		request->old_count = request->count != 0;
	if (!request->old_count || request->old_count == request->count)
		cli_misused(&cli_diff, "no %s run is given", request->old_count ? "new" : "old");
	if (!request->output_count)
		request->outputs[request->output_count++] = "stdout";
}

/* An output that fails does not cost the others. */
static int write_outputs(struct profi_diff *diff, const struct request *request)
{
	struct cli_diff_report report = {.diff = diff, .all = request->all};
	int status = diff->failures ? REGRESSION : CLI_OK;

	cli_diff_find_warnings(&report.warnings, diff);
	for (size_t i = 0; i < report.warnings.count; i++)
		cli_complain("warning: %s", report.warnings.lines[i].text);
	for (size_t i = 0; i < request->output_count; i++)
		if (!cli_diff_write(report, request->outputs[i]))
			status = CLI_FAILED;
	return status;
}

static int compare(struct profi_diff *diff, const struct request *request)
{
	if (!cli_diff_side_read(&diff->old, request->inputs, request->old_count) ||
	    !cli_diff_side_read(&diff->new, request->inputs + request->old_count,
				request->count - request->old_count))
		return CLI_FAILED;
	if (!profi_diff_measure(diff) || !profi_diff_judge(diff)) {
		cli_complain("there is no memory for the comparison");
		return CLI_FAILED;
	}
	return write_outputs(diff, request);
}

static int run(int argc, char **argv)
{
	char *inputs[argc];
	const char *outputs[argc];
	struct request request = {
		.inputs = inputs, .outputs = outputs, .gate.least_share = DEFAULT_LEAST_SHARE};
	struct profi_diff diff = {.old.title = "old", .new.title = "new"};
	int status;

	parse(&request, argc, argv);
	diff.gate = request.gate;
	status = compare(&diff, &request);
	cli_diff_side_free(&diff.old);
	cli_diff_side_free(&diff.new);
	profi_table_free(&diff.table);
	profi_strings_free(&diff.strings);
	return status;
}

static const struct option options[] = {
	{"output", required_argument, NULL, 'o'},
	{"vs", no_argument, NULL, 'v'},
	{"fail-above", required_argument, NULL, 'f'},
	{"min-share", required_argument, NULL, 's'},
	{"all", no_argument, NULL, 'a'},
	{"help", no_argument, NULL, 'h'},
	{0},
};

const struct cli_command cli_diff = {
	.name = "diff",
	.synopsis = "OLD NEW [OPTION]...\n   or: prof diff OLD... --vs NEW... [OPTION]...",
	.summary = "compare two runs, or two sets of runs",
	.help = "Shows what changed, by stage and event. An input is a JSON profile, an HTML\n"
		"report, a folder of them, or a live folder. Repeated runs let it measure the\n"
		"noise.\n\n"
		"  -o, --output OUTPUT  stdout, stderr, or a path whose extension picks the\n"
		"                       format: " CLI_DIFF_FORMAT_LIST " [stdout]\n"
		"  --vs                 the inputs before it are old, and those after it new\n"
		"  --fail-above N%      exit with 1 if the run, a stage or an event is slower\n"
		"                       by more than N% and by more than the noise\n"
		"  --min-share N%       what takes less of the run cannot fail [2%]\n"
		"  --all                in text, every row and every changed count\n",
	.short_options = "-:ho:",
	.options = options,
	.run = run,
};
