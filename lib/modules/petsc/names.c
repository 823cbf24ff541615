/* SPDX-License-Identifier: MIT */
/*
 * From PETSc's numbers to names. An event is registered with prof at its first call, so that
 * PetscInitialize does not start prof, and the hundreds that never run cost it nothing.
 */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/phrase.h"
#include "modules/petsc/module.h"

/* They never move, as other threads may be reading. Only the pages in use take memory. */
struct profi_petsc_name *profi_petsc_events;
static struct profi_petsc_name *stages, *classes;
static int event_count, stage_count, class_count;

bool profi_petsc_prepare_names(void)
{
	profi_petsc_events = calloc(PROFI_PETSC_MAX_NAMES, 3 * sizeof *profi_petsc_events);
	if (!profi_petsc_events)
		return false;
	stages = profi_petsc_events + PROFI_PETSC_MAX_NAMES;
	classes = stages + PROFI_PETSC_MAX_NAMES;
	return true;
}

/* PETSc indents some names for its flat table. In a tree, that would show a false depth. */
static char *copy_trimmed(const char *text)
{
	size_t length;

	text += strspn(text, " \t");
	for (length = strlen(text); length && strchr(" \t", text[length - 1]);)
		length--;
	return length ? strndup(text, length) : NULL;
}

/* PETSc gives a name that it knows its old number. Without memory, the number has to do. */
static void add(struct profi_petsc_name *names, int *count, int id, const char *text, int class_id)
{
	PROFI_KEEP_ERRNO();

	if ((unsigned)id >= PROFI_PETSC_MAX_NAMES || names[id].text || !text)
		return;
	names[id].class_id = class_id;
	PROF_IMPL_STORE(names[id].text, copy_trimmed(text));
	if (id >= PROFI_LOAD(*count))
		PROF_IMPL_STORE(*count, id + 1);
}

void profi_petsc_name_class(int class_id, const char *name)
{
	add(classes, &class_count, class_count, name, class_id);
}

void profi_petsc_name_event(int id, const char *name, int class_id)
{
	add(profi_petsc_events, &event_count, id, name, class_id);
}

void profi_petsc_name_stage(int stage, const char *name)
{
	add(stages, &stage_count, stage, name, 0);
}

static void forget(struct profi_petsc_name *names, int *count)
{
	for (int id = 0; id < *count; id++)
		free(names[id].text);
	memset(names, 0, (size_t)*count * sizeof *names);
	*count = 0;
}

void profi_petsc_forget_names(void)
{
	forget(profi_petsc_events, &event_count);
	forget(stages, &stage_count);
	forget(classes, &class_count);
}

const char *profi_petsc_stage_name(int stage)
{
	if (stage == 0)
		return "main";
	profi_petsc_name_stage(stage, profi_phrase_of("PETSc stage %d", stage).text);
	return stage < PROFI_LOAD(stage_count) && stages[stage].text ? stages[stage].text
								     : "PETSc stage";
}

static const char *class_name(int class_id)
{
	for (int i = 0; i < PROFI_LOAD(class_count); i++)
		if (classes[i].class_id == class_id && classes[i].text)
			return classes[i].text;
	return "PETSc";
}

/* Events whose names differed only in their blanks stay apart, as "name" and "name (2)". */
static struct profi_phrase suffix_of(int id)
{
	int namesakes = 0;

	for (int earlier = 0; earlier < id; earlier++) {
		const char *text = PROFI_LOAD(profi_petsc_events[earlier].text);

		namesakes += text && strcmp(text, profi_petsc_events[id].text) == 0;
	}
	return namesakes ? profi_phrase_of(" (%d)", namesakes + 1) : (struct profi_phrase){""};
}

/* The stage is NULL for the event's plain name. */
static prof_event_t register_event(int id, const char *stage)
{
	PROFI_KEEP_ERRNO();
	const struct profi_petsc_name *name;
	prof_event_t event;
	char *text;

	if (!profi_self())
		return 0;
	if ((unsigned)id >= PROFI_PETSC_MAX_NAMES) {
		profi_core()->module_problem(id < 0 ? PROFI_BAD_HANDLE : PROFI_NAME_LIMIT, "PETSc",
					     "an event's number is not from 0 to 65535; its calls "
					     "are not recorded");
		return 0;
	}
	profi_petsc_name_event(id, profi_phrase_of("PETSc event %d", id).text, 0);
	name = &profi_petsc_events[id];
	if (!name->text || asprintf(&text, stage ? "%s%s (in %s)" : "%s%s", name->text,
				    suffix_of(id).text, stage) < 0) {
		profi_core()->module_problem(PROFI_OUT_OF_MEMORY, "PETSc",
					     "a call is dropped, for want of memory for its name");
		return 0;
	}
	event = prof_event(text);
	free(text);
	if (event) {
		prof_set_class(event, class_name(name->class_id));
		profi_core()->give_trait(event, PROFI_NEEDS_NO_READING);
	}
	return event;
}

prof_event_t profi_petsc_event(int id)
{
	prof_event_t event = profi_petsc_known_event(id);

	if (!event && (event = register_event(id, NULL)))
		PROF_IMPL_STORE(profi_petsc_events[id].event, event);
	return event;
}

prof_event_t profi_petsc_event_apart(int id, int stage)
{
	return register_event(id, profi_petsc_stage_name(stage));
}
