/* SPDX-License-Identifier: MIT */
/*
 * A process may hold this module several times over: in the program, in its libraries and in the
 * layer. The first copy to be used keeps all the state, and the others reach it through a table.
 */
#ifndef PROFI_OPENCL_MODULE_H
#define PROFI_OPENCL_MODULE_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <prof_opencl.h>
#include <stdbool.h>

#include "base/guard.h"
#include "base/phrase.h"
#include "core/process/calls.h"
#include "modules/own_work.h"

#define PROFI_DEVICE_FAILED PROFI_PROBLEM_KIND("device_failed")
#define PROFI_DEVICE_UNFINISHED PROFI_PROBLEM_KIND("device_unfinished")
#define PROFI_DEVICE_LIMIT PROFI_PROBLEM_KIND("device_limit")

/* What the other copies call in the elected one. These calls may change errno. */
struct profi_cl_module {
	/* The way to OpenCL, which must last. The loader's is used only if there is no layer. */
	void (*offer_loader)(const cl_icd_dispatch *loader);
	bool (*attach_layer)(const cl_icd_dispatch *below); /* false for all but the first */
	void (*name_device)(cl_device_id device);

	int (*track)(const char *name, cl_event event, double flops, uint64_t bytes);
	int (*span_begin)(const char *name, cl_command_queue queue, prof_cl_span_t *span);
	int (*span_end)(prof_cl_span_t span, double flops);

	/* For the layer. It gives its reference away, unless the program has the event too. */
	void (*observe)(const char *name, cl_command_queue queue, cl_event event, uint64_t bytes,
			bool is_kernel, bool is_shared);
	void (*count_reference)(cl_event event, int change);
	void (*collect)(void);
	bool (*has_span)(cl_command_queue queue); /* with NULL, on any queue */
};

const struct profi_cl_module *profi_cl_elected(void);

#endif
