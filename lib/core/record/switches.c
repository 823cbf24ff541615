/* SPDX-License-Identifier: MIT */
/*
 * A name lists the patterns that match it, so to use a pattern again changes only the pattern. One
 * without wildcards never needs a search.
 */
#include "core/record/switches.h"

#include <errno.h>
#include <fnmatch.h>

#include "base/guard.h"
#include "base/list.h"
#include "base/process/stack.h"
#include "base/values.h"
#include "core/log/log.h"
#include "core/record/edges.h"
#include "core/state/lookup.h"
#include "core/state/problems.h"

struct rule {
	const struct rule *older; /* of those with wildcards */
	const char *pattern;
	uint64_t last_switch;
};

/* Events, or classes. */
struct subjects {
	struct profi_names *names;
	const struct profi_setting *off;
	struct profi_names patterns; /* each holds its rule */
	const struct rule *newest_wild;
};

static void apply_settings(void);

struct profi_setting profi_events_off_setting =
	PROFI_SETTING("events-off", "PROF_EVENTS_OFF", "", profi_check_list,
		      "patterns of events not to record", .changed = apply_settings);

struct profi_setting profi_classes_off_setting =
	PROFI_SETTING("classes-off", "PROF_CLASSES_OFF", "", profi_check_list,
		      "patterns of classes not to record", .changed = apply_settings);

void (*profi_edge_reader)(void);

static struct subjects events = {&profi_registry.events, &profi_events_off_setting,
				 .patterns.arena = &profi_registry.arena};
static struct subjects classes = {&profi_registry.classes, &profi_classes_off_setting,
				  .patterns.arena = &profi_registry.arena};

static bool list_matches(const char *patterns, const char *text)
{
	char pattern[PROFI_ITEM_SIZE];

	while (profi_list_next(&patterns, pattern))
		if (fnmatch(pattern, text, 0) == 0)
			return true;
	return false;
}

static bool is_wild(const char *pattern)
{
	return strpbrk(pattern, "*?[\\") != NULL;
}

static bool add_match(struct profi_name *name, const struct rule *rule)
{
	struct profi_match *match = profi_arena_take(&profi_registry.arena, sizeof *match);

	if (!match)
		return false;
	*match = (struct profi_match){name->matches, &rule->last_switch};
	PROF_IMPL_STORE(name->matches, match);
	return true;
}

struct newcomer {
	const struct subjects *subjects;
	struct profi_name *name;
};

static void match_newcomer(void *arg)
{
	const struct subjects *subjects = ((const struct newcomer *)arg)->subjects;
	struct profi_name *name = ((const struct newcomer *)arg)->name;
	const struct profi_name *same = profi_names_find(&subjects->patterns, name->text);
	bool is_whole =
		!same || !same->holder || is_wild(same->text) || add_match(name, same->holder);

	name->off = list_matches(profi_setting_text(subjects->off), name->text);
	for (const struct rule *rule = subjects->newest_wild; rule && is_whole; rule = rule->older)
		is_whole = fnmatch(rule->pattern, name->text, 0) != 0 || add_match(name, rule);
	if (!is_whole)
		profi_problem_no_memory("");
}

/* Any START may come here, on a stack that has no room for fnmatch. */
static void prepare(const struct subjects *subjects, struct profi_name *name)
{
	PROFI_GUARDED();

	if (subjects->patterns.count || *profi_setting_text(subjects->off))
		profi_on_spare_stack(match_newcomer, &(struct newcomer){subjects, name});
}

static void prepare_event(struct profi_name *event)
{
	prepare(&events, event);
}

static void prepare_class(struct profi_name *class_name)
{
	prepare(&classes, class_name);
}

static void announce(void)
{
	PROF_IMPL_STORE(profi_registry.switches, profi_registry.switches + 1);
	profi_notify();
}

static void apply_setting(void *arg)
{
	const struct subjects *subjects = arg;

	for (uint32_t i = 0; i < subjects->names->count; i++) {
		struct profi_name *name = subjects->names->by_id[i];

		PROF_IMPL_STORE(name->off,
				list_matches(profi_setting_text(subjects->off), name->text));
	}
}

static void apply_settings(void)
{
	PROFI_GUARDED();

	if (profi_registry.events.count) {
		profi_on_spare_stack(apply_setting, &events);
		profi_on_spare_stack(apply_setting, &classes);
	}
	announce();
}

void profi_switches_start(void)
{
	profi_registry.events.prepare = prepare_event;
	profi_registry.classes.prepare = prepare_class;
	apply_settings();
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
		name ? profi_register(&profi_registry.classes, class_name, NULL, 0) : NULL;

	if (!text)
		return name && class_name ? -ENOMEM : -EINVAL;
	profi_lock();
	PROF_IMPL_STORE(name->class_name, text);
	profi_registry.edits++;
	if (profi_is_off(name))
		announce();
	profi_unlock();
	return 0;
}

static bool find_matches(const struct profi_names *names, const struct rule *rule)
{
	PROFI_GUARDED();
	struct profi_name *same = profi_names_find(names, rule->pattern);

	if (!is_wild(rule->pattern))
		return !same || add_match(same, rule);
	for (uint32_t i = 0; i < names->count; i++)
		if (fnmatch(rule->pattern, names->by_id[i]->text, 0) == 0 &&
		    !add_match(names->by_id[i], rule))
			return false;
	return true;
}

/* One that could not be finished has never been switched, and so says nothing. */
static struct rule *add_rule(struct subjects *subjects, struct profi_name *pattern)
{
	struct rule *rule = profi_arena_take(&profi_registry.arena, sizeof *rule);

	if (!rule)
		return NULL;
	*rule = (struct rule){.older = subjects->newest_wild, .pattern = pattern->text};
	if (!find_matches(subjects->names, rule))
		return NULL;
	if (is_wild(pattern->text))
		subjects->newest_wild = rule;
	pattern->holder = rule;
	return rule;
}

static int switch_all(struct subjects *subjects, const char *text, bool on)
{
	struct profi_name *pattern = profi_register(&subjects->patterns, text, NULL, 0);
	struct rule *rule;

	if (!pattern)
		return text ? -ENOMEM : -EINVAL;
	profi_lock();
	rule = pattern->holder ? (struct rule *)pattern->holder : add_rule(subjects, pattern);
	if (rule) {
		PROF_IMPL_STORE(rule->last_switch, 2 * (profi_registry.switches + 1) + !on);
		announce();
	}
	profi_unlock();
	return rule ? 0 : -ENOMEM;
}

int profi_switch_class(const char *pattern, int on)
{
	return switch_all(&classes, pattern, on != 0);
}

int profi_switch_events(const char *pattern, int on)
{
	return switch_all(&events, pattern, on != 0);
}
