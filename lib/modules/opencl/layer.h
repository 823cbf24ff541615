/* SPDX-License-Identifier: MIT */
/* The layer, which the ICD loader puts between an unmodified program and its OpenCL. */
#ifndef PROFI_OPENCL_LAYER_H
#define PROFI_OPENCL_LAYER_H

#include "modules/opencl/module.h"

/* The next layer, or the loader's way to the drivers. */
extern const cl_icd_dispatch *profi_cl_next PROF_IMPL_HIDDEN;

/* Each puts its wrappers into the layer's table. */
void profi_cl_wrap_queues(cl_icd_dispatch *table);
void profi_cl_wrap_kernels(cl_icd_dispatch *table);
void profi_cl_wrap_transfers(cl_icd_dispatch *table);
void profi_cl_wrap_extensions(cl_icd_dispatch *table);
void profi_cl_wrap_allocations(cl_icd_dispatch *table);

/* Of the shared virtual memory that holds the address. 0 if it is not from clSVMAlloc. */
size_t profi_cl_allocation_size(const void *address);

/* Guards the layer's own maps, and is never held around a call of OpenCL. */
void profi_cl_layer_lock(void);
void profi_cl_layer_unlock(void);

/* Answers a query for a value as OpenCL's clGet...Info calls do. */
cl_int profi_cl_answer(const void *answer, size_t needed, size_t size, void *value,
		       size_t *size_ret);

/* Hands over a command that was accepted. Its event is the program's if it asked for it. */
void profi_cl_enqueued(const char *name, cl_command_queue queue, const cl_event *programs,
		       cl_event own, uint64_t bytes, bool is_kernel);

/* The last parameters of most enqueuing calls, and how a wrapper with an `own` passes them on. */
#define PROFI_CL_EVENTS cl_uint wait_count, const cl_event *wait_list, cl_event *event
#define PROFI_CL_PASS_EVENTS wait_count, wait_list, event ? event : &own

#endif
