/* SPDX-License-Identifier: MIT */
/* The services that are built into the archive. */
#include "core/state/services.h"

extern const struct profi_service profi_live_service;
extern const struct profi_service profi_memory_service, profi_sampler_service, profi_trace_service;

const struct profi_service *const profi_services[] = {
	&profi_live_service, /* first, so that no child of a fork writes to its parent's file */
	&profi_memory_service, &profi_sampler_service, &profi_trace_service, NULL,
};
