/* SPDX-License-Identifier: MIT */
/*
 * A team works for whoever opened it. The loaded objects' calls that open regions and create tasks
 * are led through detours, which put prof's code around the body. So prof defines no symbol of a
 * runtime's and needs none, and the order of linking does not matter.
 *
 * Only the elected copy of the archive runs any of this, so it calls the core directly.
 */
#ifndef PROFI_TEAMS_MODULE_H
#define PROFI_TEAMS_MODULE_H

#include "modules/teams.h"
#include "modules/teams/detour.h"

enum profi_form {
	PROFI_FORM_PARALLEL,
	PROFI_FORM_REDUCTIONS, /* the runtime reads the first word of the data */
	PROFI_FORM_START,      /* of gcc before 4.9, whose code calls the body and then the end */
	PROFI_FORM_END,
	PROFI_FORM_TEAMS,
	PROFI_FORM_TASK,
	PROFI_FORM_BARRIER, /* these two are followed only for their rows */
	PROFI_FORM_TASKWAIT,
	PROFI_FORM_LLVM_FORK,
	PROFI_FORM_LLVM_TASK,
};

struct profi_entry_row {
	const char *name;
	unsigned arguments;
	enum profi_form form;
};

/* scan.c. The namer is NULL unless regions on libgomp are to have rows. */
extern const struct profi_entry_row profi_entries[] PROF_IMPL_HIDDEN;
extern profi_construct_namer profi_region_namer PROF_IMPL_HIDDEN;
void profi_teams_scan(void);
uintptr_t profi_teams_add_rows(profi_construct_namer name, profi_next_finder find_next,
			       unsigned entry, uintptr_t function);

/* regions.c. No detour may be taken unless the first has returned true. */
bool profi_teams_prepare(void);
uintptr_t profi_teams_hook(const struct profi_detour *detour, struct profi_call *call);
uintptr_t profi_teams_body_passed_at(uintptr_t code);
bool profi_teams_sees_thread(void);

#endif
