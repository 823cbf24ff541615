/* SPDX-License-Identifier: MIT */
/* What the files of the module prof._prof share. All of it needs the interpreter's lock. */
#ifndef PROFI_PYTHON_EXTENSION_H
#define PROFI_PYTHON_EXTENSION_H

#define Py_LIMITED_API 0x030b0000
#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <errno.h>
#include <prof_ffi.h>
#include <stdbool.h>
#include <string.h>

/* Python's tables take a function of any signature under this type. */
#define PROFI_PY_METHOD(function) ((PyCFunction)(void (*)(void))(function))

/* Each adds its functions and types to the module, and gives 0 or -1. */
int profi_py_add_events(PyObject *module);
int profi_py_add_functions(PyObject *module);
int profi_py_add_queries(PyObject *module);

#endif
