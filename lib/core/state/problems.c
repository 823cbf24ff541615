/* SPDX-License-Identifier: MIT */
#include "core/state/problems.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/escape.h"
#include "base/guard.h"
#include "base/process/stack.h"
#include "base/process/streams.h"
#include "base/values.h"
#include "core/state/job.h"

enum {
	MAX_WARNINGS = 100,
	MAX_NAMES_PER_KIND = 10000,
	MESSAGE_SIZE = 768,
	MARKING_MISUSES = 3,
};

struct profi_setting profi_strict_setting = PROFI_SETTING(
	"strict", "PROF_STRICT", "0", profi_check_boolean, "1 aborts at the first misuse");

/* Misuse, which aborts under PROF_STRICT. The first three also put a mark on their event. */
static const char *const misuses[] = {PROFI_STRAY_STOP, PROFI_OVERLAP,  PROFI_LEFT_OPEN,
				      PROFI_STRAY_POP,  PROFI_BAD_NAME, PROFI_BAD_HANDLE,
				      PROFI_BAD_FLOPS,  PROFI_BAD_BYTES};

static struct {
	uint32_t named[PROFI_MAX_PROBLEM_KINDS];
	unsigned warnings;
	bool has_dropped_calls; /* a START, a push or a name: what follows only seems misuse */
} problems;

static bool is_among(const char *kind, size_t first_misuses)
{
	while (first_misuses && strcmp(kind, misuses[first_misuses - 1]) != 0)
		first_misuses--;
	return first_misuses != 0;
}

/* The key is copied, since its module may be unloaded. It takes no memory that could run out. */
static uint32_t number_of(const char *kind)
{
	char(*keys)[PROFI_PROBLEM_KEY_SIZE] = profi_registry.problem_keys;
	uint32_t number = 0;

	while (number < PROFI_MAX_PROBLEM_KINDS - 1 && *keys[number] &&
	       strcmp(keys[number], kind) != 0)
		number++;
	if (!*keys[number])
		(void)snprintf(keys[number], sizeof *keys, "%s", kind);
	return number;
}

static struct profi_problem_record *find(const char *kind, const char *name)
{
	const struct profi_name *text = profi_names_find(&profi_registry.texts, name);
	struct profi_problem_record *record = text ? text->problems : NULL;

	while (record && strcmp(profi_registry.problem_keys[record->kind], kind) != 0)
		record = record->same_name;
	return record;
}

static bool add_record(uint32_t kind, const char *name, const char *message)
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

struct occurrence {
	const char *kind, *name, *file, *format;
	int line;
	va_list arguments;
	bool aborts;
};

/* The first of its kind and name, or one that aborts. */
static void describe(void *arg)
{
	struct occurrence *it = arg;
	struct profi_problem_record *record;
	char message[MESSAGE_SIZE];
	unsigned warning = 0;

	/* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the caller has started it */
	(void)vsnprintf(message, sizeof message, it->format, it->arguments);
	append_place(message, it->file, it->line);
	profi_lock();
	record = find(it->kind, it->name);
	if (record)
		record->count++;
	else if (add_record(number_of(it->kind), it->name, message) ||
		 profi_registry.nameless_problems[number_of(it->kind)]++ == 0)
		warning = ++problems.warnings;
	if (!record && is_among(it->kind, MARKING_MISUSES))
		flag_event(it->name);
	profi_registry.edits++;
	profi_unlock();

	/* Outside the lock: stderr may block. */
	if (it->aborts)
		warn(it->kind, it->name, message);
	else if (warning && !profi_job_is_quiet())
		warn_within_limit(warning, it->kind, it->name, message);
}

void profi_problem(const char *kind, const char *name, const char *file, int line,
		   const char *format, ...)
{
	PROFI_GUARDED();
	struct occurrence it = {kind, name, file, format, .line = line};
	struct profi_problem_record *record;

	it.aborts = is_among(kind, sizeof misuses / sizeof *misuses) &&
		    profi_setting_will_be_on(&profi_strict_setting);
	profi_lock();
	it.aborts = it.aborts && !problems.has_dropped_calls;
	if (strcmp(kind, PROFI_OUT_OF_MEMORY) == 0 || strcmp(kind, PROFI_NAME_LIMIT) == 0)
		problems.has_dropped_calls = true;
	record = it.aborts ? NULL : find(kind, name);
	if (record) {
		record->count++;
		profi_registry.edits++;
	}
	profi_unlock();
	if (record)
		return;
	va_start(it.arguments, format);
	profi_on_spare_stack(describe, &it);
	va_end(it.arguments);
	if (it.aborts)
		abort();
}

/* The number of the warning to give, or 0 if this rank has given it already. */
static unsigned next_warning(const char *kind, const char *name)
{
	unsigned number = 0;

	profi_lock();
	if (strcmp(kind, PROFI_RANK_MISSING) != 0 && !find(kind, name))
		number = ++problems.warnings;
	profi_unlock();
	return number;
}

void profi_problems_warn_of_others(const struct profi_profile *merged)
{
	PROFI_EACH_ITEM (const struct profi_problem, problem, merged->problems) {
		const char *kind = profi_text(merged, problem->kind);
		const char *name = profi_text(merged, problem->name);
		unsigned number = next_warning(kind, name);

		if (number)
			warn_within_limit(number, kind, name, profi_text(merged, problem->message));
	}
}

void profi_problems_warn_of_withheld(void)
{
	unsigned number = 0;

	/* No lock: records are only ever put in front, and these fields never change. */
	for (const struct profi_problem_record *record = PROFI_LOAD(profi_registry.problems);
	     record; record = record->next)
		if (record->is_withheld)
			warn_within_limit(++number, profi_registry.problem_keys[record->kind],
					  record->name->text, record->message->text);
}

void profi_module_problem(const char *kind, const char *name, const char *why)
{
	profi_problem(kind, name, NULL, 0, "%s", why);
}

void profi_problem_no_memory(const char *name)
{
	profi_problem(PROFI_OUT_OF_MEMORY, name, NULL, 0, "dropped for want of memory");
}

bool profi_problem_is_known(const char *kind, const char *name)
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
		error = profi_profile_add_problem(profile, registry->problem_keys[record->kind],
						  record->name->text, record->message->text,
						  record->count);
	for (int kind = 0; kind < PROFI_MAX_PROBLEM_KINDS && !error; kind++)
		if (registry->nameless_problems[kind])
			error = profi_profile_add_problem(profile, registry->problem_keys[kind], "",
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
