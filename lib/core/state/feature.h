/* SPDX-License-Identifier: MIT */
/*
 * What a service or a module declares of itself, as profi_FOLDER_feature in its feature.c. The
 * build puts each such file in the archives, even if the rest of its folder is left out, and lists
 * them.
 */
#ifndef PROFI_FEATURE_H
#define PROFI_FEATURE_H

#include "core/state/observer.h"

struct profi_setting;

/* How prof run makes a runtime load a module. */
struct profi_run_entry {
	const char *runtime; /* for messages */
	const char *file;
	const char *separators;   /* of the lists in the variables */
	const char *variables[3]; /* ends with NULL */
	bool runs_one_tool;       /* so prof stays out if the user has named another */
};

/* Each member may be left out. */
struct profi_feature {
	struct profi_setting *const *settings; /* ends with NULL */
	const struct profi_observer *observer;
	struct profi_run_entry run;
	const void *calls; /* its own table, for profi_feature_calls() */
};

#define PROFI_SETTINGS(...) ((struct profi_setting *const[]){__VA_ARGS__, NULL})

/* The core's own comes first. Ends with NULL. */
extern const struct profi_feature *const profi_features[] PROF_IMPL_HIDDEN;

#endif
