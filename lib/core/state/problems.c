/* SPDX-License-Identifier: MIT */
#include "core/state/problems.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "base/guard.h"
#include "base/streams.h"
#include "core/process/job.h"
#include "core/state/registry.h"
#include "core/state/settings.h"

enum {
	MAX_WARNINGS = 100,
	MAX_NAMES_PER_KIND = 10000,
	MESSAGE_SIZE = 768,
};

static const struct {
	const char *key;
	bool is_misuse;
	bool flags_event;
} kinds[PROFI_PROBLEM_KINDS] = {
	[PROFI_STRAY_STOP] = {"stray_stop", true, true},
	[PROFI_OVERLAP] = {"overlap", true, true},
	[PROFI_LEFT_OPEN] = {"left_open", true, true},
	[PROFI_STRAY_POP] = {"stray_pop", true, false},
	[PROFI_BAD_NAME] = {"bad_name", true, false},
	[PROFI_BAD_HANDLE] = {"bad_handle", true, false},
	[PROFI_BAD_FLOPS] = {"bad_flops", true, false},
	[PROFI_BAD_BYTES] = {"bad_bytes", true, false},
	[PROFI_NAME_LIMIT] = {"name_limit", false, false},
	[PROFI_DEPTH_LIMIT] = {"depth_limit", false, false},
	[PROFI_TREE_LIMIT] = {"tree_limit", false, false},
	[PROFI_OUT_OF_MEMORY] = {"out_of_memory", false, false},
	[PROFI_CLOCK_BACKWARDS] = {"clock_backwards", false, false},
	[PROFI_BAD_SETTING] = {"bad_setting", false, false},
	[PROFI_OUTPUT_FAILED] = {"output_failed", false, false},
	[PROFI_UNCOUNTED] = {"uncounted", false, false},
	[PROFI_RANK_MISSING] = {"rank_missing", false, false},
	[PROFI_DEVICE_BAD_TIME] = {"device_bad_time", false, false},
	[PROFI_DEVICE_UNTIMED] = {"device_untimed", false, false},
	[PROFI_DEVICE_FAILED] = {"device_failed", false, false},
	[PROFI_DEVICE_UNFINISHED] = {"device_unfinished", false, false},
	[PROFI_DEVICE_LIMIT] = {"device_limit", false, false},
	[PROFI_COUNTER_UNAVAILABLE] = {"counter_unavailable", false, false},
	[PROFI_COUNTER_BACKWARDS] = {"counter_backwards", false, false},
	[PROFI_TRACE_DROPPED] = {"trace_dropped", false, false},
	[PROFI_UNFINISHED] = {"unfinished", false, false},
	[PROFI_LIVE_FAILED] = {"live_failed", false, false},
	[PROFI_UNSAMPLED] = {"unsampled", false, false},
	[PROFI_OVER_BUDGET] = {"over_budget", false, false},
};

static struct {
	uint32_t named[PROFI_PROBLEM_KINDS];
	unsigned warnings;
} problems;

static struct profi_problem_record *find(enum profi_problem_kind kind, const char *name)
{
	const struct profi_name *text = profi_names_find(&profi_registry.texts, name);
	struct profi_problem_record *record = text ? text->problems : NULL;

	while (record && record->kind != kind)
		record = record->same_name;
	return record;
}

static bool add_record(enum profi_problem_kind kind, const char *name, const char *message)
{
	struct profi_problem_record first = {.next = profi_registry.problems,
					     .kind = kind,
					     .count = 1,
					     .is_withheld = profi_job_is_quiet()};
	struct profi_problem_record *record;

	if (problems.named[kind] == MAX_NAMES_PER_KIND)
		return false;
	first.name = profi_names_get(&profi_registry.texts, name);
	first.message = profi_names_get(&profi_registry.texts, message);
	if (!first.name || !first.message)
		return false;
	record = profi_arena_take(&profi_registry.arena, sizeof *record);
	if (!record)
		return false;
	first.same_name = first.name->problems;
	*record = first;
	problems.named[kind]++;
	PROF_IMPL_STORE(profi_registry.problems, record);
	PROF_IMPL_STORE(first.name->problems, record);
	return true;
}

static void flag_event(const char *name)
{
	struct profi_name *event = profi_names_find(&profi_registry.events, name);

	if (event)
		event->misused = true;
}

static void append_place(char *message, const char *file, int line)
{
	size_t length = strlen(message);
	char shown[256];

	if (file)
		(void)snprintf(message + length, MESSAGE_SIZE - length, " (%s:%d)",
			       profi_printable(shown, sizeof shown, file), line);
}

static void warn(const char *kind, const char *name, const char *message)
{
	char shown[200];

	if (*name)
		profi_warn("%s \"%s\": %s", kind, profi_printable(shown, sizeof shown, name),
			   message);
	else
		profi_warn("%s: %s", kind, message);
}

/* The number says how many warnings there have been, this one included. */
static void warn_within_limit(unsigned number, const char *kind, const char *name,
			      const char *message)
{
	if (number < MAX_WARNINGS)
		warn(kind, name, message);
	else if (number == MAX_WARNINGS)
		profi_warn("further problems are listed only in the report");
}

/* Once a START, a push or a name has been dropped, what follows only seems to be misuse. */
static bool has_dropped_calls(void)
{
	return problems.named[PROFI_OUT_OF_MEMORY] ||
	       profi_registry.nameless_problems[PROFI_OUT_OF_MEMORY] ||
	       problems.named[PROFI_NAME_LIMIT];
}

void profi_problem(enum profi_problem_kind kind, const char *name, const char *file, int line,
		   const char *format, ...)
{
	PROFI_GUARDED();
	bool aborts = kinds[kind].is_misuse && profi_settings_strict();
	struct profi_problem_record *record;
	char message[MESSAGE_SIZE];
	unsigned warning = 0;
	va_list arguments;

	profi_lock();
	aborts = aborts && !has_dropped_calls();
	record = find(kind, name);
	profi_registry.edits++;
	if (!record || aborts) {
		va_start(arguments, format);
		(void)vsnprintf(message, sizeof message, format, arguments);
		va_end(arguments);
		append_place(message, file, line);
	}
	if (record)
		record->count++;
	else if (add_record(kind, name, message) || profi_registry.nameless_problems[kind]++ == 0)
		warning = ++problems.warnings;
	if (!record && kinds[kind].flags_event)
		flag_event(name);
	profi_unlock();

	/* Outside the lock: stderr may block. */
	if (aborts) {
		warn(kinds[kind].key, name, message);
		abort();
	}
	if (warning && !profi_job_is_quiet())
		warn_within_limit(warning, kinds[kind].key, name, message);
}

/* The number of the warning to give, or 0 if this rank has given it already. */
static unsigned next_warning(const char *key, const char *name)
{
	enum profi_problem_kind kind = 0;
	unsigned number = 0;

	while (kind < PROFI_PROBLEM_KINDS && strcmp(kinds[kind].key, key) != 0)
		kind++;
	profi_lock();
	if (kind != PROFI_RANK_MISSING && !find(kind, name))
		number = ++problems.warnings;
	profi_unlock();
	return number;
}

void profi_problems_warn_of_others(const struct profi_profile *merged)
{
	const struct profi_problem *all = merged->problems.items;

	for (uint32_t i = 0; i < merged->problems.count; i++) {
		const char *kind = profi_text(merged, all[i].kind);
		const char *name = profi_text(merged, all[i].name);
		unsigned number = next_warning(kind, name);

		if (number)
			warn_within_limit(number, kind, name, profi_text(merged, all[i].message));
	}
}

void profi_problems_warn_of_withheld(void)
{
	unsigned number = 0;

	/* No lock: records are only ever put in front, and these fields never change. */
	for (const struct profi_problem_record *record = PROFI_LOAD(profi_registry.problems);
	     record; record = record->next)
		if (record->is_withheld)
			warn_within_limit(++number, kinds[record->kind].key, record->name->text,
					  record->message->text);
}

void profi_problem_no_memory(const char *name)
{
	profi_problem(PROFI_OUT_OF_MEMORY, name, NULL, 0, "dropped for want of memory");
}

const char *profi_problem_key(enum profi_problem_kind kind)
{
	return kinds[kind].key;
}

bool profi_problem_is_known(enum profi_problem_kind kind, const char *name)
{
	bool known;

	profi_lock();
	known = find(kind, name) != NULL;
	profi_unlock();
	return known;
}

int profi_problems_collect(const struct profi_registry *registry, struct profi_profile *profile)
{
	int error = 0;

	for (const struct profi_problem_record *record = registry->problems; record && !error;
	     record = record->next)
		error = profi_profile_add_problem(profile, kinds[record->kind].key,
						  record->name->text, record->message->text,
						  record->count);
	for (int kind = 0; kind < PROFI_PROBLEM_KINDS && !error; kind++)
		if (registry->nameless_problems[kind])
			error = profi_profile_add_problem(profile, kinds[kind].key, "",
							  "there was no room to keep these by name",
							  registry->nameless_problems[kind]);
	return error;
}

void profi_problems_forget(void)
{
	for (struct profi_problem_record *record = profi_registry.problems; record;
	     record = record->next) {
		struct profi_name *event =
			profi_names_find(&profi_registry.events, record->name->text);

		record->name->problems = NULL;
		if (event)
			event->misused = false;
	}
	profi_registry.problems = NULL;
	memset(profi_registry.nameless_problems, 0, sizeof profi_registry.nameless_problems);
	memset(&problems, 0, sizeof problems);
}
