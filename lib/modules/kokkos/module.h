/* SPDX-License-Identifier: MIT */
/* What the parts of the Kokkos tool share. */
#ifndef PROFI_KOKKOS_MODULE_H
#define PROFI_KOKKOS_MODULE_H

#include "base/guard.h"
#include "base/sites.h"
#include "core/process/calls.h"
#include "modules/kokkos/tool.h"
#include "modules/own_work.h"

enum profi_kokkos_kind {
	PROFI_KOKKOS_FOR,
	PROFI_KOKKOS_REDUCE,
	PROFI_KOKKOS_SCAN,
	PROFI_KOKKOS_FENCE,
	PROFI_KOKKOS_COPY,
	PROFI_KOKKOS_ALLOCATION,
	PROFI_KOKKOS_REGION,
	PROFI_KOKKOS_SECTION,
	PROFI_KOKKOS_MARK,
	PROFI_KOKKOS_TEXT, /* no event */
};

struct profi_kokkos_name {
	struct profi_site site;
	prof_event_t event;
	uint64_t level; /* the bytes in use, if it names a memory space */
};

/*
 * names.c. Each finds or adds the name that the parts make, up to a NULL. They give NULL or 0 if
 * prof is disabled, or after reporting a problem.
 */
struct profi_kokkos_name *profi_kokkos_name(enum profi_kokkos_kind kind, const char *const *parts);
prof_event_t profi_kokkos_event(enum profi_kokkos_kind kind, const char *const *parts);

/* For a part that comes from Kokkos. */
static inline const char *profi_kokkos_label(const char *label)
{
	return label && *label ? label : "(unnamed)";
}

/* A name that fills the handle has no NUL of its own. */
static inline const char *profi_kokkos_space_name(struct profi_kokkos_space *space)
{
	space->name[sizeof space->name - 1] = '\0';
	return space->name;
}

/* demangle.c. A text to free, or NULL if the label is no mangled "FUNCTOR" or "FUNCTOR/TAG". */
char *profi_kokkos_demangle(const char *label);

/* sections.c */
void profi_kokkos_stop_sections(void);

#endif
