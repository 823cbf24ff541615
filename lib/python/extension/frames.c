/* SPDX-License-Identifier: MIT */
#include "python/extension/frames.h"

enum {
	/* CO_GENERATOR, CO_COROUTINE and CO_ASYNC_GENERATOR, which the stable ABI does not name. */
	SUSPENDABLE_FLAGS = 0x20 | 0x80 | 0x200,
	CACHE_SIZE = 251,
};

enum kind {
	PLAIN,
	SUSPENDABLE,
	DELEGATE,
};

/* Each entry owns its code, so that no other can get the address. */
static struct known_code {
	PyObject *code;
	enum kind kind;
} cache[CACHE_SIZE];

/* The methods of a context manager that wraps an event, and those of contextlib's stacks. */
static bool is_delegate(PyObject *name)
{
	static const char *const names[] = {
		"__enter__",  "__exit__",  "enter_context",       "close",
		"__aenter__", "__aexit__", "enter_async_context", "aclose"};

	for (size_t i = 0; i < sizeof names / sizeof *names; i++)
		if (PyUnicode_CompareWithASCIIString(name, names[i]) == 0)
			return true;
	return false;
}

__attribute__((noinline)) static enum kind learn(struct known_code *entry, PyObject *code)
{
	PyObject *name = PyObject_GetAttrString(code, "co_name"), *evicted;
	PyObject *flags = name ? PyObject_GetAttrString(code, "co_flags") : NULL;
	enum kind kind = PLAIN;

	if (!flags)
		PyErr_Clear();
	else if (is_delegate(name))
		kind = DELEGATE;
	else if (PyLong_AsLong(flags) & SUSPENDABLE_FLAGS)
		kind = SUSPENDABLE;
	evicted = entry->code;
	*entry = (struct known_code){Py_NewRef(code), kind};
	Py_XDECREF(evicted);
	Py_XDECREF(flags);
	Py_XDECREF(name);
	return kind;
}

static enum kind kind_of(PyObject *frame)
{
	PyObject *code = (PyObject *)PyFrame_GetCode((PyFrameObject *)frame);
	struct known_code *entry = &cache[(uintptr_t)code % CACHE_SIZE];
	enum kind kind = entry->code == code ? entry->kind : learn(entry, code);

	Py_DECREF(code);
	return kind;
}

PyObject *profi_py_caller_of(PyObject *frame)
{
	static PyObject *name;
	PyObject *caller;

	if (!name)
		name = PyUnicode_InternFromString("f_back");
	caller = name ? PyObject_GetAttr(frame, name) : NULL;
	if (!caller)
		PyErr_Clear();
	Py_XDECREF(caller);
	return caller == Py_None ? NULL : caller;
}

PyObject *profi_py_suspendable_frame(void)
{
	for (PyObject *frame = (PyObject *)PyEval_GetFrame(); frame;
	     frame = profi_py_caller_of(frame)) {
		enum kind kind = kind_of(frame);

		if (kind != DELEGATE)
			return kind == SUSPENDABLE ? frame : NULL;
	}
	return NULL;
}
