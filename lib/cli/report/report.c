/* SPDX-License-Identifier: MIT */
/* prof report: profiles and live folders, merged, in any of the library's formats. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/filter.h"
#include "cli/cli.h"
#include "cli/destination.h"
#include "read/input.h"
#include "report/report.h"

/* The lists end with NULL. */
struct request {
	const char **outputs;
	const char **settings; /* KEY=VALUE */
	struct profi_read_options reading;
	struct profi_filter filter;
	struct profi_sorting sorting;
	bool is_flat;
};

static const char *checked_output(const char *output)
{
	if (cli_stream_of(output) < 0 && !profi_format_of(output))
		cli_misused(&cli_report, "\"%s\" is not stdout, stderr or a path that ends in %s",
			    profi_show(output).text, PROFI_FORMAT_LIST);
	return output;
}

static const char *checked_setting(const char *setting)
{
	if (*setting == '=' || !strchr(setting, '='))
		cli_misused(&cli_report, "--set takes KEY=VALUE, not \"%s\"",
			    profi_show(setting).text);
	return setting;
}

/* A bare 0.5 could be meant as a half or as half a percent. */
static double share_of(const char *text)
{
	char *end;
	double percent = strtod(text, &end);

	if (end == text || strcmp(end, "%") != 0 || !(percent >= 0 && percent <= 100))
		cli_misused(&cli_report, "--min-share takes 0%% to 100%%, as in 0.5%%, not \"%s\"",
			    profi_show(text).text);
	return percent / 100;
}

static struct profi_sorting sorting_of(const char *key)
{
	enum profi_metric_id id = profi_metric_of(key);

	if (strcmp(key, "name") == 0)
		return (struct profi_sorting){.by = PROFI_BY_NAME};
	if (id == PROFI_NOTHING)
		id = profi_metric_of(profi_phrase_of("%s_s", key).text);
	if (id == PROFI_NOTHING || !(profi_metrics[id].places & PROFI_IN_EVENT))
		cli_misused(&cli_report,
			    "--sort takes name, wall, time, self, calls or another of an event's "
			    "JSON keys, "
			    "not \"%s\"",
			    profi_show(key).text);
	return (struct profi_sorting){.by = id == PROFI_WALL ? PROFI_BY_TIME : PROFI_BY_METRIC,
				      .metric = id};
}

static void add(const char **list, const char *item)
{
	while (*list)
		list++;
	*list = item;
}

static void take_option(struct request *request, int letter)
{
	switch (letter) {
	case 'o':
		add(request->outputs, checked_output(optarg));
		break;
	case 'k':
		request->sorting = sorting_of(optarg);
		break;
	case 'f':
	case 't':
		request->is_flat = letter == 'f';
		break;
	case 's':
		add(request->filter.stages, optarg);
		break;
	case 'n':
		add(request->filter.names, optarg);
		break;
	case 'm':
		request->filter.least_share = share_of(optarg);
		break;
	case '=':
		add(request->settings, checked_setting(optarg));
		break;
	default:
		request->reading.run_prefix = optarg;
	}
}

static int set_metadata(struct profi_profile *profile, const char *setting)
{
	const char *value = strchr(setting, '=') + 1;
	char *name = strndup(setting, (size_t)(value - 1 - setting));
	uint32_t key[3] = {name ? profi_strings_get(&profile->strings, name) : PROFI_NONE};
	uint32_t value_id = profi_strings_get(&profile->strings, value);
	struct profi_metadata *entry = NULL;

	free(name);
	if (key[0] != PROFI_NONE && value_id != PROFI_NONE)
		entry = profi_table_get(&profile->metadata, sizeof *entry, key);
	if (entry)
		entry->value = value_id;
	return entry ? 0 : -ENOMEM;
}

static bool prepare(struct profi_profile *profile, const struct request *request)
{
	int error = profi_filter_apply(profile, &request->filter);

	for (const char *const *setting = request->settings; *setting && !error; setting++)
		error = set_metadata(profile, *setting);
	if (error)
		cli_complain("%s",
			     error == -ENOENT ? "no event passes the filters" : strerror(-error));
	return !error;
}

static bool has_format(const char *output, const char *extension)
{
	return profi_format_of(cli_stream_of(output) < 0 ? output : ".txt") ==
	       profi_format_of(extension);
}

static int write_to(const struct profi_profile *profile, const char *output)
{
	int stream = cli_stream_of(output);

	return stream < 0 ? profi_report_to_path(profile, output)
			  : profi_report_to_fd(profile, profi_format_of(".txt"), stream);
}

static int write_flat(const struct profi_profile *profile, const char *output)
{
	struct profi_profile flat = {.sorting = profile->sorting};
	int error = profi_profile_merge(&flat, profile);

	if (!error)
		error = profi_flatten(&flat);
	if (!error)
		error = write_to(&flat, output);
	profi_profile_free(&flat);
	return error;
}

/* These formats have no place for a remark. */
static void warn_if_filtered(const struct profi_profile *profile, const char *output)
{
	if (!has_format(output, ".csv") && !has_format(output, ".folded"))
		return;
	PROFI_EACH_ITEM (const struct profi_problem, problem, profile->problems)
		if (strcmp(profi_text(profile, problem->kind), "filtered") == 0)
			cli_complain("%s is filtered: %s", profi_show(output).text,
				     profi_show(profi_text(profile, problem->message)).text);
}

static bool write_output(struct profi_profile *profile, const struct request *request,
			 const char *output)
{
	int error;

	/* The page has a sorting of its own. */
	profile->sorting =
		has_format(output, ".html") ? (struct profi_sorting){0} : request->sorting;
	error = request->is_flat && has_format(output, ".txt") ? write_flat(profile, output)
							       : write_to(profile, output);
	if (error)
		cli_complain("cannot write \"%s\": %s", profi_show(output).text, strerror(-error));
	else
		warn_if_filtered(profile, output);
	return !error;
}

/* An output that fails does not cost the others. */
static int report(const struct request *request, char *const *inputs, size_t count)
{
	struct profi_profile profile = {0};
	bool is_ready = profi_inputs_merge(&profile, inputs, count, &request->reading) &&
			prepare(&profile, request);
	int status = is_ready ? CLI_OK : CLI_FAILED;

	for (const char *const *output = request->outputs; is_ready && *output; output++)
		if (!write_output(&profile, request, *output))
			status = CLI_FAILED;
	profi_profile_free(&profile);
	return status;
}

static int run(int argc, char **argv)
{
	const char *lists[4][argc + 1];
	struct request request = {.outputs = lists[0],
				  .settings = lists[1],
				  .reading = cli_read_defaults,
				  .filter = {.stages = lists[2], .names = lists[3]}};
	int letter;

	memset((void *)lists, 0, sizeof lists);
	while ((letter = cli_next_option(&cli_report, argc, argv)) >= 0)
		take_option(&request, letter);
	if (optind == argc)
		cli_misused(&cli_report, "no profile or live folder is given");
	if (!*request.outputs)
		add(request.outputs, "stdout");
	return report(&request, argv + optind, (size_t)(argc - optind));
}

static const struct option options[] = {
	{"output", required_argument, NULL, 'o'},
	{"sort", required_argument, NULL, 'k'},
	{"flat", no_argument, NULL, 'f'},
	{"tree", no_argument, NULL, 't'},
	{"stage", required_argument, NULL, 's'},
	{"name", required_argument, NULL, 'n'},
	{"min-share", required_argument, NULL, 'm'},
	{"set", required_argument, NULL, '='},
	{"run", required_argument, NULL, 'r'},
	{"help", no_argument, NULL, 'h'},
	{0},
};

const struct cli_command cli_report = {
	.name = "report",
	.synopsis = "INPUT... [-o OUTPUT]... [OPTION]...",
	.summary = "merge profiles or live folders into a report of any format",
	.help = "Merges JSON profiles, HTML reports, folders of them and live folders into one\n"
		"report.\n\n"
		"  -o, --output OUTPUT  stdout, stderr, or a path whose extension picks the\n"
		"                       format, as in PROF_OUTPUT [stdout]\n"
		"  --sort KEY           name, or a figure such as self, calls or flops [wall]\n"
		"  --flat, --tree       in text, one row for each event, or the call tree [tree]\n"
		"  --stage PATTERN      only the events of such stages\n"
		"  --name PATTERN       only such events, as in 'MPI_*'\n"
		"  --min-share N%       only events that take at least this much of the run\n"
		"  --set KEY=VALUE      set metadata, as in peak_flops=2.5e12\n" CLI_RUN_HELP,
	.short_options = ":ho:",
	.options = options,
	.run = run,
};
