/* SPDX-License-Identifier: MIT */
/* Settings: one table, filled from prof_set, the environment and the program's arguments. */
#ifndef PROFI_SETTINGS_H
#define PROFI_SETTINGS_H

#include "base/clock.h"

#define PROFI_ARGUMENT_PREFIX "--prof-"
#define PROFI_RUN_VARIABLE "PROFI_RUN"

enum profi_setting_id {
	PROFI_SET_OUTPUT,
	PROFI_SET_ENABLE,
	PROFI_SET_STRICT,
	PROFI_SET_CLOCK,
	PROFI_SET_EVENTS_OFF,
	PROFI_SET_CLASSES_OFF,
	PROFI_SET_MPI_MERGE,
	PROFI_SET_DEVICE,
	PROFI_SET_NDEVICES,
	PROFI_SET_PAPI,
	PROFI_SET_PAPI_FLOPS,
	PROFI_SET_LIVE,
	PROFI_SET_TRACE,
	PROFI_SET_TRACE_MAX,
	PROFI_SET_MEMORY,
	PROFI_SET_SAMPLE_HZ,
	PROFI_SET_SAMPLE_THREADS,
	PROFI_SET_BUDGET,
	PROFI_SETTING_COUNT,
};

struct profi_setting_row {
	const char *name;
	const char *variable;
	const char *initial;
	const char *(*check)(const char *value); /* NULL if it is good, or else what is wrong */
	void (*changed)(void);                   /* after the start, with the lock */
	bool is_fixed_at_start;
	const char *help;
};

const struct profi_setting_row *profi_setting_row(enum profi_setting_id id);

/* True once prof has started in a process that prof run began, or in one of its descendants. */
bool profi_is_under_run(void);

/* The value in force, which has passed its check. The text lasts for the process. */
const char *profi_setting(enum profi_setting_id id);
bool profi_setting_is_on(enum profi_setting_id id);
uint64_t profi_setting_size(enum profi_setting_id id); /* of "64M" */
double profi_setting_real(enum profi_setting_id id);
enum profi_clock_choice profi_settings_clock(void);

/* Right even before the environment has been read, for a misuse that comes before the start. */
bool profi_settings_strict(void);

/* For modules: the same by name, or NULL. It starts prof, so that the environment has been read. */
const char *profi_setting_named(const char *name);

int profi_set(const char *name, const char *value);
void profi_settings_read_environment(void);
void profi_settings_print_help(void);

/* Applies and removes prof's arguments. Returns the first error. */
int profi_settings_read_arguments(int *argc, char **argv);

#endif
