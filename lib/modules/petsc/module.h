/* SPDX-License-Identifier: MIT */
/*
 * What the parts of the PETSc module share.
 *
 * PETSc prints the options that are set, and counts its objects, so the module makes neither. It
 * stands in for a few functions, and takes the callbacks that PetscLogEventBegin and End read.
 * Events, stages, classes and error codes are of type int in every build of PETSc.
 */
#ifndef PROFI_PETSC_MODULE_H
#define PROFI_PETSC_MODULE_H

#include "base/guard.h"
#include "core/process/calls.h"

/* library.c: the one PETSc that is followed. */
#define PROFI_PETSC_LANDMARK "PetscGetVersion"

/* Whether the scope's PETSc is that one. The first to be asked about becomes it, if it can. */
bool profi_petsc_follows(void *scope);
void *profi_petsc_symbol(const char *name);

/* A handler may keep stages in a log of its own. */
bool profi_petsc_is_global_log(const void *log);

/* PETSc has pushed its main stage, or is about to forget all that it has logged. */
void profi_petsc_begin_run(void);
void profi_petsc_end_run(void);

/* callbacks.c. The first is false if PETSc has them in no known form. The others may be repeated.
 */
bool profi_petsc_find_callbacks(void);
void profi_petsc_take_callbacks(void);
bool profi_petsc_leave_callbacks(void); /* true if they had been taken */

/* Up to 3.19: whether PETSc would have no logger without prof. */
bool profi_petsc_is_only_logger(void);

/* names.c. PETSc numbers its events and stages from 0, anew in each run. */
bool profi_petsc_prepare_names(void);
void profi_petsc_name_class(int class_id, const char *name);
void profi_petsc_name_event(int id, const char *name, int class_id);
void profi_petsc_name_stage(int stage, const char *name);
void profi_petsc_forget_names(void);
const char *profi_petsc_stage_name(int stage);

enum {
	PROFI_PETSC_MAX_NAMES = 65536
};

struct profi_petsc_name {
	char *text;
	int class_id;
	prof_event_t event; /* from its first use */
};

extern struct profi_petsc_name *profi_petsc_events PROF_IMPL_HIDDEN;

/* These give 0 if prof is disabled, or after reporting a problem. */
prof_event_t profi_petsc_event(int id);
prof_event_t profi_petsc_event_apart(int id, int stage);

/* 0 until the first of those has given it. */
static inline prof_event_t profi_petsc_known_event(int id)
{
	return (unsigned)id < PROFI_PETSC_MAX_NAMES ? PROFI_LOAD(profi_petsc_events[id].event) : 0;
}

/* events.c */
void profi_petsc_begin(int id);
void profi_petsc_end(int id);
void profi_petsc_hide(int id);
void profi_petsc_unhide(int id);
void profi_petsc_suspend_calls(void);
void profi_petsc_restart_calls(void);
void profi_petsc_close_calls(void);

/* stages.c */
extern int profi_petsc_stage PROF_IMPL_HIDDEN; /* the innermost */

void profi_petsc_push(int stage);
void profi_petsc_pop(void);
void profi_petsc_pop_all(void);

/* In between, the open events and stages stand still, and new events are in the main stage. */
void profi_petsc_pause(void);
void profi_petsc_resume(void);

#endif
