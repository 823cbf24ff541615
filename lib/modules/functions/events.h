/* SPDX-License-Identifier: MIT */
/* Each instrumented function's event, by its address. */
#ifndef PROFI_FUNCTIONS_EVENTS_H
#define PROFI_FUNCTIONS_EVENTS_H

#include "base/sites.h"
#include "core/process/calls.h"

struct profi_function {
	struct profi_site site;
	const struct profi_name *event;
};

/* It changes when a library is unloaded, since other functions may take its addresses. */
extern const char *profi_function_era PROF_IMPL_HIDDEN;

/* NULL, and a problem, if the call is to be left out. */
const struct profi_function *profi_function_add(struct prof_impl_log *log,
						struct profi_site_key key);

static inline const struct profi_function *profi_function_at(struct prof_impl_log *log,
							     uintptr_t address)
{
	const struct profi_site_key key = {&profi_function_era, PROFI_LOAD(profi_function_era),
					   address};
	const struct profi_function *function = profi_site_find(key, NULL);

	return PROF_IMPL_LIKELY(function) ? function : profi_function_add(log, key);
}

#endif
