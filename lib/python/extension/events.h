/* SPDX-License-Identifier: MIT */
/* The type Event. There is one object for a name, which all threads share. */
#ifndef PROFI_PYTHON_EVENTS_H
#define PROFI_PYTHON_EVENTS_H

#include "python/extension/extension.h"

/* Finds or registers a name, whose handle is 0 if prof refuses it. False with an exception. */
bool profi_py_event_handle(PyObject *name, prof_event_t *handle);

/* The place in C would tell the user nothing, so warnings give none. */
static inline void profi_py_start(prof_event_t handle)
{
	prof_impl_event_start(handle, NULL, 0);
}

static inline void profi_py_stop(prof_event_t handle)
{
	prof_impl_event_stop(handle, NULL, 0);
}

#endif
