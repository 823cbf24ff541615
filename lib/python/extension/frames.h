/* SPDX-License-Identifier: MIT */
/* Which frame a with block belongs to, and whether that frame can be suspended. */
#ifndef PROFI_PYTHON_FRAMES_H
#define PROFI_PYTHON_FRAMES_H

#include "python/extension/extension.h"

/*
 * The running frame or, if that only enters or leaves a block for its caller, the caller's. It is
 * borrowed, and NULL unless it is a generator's or a coroutine's. Sets no exception.
 */
PyObject *profi_py_suspendable_frame(void);

/* Of a running frame. Borrowed, or NULL. Sets no exception. */
PyObject *profi_py_caller_of(PyObject *frame);

#endif
