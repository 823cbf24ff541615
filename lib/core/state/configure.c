/* SPDX-License-Identifier: MIT */
#include "core/state/configure.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/guard.h"
#include "base/process/streams.h"
#include "base/system.h"
#include "base/values.h"
#include "core/state/problems.h"

#define VARIABLE_PREFIX "PROF_"

/* The label is the setting as the user spelt it. */
static int refuse(const char *label, const char *value, const char *why, int error)
{
	char shown[200];

	profi_problem(PROFI_BAD_SETTING, label, NULL, 0, "the value \"%s\" %s; it is ignored",
		      profi_printable(shown, sizeof shown, value), why);
	return error;
}

static int refuse_unknown(const char *label)
{
	profi_problem(PROFI_BAD_SETTING, label, NULL, 0,
		      "there is no such setting; " PROFI_ARGUMENT_PREFIX
		      "help and prof(7) list them");
	return -ENOENT;
}

static bool means_the_same(const struct profi_setting *setting, const char *value)
{
	if (setting->check == profi_check_boolean)
		return profi_truth_of(value) == profi_truth_of(profi_setting_text(setting));
	return strcmp(value, profi_setting_text(setting)) == 0;
}

static int store(struct profi_setting *setting, const char *label, const char *value,
		 enum profi_setting_source source)
{
	const struct profi_name *text;

	if (source < setting->source)
		return 0;
	if (profi_registry.started && setting->is_fixed_at_start && !means_the_same(setting, value))
		return refuse(label, value, "comes too late, as prof has started", -EBUSY);
	text = profi_names_get(&profi_registry.texts, value);
	if (!text)
		return refuse(label, value, "is too large to keep", -ENOMEM);
	PROF_IMPL_STORE(setting->value, text);
	PROF_IMPL_STORE(setting->source, source);
	if (profi_registry.enabled && setting->changed)
		setting->changed();
	return 0;
}

static struct profi_setting *setting_of_variable(const char *variable)
{
	PROFI_EACH_SETTING (setting)
		if (strcmp(variable, setting->variable) == 0)
			return setting;
	return NULL;
}

/* The value is NULL for an argument that has none. */
static int assign(const char *label, const char *value, enum profi_setting_source source)
{
	const char *name =
		source == PROFI_FROM_ARGUMENT ? label + strlen(PROFI_ARGUMENT_PREFIX) : label;
	struct profi_setting *setting = source == PROFI_FROM_ENVIRONMENT ? setting_of_variable(name)
									 : profi_setting_find(name);
	const char *why;
	int error;

	if (!setting)
		return refuse_unknown(label);
	if (!value && source == PROFI_FROM_ARGUMENT && setting->check == profi_check_boolean)
		value = "1";
	if (!value) {
		profi_problem(PROFI_BAD_SETTING, label, NULL, 0,
			      "it needs a value, and is ignored");
		return -EINVAL;
	}
	why = setting->check(value);
	if (why)
		return refuse(label, value, why, -EINVAL);
	profi_lock();
	error = store(setting, label, value, source);
	profi_unlock();
	return error;
}

/* Of NAME=VALUE or NAME. */
static int assign_pair(const char *pair, enum profi_setting_source source)
{
	size_t length = strcspn(pair, "=");
	char label[128];

	(void)snprintf(label, sizeof label, "%.*s",
		       (int)(length < sizeof label ? length : sizeof label), pair);
	return assign(label, pair[length] ? pair + length + 1 : NULL, source);
}

int profi_set(const char *name, const char *value)
{
	PROFI_GUARDED();

	if (name)
		return assign(name, value, PROFI_FROM_PROGRAM);
	profi_problem(PROFI_BAD_SETTING, "", NULL, 0, "the name given to prof_set is NULL");
	return -EINVAL;
}

static bool has_prefix(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

void profi_settings_read_environment(void)
{
	if (profi_is_privileged())
		return;
	profi_registry.is_under_run = secure_getenv(PROFI_RUN_VARIABLE) != NULL;
	for (char **entry = environ; entry && *entry; entry++) {
		const char *equals = strchr(*entry, '=');

		if (has_prefix(*entry, VARIABLE_PREFIX) && equals && equals[1])
			assign_pair(*entry, PROFI_FROM_ENVIRONMENT);
	}
}

void profi_settings_print_help(void)
{
	profi_warn("settings, each as an argument or a variable; prof(7) says more");
	PROFI_EACH_SETTING (row)
		profi_warn("  " PROFI_ARGUMENT_PREFIX "%-14s %-19s %s%s%s%s", row->name,
			   row->variable, row->help, *row->initial ? " [" : "", row->initial,
			   *row->initial ? "]" : "");
}

int profi_settings_read_arguments(int *argc, char **argv)
{
	int kept = 1, first_error = 0;
	bool options_ended = false;

	for (int i = 1; i < *argc; i++) {
		int error = 0;

		options_ended = options_ended || !argv[i] || strcmp(argv[i], "--") == 0;
		if (options_ended || !has_prefix(argv[i], PROFI_ARGUMENT_PREFIX))
			argv[kept++] = argv[i];
		else if (strcmp(argv[i], PROFI_ARGUMENT_PREFIX "help") == 0)
			profi_settings_print_help();
		else if (!profi_is_privileged())
			error = assign_pair(argv[i], PROFI_FROM_ARGUMENT);
		first_error = first_error ? first_error : error;
	}
	if (kept < *argc) {
		argv[kept] = NULL;
		*argc = kept;
	}
	return first_error;
}
