/* SPDX-License-Identifier: MIT */
#include "core/state/settings.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/escape.h"
#include "base/guard.h"
#include "base/streams.h"
#include "base/system.h"
#include "base/values.h"
#include "core/process/life.h"
#include "core/process/outputs.h"
#include "core/record/switches.h"
#include "core/state/problems.h"
#include "core/state/registry.h"
#include "services/counters/counters.h"

#define VARIABLE_PREFIX "PROF_"

/* A later one beats an earlier one. */
enum source {
	FROM_PROGRAM,
	FROM_ENVIRONMENT,
	FROM_ARGUMENT,
};

static const struct profi_setting_row table[PROFI_SETTING_COUNT] = {
	[PROFI_SET_OUTPUT] = {"output", "PROF_OUTPUT", "stderr", profi_outputs_check,
			      profi_outputs_prepare, false,
			      "stderr, stdout, none or paths, separated by commas"},
	[PROFI_SET_ENABLE] = {"enable", "PROF_ENABLE", "1", profi_check_boolean, NULL, true,
			      "0 records and writes nothing"},
	[PROFI_SET_STRICT] = {"strict", "PROF_STRICT", "0", profi_check_boolean, NULL, false,
			      "1 aborts at the first misuse"},
	[PROFI_SET_CLOCK] = {"clock", "PROF_CLOCK", "auto", profi_check_clock, NULL, true,
			     "auto, counter or monotonic"},
	[PROFI_SET_EVENTS_OFF] = {"events-off", "PROF_EVENTS_OFF", "", profi_check_list,
				  profi_switches_apply_all, false,
				  "patterns of events not to record"},
	[PROFI_SET_CLASSES_OFF] = {"classes-off", "PROF_CLASSES_OFF", "", profi_check_list,
				   profi_switches_apply_all, false,
				   "patterns of classes not to record"},
	[PROFI_SET_MPI_MERGE] = {"mpi-merge", "PROF_MPI_MERGE", "1", profi_check_boolean, NULL,
				 false, "0 never communicates, and gives each rank its own output"},
	[PROFI_SET_DEVICE] = {"device", "PROF_DEVICE", "", profi_check_device, NULL, false,
			      "the number of the device to pick"},
	[PROFI_SET_NDEVICES] = {"ndevices", "PROF_NDEVICES", "", profi_check_device_count, NULL,
				false, "N[,SKIP]: a node's ranks take turns on N devices"},
	[PROFI_SET_PAPI] = {"papi", "PROF_PAPI", "", profi_counters_check, NULL, true,
			    "PAPI events to count, separated by commas"},
	[PROFI_SET_PAPI_FLOPS] = {"papi-flops", "PROF_PAPI_FLOPS", "", profi_check_one_counter,
				  NULL, true, "the PAPI event that gives the flops"},
	[PROFI_SET_LIVE] =
		{"live", "PROF_LIVE", "", profi_check_path, NULL, true,
		 "a folder for a profile that is readable during the run, and after any death"},
	[PROFI_SET_TRACE] = {"trace", "PROF_TRACE", "", profi_check_trace, NULL, true,
			     "a timeline: a .json path, or stderr or a .txt path for a log"},
	[PROFI_SET_TRACE_MAX] = {"trace-max", "PROF_TRACE_MAX", "64M", profi_check_size, NULL, true,
				 "the most bytes of timeline"},
	[PROFI_SET_MEMORY] = {"memory", "PROF_MEMORY", "0", profi_check_boolean, NULL, true,
			      "1 measures resident memory at each START and STOP"},
	[PROFI_SET_SAMPLE_HZ] = {"sample-hz", "PROF_SAMPLE_HZ", "0", profi_check_rate, NULL, true,
				 "samples a second of which threads are in which event"},
	[PROFI_SET_SAMPLE_THREADS] =
		{"sample-threads", "PROF_SAMPLE_THREADS", "all", profi_check_thread_filter, NULL,
		 true, "those to sample: all, or one or both of workers,unthrottled"},
	[PROFI_SET_BUDGET] = {"budget", "PROF_BUDGET", "0", profi_check_percentage, NULL, true,
			      "such as 1%: events too short for it are timed on a sample of calls"},
};

static struct {
	const struct profi_name *value;
	enum source source;
} current[PROFI_SETTING_COUNT];

static bool is_under_run;

const struct profi_setting_row *profi_setting_row(enum profi_setting_id id)
{
	return &table[id];
}

bool profi_is_under_run(void)
{
	return is_under_run;
}

const char *profi_setting(enum profi_setting_id id)
{
	const struct profi_name *value = PROFI_LOAD(current[id].value);

	return value ? value->text : table[id].initial;
}

const char *profi_setting_named(const char *name)
{
	PROFI_GUARDED();

	profi_ensure_started();
	for (enum profi_setting_id id = 0; id < PROFI_SETTING_COUNT; id++)
		if (strcmp(name, table[id].name) == 0)
			return profi_setting(id);
	return NULL;
}

bool profi_setting_is_on(enum profi_setting_id id)
{
	return profi_truth_of(profi_setting(id)) == 1;
}

uint64_t profi_setting_size(enum profi_setting_id id)
{
	return profi_size_of(profi_setting(id));
}

double profi_setting_real(enum profi_setting_id id)
{
	const char *value = profi_setting(id);

	return profi_take_real(&value);
}

enum profi_clock_choice profi_settings_clock(void)
{
	return profi_clock_choice_of(profi_setting(PROFI_SET_CLOCK));
}

bool profi_settings_strict(void)
{
	const char *value = PROFI_LOAD(profi_registry.started)
				    ? NULL
				    : secure_getenv(table[PROFI_SET_STRICT].variable);

	return value && *value ? profi_truth_of(value) == 1 : profi_setting_is_on(PROFI_SET_STRICT);
}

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

static bool means_the_same(enum profi_setting_id id, const char *value)
{
	if (table[id].check == profi_check_boolean)
		return profi_truth_of(value) == profi_truth_of(profi_setting(id));
	return strcmp(value, profi_setting(id)) == 0;
}

static int store(enum profi_setting_id id, const char *label, const char *value, enum source source)
{
	const struct profi_name *text;

	if (source < current[id].source)
		return 0;
	if (profi_registry.started && table[id].is_fixed_at_start && !means_the_same(id, value))
		return refuse(label, value, "comes too late, as prof has started", -EBUSY);
	text = profi_names_get(&profi_registry.texts, value);
	if (!text)
		return refuse(label, value, "is too large to keep", -ENOMEM);
	PROF_IMPL_STORE(current[id].value, text);
	current[id].source = source;
	if (profi_registry.enabled && table[id].changed)
		table[id].changed();
	return 0;
}

/* The value is NULL for an argument that has none. */
static int assign(const char *label, const char *value, enum source source)
{
	const char *name = source == FROM_ARGUMENT ? label + strlen(PROFI_ARGUMENT_PREFIX) : label;
	enum profi_setting_id id = 0;
	const char *why;
	int error;

	while (id < PROFI_SETTING_COUNT &&
	       strcmp(name, source == FROM_ENVIRONMENT ? table[id].variable : table[id].name) != 0)
		id++;
	if (id == PROFI_SETTING_COUNT)
		return refuse_unknown(label);
	if (!value && source == FROM_ARGUMENT && table[id].check == profi_check_boolean)
		value = "1";
	if (!value) {
		profi_problem(PROFI_BAD_SETTING, label, NULL, 0,
			      "it needs a value, and is ignored");
		return -EINVAL;
	}
	why = table[id].check(value);
	if (why)
		return refuse(label, value, why, -EINVAL);
	profi_lock();
	error = store(id, label, value, source);
	profi_unlock();
	return error;
}

/* Of NAME=VALUE or NAME. */
static int assign_pair(const char *pair, enum source source)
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
		return assign(name, value, FROM_PROGRAM);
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
	is_under_run = secure_getenv(PROFI_RUN_VARIABLE) != NULL;
	for (char **entry = environ; entry && *entry; entry++) {
		const char *equals = strchr(*entry, '=');

		if (has_prefix(*entry, VARIABLE_PREFIX) && equals && equals[1])
			assign_pair(*entry, FROM_ENVIRONMENT);
	}
}

void profi_settings_print_help(void)
{
	profi_warn("settings, each as an argument or a variable; prof(7) says more");
	for (const struct profi_setting_row *row = table; row < table + PROFI_SETTING_COUNT; row++)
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
			error = assign_pair(argv[i], FROM_ARGUMENT);
		first_error = first_error ? first_error : error;
	}
	if (kept < *argc) {
		argv[kept] = NULL;
		*argc = kept;
	}
	return first_error;
}
