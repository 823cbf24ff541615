/* SPDX-License-Identifier: MIT */
/*
 * A setting is a variable beside the code that it steers. Its feature lists it, and parsing, the
 * help text and prof run follow from that.
 */
#ifndef PROFI_SETTINGS_H
#define PROFI_SETTINGS_H

#include "core/state/names.h"

/* A later one beats an earlier one. */
enum profi_setting_source {
	PROFI_FROM_PROGRAM,
	PROFI_FROM_ENVIRONMENT,
	PROFI_FROM_ARGUMENT,
};

struct profi_setting {
	const char *name;
	const char *variable;
	const char *initial;
	const char *help;
	const char *(*check)(const char *value); /* NULL if it is good, or else what is wrong */
	void (*changed)(void);                   /* after the start, with the lock; may be NULL */
	bool is_fixed_at_start;
	const char *under_run; /* what prof run makes of it unless the user has set it; or NULL */

	/* So that prof run can make it absolute. */
	enum {
		PROFI_NOT_A_PATH,
		PROFI_PLAIN_PATH,
		PROFI_OUTPUT_PATH, /* or stderr; it may hold %p and the like */
		PROFI_OUTPUT_LIST,
	} path;

	/* Written under the lock. */
	const struct profi_name *value;
	enum profi_setting_source source;
};

/* After the help, any other members may follow by name. */
#define PROFI_SETTING(name_, variable_, initial_, check_, ...)                   \
	{                                                                        \
		.name = (name_), .variable = (variable_), .initial = (initial_), \
		.check = (check_), .help = __VA_ARGS__                           \
	}

/* Both give NULL if there is none. */
struct profi_setting *profi_setting_at(unsigned position);
struct profi_setting *profi_setting_find(const char *name);

/* NOLINTBEGIN(bugprone-macro-parentheses): it is the name of a variable */
#define PROFI_EACH_SETTING(each)                                            \
	for (unsigned position = 0; profi_setting_at(position); position++) \
		for (struct profi_setting *each = profi_setting_at(position); each; each = NULL)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The value in force, which has passed its check. The text lasts for the process. */
const char *profi_setting_text(const struct profi_setting *setting);
bool profi_setting_is_on(const struct profi_setting *setting);
double profi_setting_real(const struct profi_setting *setting);

/* Right even before the environment has been read, which is at the start. */
bool profi_setting_will_be_on(const struct profi_setting *setting);

#endif
