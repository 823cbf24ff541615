/* SPDX-License-Identifier: MIT */
#include "core/record/switches.h"

#include <errno.h>
#include <fnmatch.h>

#include "base/guard.h"
#include "base/list.h"
#include "base/process/stack.h"
#include "base/values.h"
#include "core/record/edges.h"
#include "core/record/log.h"
#include "core/state/lookup.h"

struct rule {
	struct rule *older;
	const struct profi_name *pattern;
	bool is_for_class;
	bool on;
};

struct profi_setting profi_events_off_setting =
	PROFI_SETTING("events-off", "PROF_EVENTS_OFF", "", profi_check_list,
		      "patterns of events not to record", .changed = profi_switches_apply_all);

struct profi_setting profi_classes_off_setting =
	PROFI_SETTING("classes-off", "PROF_CLASSES_OFF", "", profi_check_list,
		      "patterns of classes not to record", .changed = profi_switches_apply_all);

void (*profi_edge_reader)(void);

static struct rule *newest_rule;

static bool list_matches(const char *patterns, const char *text)
{
	char pattern[PROFI_ITEM_SIZE];

	while (profi_list_next(&patterns, pattern))
		if (fnmatch(pattern, text, 0) == 0)
			return true;
	return false;
}

static bool matches(const struct rule *rule, const struct profi_name *event)
{
	const struct profi_name *subject = rule->is_for_class ? event->class_name : event;

	return subject && fnmatch(rule->pattern->text, subject->text, 0) == 0;
}

/* A setting is the word of whoever runs the program, so no rule in the code overrides it. */
static bool is_off(const struct profi_name *event)
{
	const struct profi_name *class_name = event->class_name;

	if (list_matches(profi_setting_text(&profi_events_off_setting), event->text) ||
	    (class_name &&
	     list_matches(profi_setting_text(&profi_classes_off_setting), class_name->text)))
		return true;
	for (const struct rule *rule = newest_rule; rule; rule = rule->older)
		if (matches(rule, event))
			return !rule->on;
	return false;
}

static void apply(void *arg)
{
	struct profi_name *event = arg;

	PROF_IMPL_STORE(event->off, is_off(event));
}

/* Any START may come here, on a stack that has no room for fnmatch. */
void profi_switches_apply(struct profi_name *event)
{
	PROFI_GUARDED();

	if (newest_rule || *profi_setting_text(&profi_events_off_setting) ||
	    *profi_setting_text(&profi_classes_off_setting))
		profi_on_spare_stack(apply, event);
	else
		PROF_IMPL_STORE(event->off, false);
}

static void announce(void)
{
	PROF_IMPL_STORE(profi_registry.switches, profi_registry.switches + 1);
	profi_notify();
}

void profi_switches_apply_all(void)
{
	for (uint32_t i = 0; i < profi_registry.events.count; i++)
		profi_switches_apply(profi_registry.events.by_id[i]);
	announce();
}

void profi_read_edges(void (*read)(void))
{
	profi_lock();
	PROF_IMPL_STORE(profi_edge_reader, read);
	announce();
	profi_unlock();
}

int profi_set_class(prof_event_t event, const char *class_name)
{
	struct profi_name *name = profi_resolve(&profi_registry.events, event, NULL, 0);
	const struct profi_name *text =
		name ? profi_register(&profi_registry.texts, class_name, NULL, 0) : NULL;

	if (!text)
		return name && class_name ? -ENOMEM : -EINVAL;
	profi_lock();
	name->class_name = text;
	profi_registry.edits++;
	profi_switches_apply(name);
	if (name->off)
		announce();
	profi_unlock();
	return 0;
}

/* A rule replaces its twin, so switching back and forth takes no more memory. */
static struct rule *take_rule(const struct profi_name *pattern, bool is_for_class)
{
	for (struct rule **link = &newest_rule; *link; link = &(*link)->older) {
		struct rule *rule = *link;

		if (rule->pattern == pattern && rule->is_for_class == is_for_class) {
			*link = rule->older;
			return rule;
		}
	}
	return profi_arena_take(&profi_registry.arena, sizeof(struct rule));
}

/* The newest rule decides for those that it matches, and changes nothing for the others. */
static void apply_newest_rule(void)
{
	PROFI_GUARDED();

	for (uint32_t i = 0; i < profi_registry.events.count; i++) {
		struct profi_name *event = profi_registry.events.by_id[i];

		if (matches(newest_rule, event))
			PROF_IMPL_STORE(event->off, is_off(event));
	}
	announce();
}

static int add_rule(const char *pattern, bool is_for_class, bool on)
{
	const struct profi_name *text = profi_register(&profi_registry.texts, pattern, NULL, 0);
	struct rule *rule;

	if (!text)
		return pattern ? -ENOMEM : -EINVAL;
	profi_lock();
	rule = take_rule(text, is_for_class);
	if (rule) {
		*rule = (struct rule){newest_rule, text, is_for_class, on};
		newest_rule = rule;
		apply_newest_rule();
	}
	profi_unlock();
	return rule ? 0 : -ENOMEM;
}

int profi_switch_class(const char *pattern, int on)
{
	return add_rule(pattern, true, on != 0);
}

int profi_switch_events(const char *pattern, int on)
{
	return add_rule(pattern, false, on != 0);
}
