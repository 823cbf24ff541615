/* SPDX-License-Identifier: MIT */
/* Checking settings with the library's own table, and passing them on as variables. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/list.h"
#include "base/streams.h"
#include "base/values.h"
#include "cli/run/run.h"
#include "core/process/outputs.h"
#include "core/state/settings.h"

/* The label is the setting as the user spelt it. */
static void check(const struct profi_setting_row *row, const char *label, const char *value)
{
	const char *why = row->check(value);

	if (!why)
		return;
	cli_complain("%s: the value \"%s\" %s", label, cli_show(value).text, why);
	exit(CLI_FAILED);
}

static const struct profi_setting_row *find_row(const char *name, size_t length)
{
	for (enum profi_setting_id id = 0; id < PROFI_SETTING_COUNT; id++) {
		const struct profi_setting_row *row = profi_setting_row(id);

		if (strlen(row->name) == length && strncmp(row->name, name, length) == 0)
			return row;
	}
	return NULL;
}

void cli_run_take_setting(const char *argument)
{
	const char *name = argument + strlen(PROFI_ARGUMENT_PREFIX);
	size_t length = strcspn(name, "=");
	const struct profi_setting_row *row = find_row(name, length);
	const char *value = name[length] ? name + length + 1 : "1";
	char *label;

	if (strcmp(name, "help") == 0) {
		profi_streams_note();
		profi_settings_print_help();
		exit(CLI_OK);
	}
	if (!row) {
		cli_complain("there is no setting \"%s\"; try \"prof run --prof-help\"",
			     cli_show(argument).text);
		exit(CLI_FAILED);
	}
	if (!name[length] && row->check != profi_check_boolean)
		cli_misused(&cli_run, "%s needs a value", argument);
	label = cli_run_text(PROFI_ARGUMENT_PREFIX "%s", row->name);
	check(row, label, value);
	free(label);
	cli_run_set(row->variable, value);
}

static bool is_relative_file(const char *item)
{
	return item[0] != '/' && strcmp(item, "stderr") != 0;
}

/* In the paths of outputs and traces, a percent sign stands for itself only if it is doubled. */
static void escape(char *escaped, const char *folder)
{
	for (; *folder; folder++) {
		if (*folder == '%')
			*escaped++ = '%';
		*escaped++ = *folder;
	}
	*escaped = '\0';
}

static void replace(enum profi_setting_id id, char *value)
{
	const struct profi_setting_row *row = profi_setting_row(id);

	check(row, row->variable, value);
	cli_run_set(row->variable, value);
	free(value);
}

static void anchor_outputs(const char *list, const char *folder)
{
	char item[PROFI_ITEM_SIZE], *anchored = NULL;

	while (profi_list_next(&list, item)) {
		bool is_relative = item[0] != '/' && profi_outputs_targets(item) == PROFI_TO_FILES;
		char *before = anchored;

		if (is_relative && strchr(folder, ',')) {
			if (cli_run_speaks())
				cli_complain(
					"this folder's path has a comma, so \"%s\" is relative "
					"to wherever the program works",
					cli_show(item).text);
			is_relative = false;
		}
		anchored = cli_run_text("%s%s%s%s%s", before ? before : "", before ? "," : "",
					is_relative ? folder : "", is_relative ? "/" : "", item);
		free(before);
	}
	if (anchored)
		replace(PROFI_SET_OUTPUT, anchored);
}

/* As for the library, an empty variable is as good as none. */
static const char *given(enum profi_setting_id id)
{
	const char *value = getenv(profi_setting_row(id)->variable);

	return value && *value ? value : NULL;
}

/* A wrapper may change its folder before it starts the program. */
static void anchor_paths(void)
{
	const char *outputs = given(PROFI_SET_OUTPUT), *trace = given(PROFI_SET_TRACE),
		   *live = given(PROFI_SET_LIVE);
	char folder[PATH_MAX], escaped[2 * PATH_MAX];

	if (!getcwd(folder, sizeof folder))
		return;
	escape(escaped, folder);
	if (outputs)
		anchor_outputs(outputs, escaped);
	if (trace && is_relative_file(trace))
		replace(PROFI_SET_TRACE, cli_run_text("%s/%s", escaped, trace));
	if (live && live[0] != '/')
		replace(PROFI_SET_LIVE, cli_run_text("%s/%s", folder, live));
}

void cli_run_settle_settings(void)
{
	for (enum profi_setting_id id = 0; id < PROFI_SETTING_COUNT; id++) {
		const char *value = given(id);

		if (value)
			check(profi_setting_row(id), profi_setting_row(id)->variable, value);
	}
	anchor_paths();
	cli_run_set(PROFI_RUN_VARIABLE, "1");
}
