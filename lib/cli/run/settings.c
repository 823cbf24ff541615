/* SPDX-License-Identifier: MIT */
/* Checking settings with the library's own table, and passing them on as variables. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/list.h"
#include "base/process/streams.h"
#include "base/values.h"
#include "cli/run/run.h"
#include "core/outputs/outputs.h"
#include "core/outputs/run_id.h"
#include "core/state/configure.h"

/* The label is the setting as the user spelt it. */
static void check(const struct profi_setting *row, const char *label, const char *value)
{
	const char *why = row->check(value);

	if (!why)
		return;
	cli_complain("%s: the value \"%s\" %s", label, profi_show(value).text, why);
	exit(CLI_FAILED);
}

void cli_run_take_setting(const char *argument)
{
	const char *name = argument + strlen(PROFI_ARGUMENT_PREFIX);
	size_t length = strcspn(name, "=");
	const struct profi_setting *row =
		profi_setting_find(profi_phrase_of("%.*s", (int)length, name).text);
	const char *value = name[length] ? name + length + 1 : "1";

	if (strcmp(name, "help") == 0) {
		profi_streams_note();
		profi_settings_print_help();
		exit(CLI_OK);
	}
	if (!row) {
		cli_complain("there is no setting \"%s\"; try \"prof run --prof-help\"",
			     profi_show(argument).text);
		exit(CLI_FAILED);
	}
	if (!name[length] && row->check != profi_check_boolean)
		cli_misused(&cli_run, "%s needs a value", argument);
	check(row, profi_phrase_of(PROFI_ARGUMENT_PREFIX "%s", row->name).text, value);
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

static void replace(const struct profi_setting *row, char *value)
{
	check(row, row->variable, value);
	cli_run_set(row->variable, value);
	free(value);
}

static void anchor_outputs(const struct profi_setting *row, const char *list, const char *folder)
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
					profi_show(item).text);
			is_relative = false;
		}
		anchored = cli_run_text("%s%s%s%s%s", before ? before : "", before ? "," : "",
					is_relative ? folder : "", is_relative ? "/" : "", item);
		free(before);
	}
	if (anchored)
		replace(row, anchored);
}

/* A wrapper may change its folder before it starts the program. */
static void anchor(const struct profi_setting *row, const char *value)
{
	char folder[PATH_MAX], escaped[2 * PATH_MAX];

	if (!getcwd(folder, sizeof folder))
		return;
	escape(escaped, folder);
	if (row->path == PROFI_OUTPUT_LIST)
		anchor_outputs(row, value, escaped);
	else if (row->path == PROFI_OUTPUT_PATH && is_relative_file(value))
		replace(row, cli_run_text("%s/%s", escaped, value));
	else if (row->path == PROFI_PLAIN_PATH && value[0] != '/')
		replace(row, cli_run_text("%s/%s", folder, value));
}

void cli_run_settle_settings(void)
{
	PROFI_EACH_SETTING (row) {
		const char *value = getenv(row->variable);

		/* As for the library, an empty variable is as good as none. */
		if (value && *value) {
			check(row, row->variable, value);
			anchor(row, value);
		} else if (row->under_run) {
			cli_run_set(row->variable, row->under_run);
		}
	}
	/* A prof run inside another is a part of that one. */
	if (!profi_command_read(&(struct profi_command){0}))
		cli_run_set(PROFI_RUN_VARIABLE, profi_command_new().text);
}
