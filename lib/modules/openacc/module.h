/* SPDX-License-Identifier: MIT */
/* What the files of the OpenACC module share. */
#ifndef PROFI_OPENACC_MODULE_H
#define PROFI_OPENACC_MODULE_H

#include <acc_prof.h>

#include "core/process/calls.h"
#include "modules/own_work.h"

/* A runtime's struct may be shorter than the header's, and says how much of it is there. */
#define PROFI_ACC_HAS(info, member) \
	((info)->valid_bytes >= (const char *)(&(info)->member + 1) - (const char *)(info))

/* A kind of work whose start and end the runtime announces. */
struct profi_acc_kind {
	const char *label;
	acc_event_t start;
	acc_event_t end;
	enum {
		PROFI_ACC_DEVICE,    /* named by the label alone */
		PROFI_ACC_CONSTRUCT, /* named by its place */
		PROFI_ACC_LAUNCH,    /* named by its kernel */
		PROFI_ACC_TRANSFER,  /* named by its variable, and has bytes */
	} shape;
};

/* Where the runtime called from: the callback's return address, and its frame on the stack. */
struct profi_acc_caller {
	uintptr_t address;
	uintptr_t frame;
};

/* Registers the callback of the elected copy. A runtime calls it once, however often it is told. */
void profi_acc_attach(acc_prof_reg reg);

/* The event for a start. Without a caller, only what the runtime says goes into the name. */
prof_event_t profi_acc_event(const struct profi_acc_kind *kind, const acc_prof_info *info,
			     const acc_event_info *detail, const struct profi_acc_caller *caller);

/* The event for the code that called the runtime. 0 if that cannot be found. */
prof_event_t profi_acc_site_event(const struct profi_acc_kind *kind,
				  const struct profi_acc_caller *caller);

enum {
	PROFI_ACC_NAME_SIZE = 1024,
};

#endif
