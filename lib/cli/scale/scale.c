/* SPDX-License-Identifier: MIT */
/* prof scale: how runs at several sizes scale, and what stops them. */
#include "cli/cli.h"
#include "cli/destination.h"
#include "cli/scale/writers.h"
#include "read/input.h"

struct output {
	const char *path;
	int (*write)(struct profi_sink *sink, const struct profi_scale *scale);
	const struct profi_scale *scale;
};

static struct output output_of(const char *path, const struct profi_scale *scale)
{
	static const struct output formats[] = {
		{".txt", .write = cli_scale_write_text},
		{".csv", .write = cli_scale_write_csv},
		{".json", .write = cli_scale_write_json},
		{".html", .write = cli_scale_write_html},
	};

	for (size_t i = 0; i < sizeof formats / sizeof *formats; i++)
		if (cli_picks_format(path, formats[i].path))
			return (struct output){path, formats[i].write, scale};
	cli_misused(
		&cli_scale,
		"\"%s\" is not stdout, stderr or a path that ends in .txt, .csv, .json or .html",
		profi_show(path).text);
}

static int write_output(struct profi_sink *sink, const void *subject)
{
	const struct output *output = subject;

	return output->write(sink, output->scale);
}

static bool study(struct profi_scale *scale, char *const *inputs, size_t count)
{
	struct profi_phrase why;

	if (!profi_inputs_each_run(inputs, count, &cli_read_defaults, profi_scale_take_run, scale))
		return false;
	if (!profi_scale_place_runs(scale, &why)) {
		cli_complain("%s", why.text);
		return false;
	}
	if (!profi_scale_measure(scale)) {
		cli_complain("there is no memory for the study");
		return false;
	}
	profi_scale_find(scale);
	return true;
}

/* An output that fails does not cost the others. Text on a stream shows the warnings itself. */
static int write_outputs(const struct output *outputs, size_t count)
{
	const struct profi_scale *scale = outputs->scale;
	bool has_warned = false;
	int status = CLI_OK;

	for (const struct output *it = outputs; it < outputs + count; it++) {
		has_warned |= cli_stream_of(it->path) >= 0;
		if (!cli_write(it->path, write_output, it))
			status = CLI_FAILED;
	}
	for (size_t i = 0; !has_warned && i < scale->warning_count; i++)
		cli_complain("warning: %s", scale->warnings[i].text);
	return status;
}

static int run(int argc, char **argv)
{
	struct profi_scale scale = {0};
	struct output outputs[argc];
	size_t count = 0;
	int letter, status = CLI_FAILED;

	while ((letter = cli_next_option(&cli_scale, argc, argv)) >= 0) {
		if (letter == 'o')
			outputs[count++] = output_of(optarg, &scale);
		else if (letter == 'b')
			scale.key = optarg;
		else
			scale.is_weak = true;
	}
	if (optind == argc)
		cli_misused(&cli_scale, "no profile is given");
	if (!count)
		outputs[count++] = output_of("stdout", &scale);
	if (study(&scale, argv + optind, (size_t)(argc - optind)))
		status = write_outputs(outputs, count);
	profi_scale_free(&scale);
	return status;
}

static const struct option options[] = {
	{"output", required_argument, NULL, 'o'},
	{"weak", no_argument, NULL, 'w'},
	{"by", required_argument, NULL, 'b'},
	{"help", no_argument, NULL, 'h'},
	{0},
};

const struct cli_command cli_scale = {
	.name = "scale",
	.synopsis = "INPUT... [-o OUTPUT]... [--weak] [--by KEY]",
	.summary = "show how runs at several sizes scale, and what stops them",
	.help = "Gives time, speed-up and efficiency by stage and event, and what each loses.\n"
		"An input is a JSON profile, an HTML report, a folder of them, or a live folder.\n"
		"Runs with as many ranks and threads are repeats.\n\n"
		"  -o, --output OUTPUT  stdout, stderr, or a path that ends in .txt, .csv, .json\n"
		"                       or .html [stdout]\n"
		"  --weak               the problem grows with the processors, so the ideal time\n"
		"                       stays the same\n"
		"  --by KEY             place runs by this metadata too, as by the problem's "
		"size\n",
	.short_options = ":ho:",
	.options = options,
	.run = run,
};
