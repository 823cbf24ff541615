/* SPDX-License-Identifier: MIT */
/* Python's texts as prof's, and prof's errors as Python's. */
#ifndef PROFI_PYTHON_CONVERT_H
#define PROFI_PYTHON_CONVERT_H

#include "python/extension/extension.h"

/* A new bytes object without a NUL, or NULL with an exception that calls the text by `what`. */
PyObject *profi_py_encode(PyObject *text, const char *what);

/* None for 0, or NULL with the OSError for a negative errno value. */
PyObject *profi_py_result(int error);

#endif
