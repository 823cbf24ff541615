/* SPDX-License-Identifier: MIT */
/* A function for sys.setprofile, which makes events of the script's own functions. */
#include "python/extension/events.h"

/* A code's address -> its handle, or 0, and the code itself, so that no other gets the address. */
static PyObject *known_codes;

/* The judge gives the event's name for a frame, or None. */
static bool learn(PyObject *judge, PyObject *frame, PyObject *key, PyObject *code,
		  prof_event_t *handle)
{
	PyObject *name = PyObject_CallFunctionObjArgs(judge, frame, NULL), *entry = NULL;
	bool is_known;

	if (name && (name == Py_None || profi_py_event_handle(name, handle)))
		entry = Py_BuildValue("iO", *handle, code);
	is_known = entry && PyDict_SetItem(known_codes, key, entry) == 0;
	Py_XDECREF(entry);
	Py_XDECREF(name);
	return is_known;
}

static bool find_handle(PyObject *judge, PyObject *frame, bool is_call, prof_event_t *handle)
{
	PyObject *code = (PyObject *)PyFrame_GetCode((PyFrameObject *)frame);
	PyObject *key = PyLong_FromVoidPtr(code);
	PyObject *entry = key ? PyDict_GetItem(known_codes, key) : NULL;
	bool is_found = key && (entry || !is_call || learn(judge, frame, key, code, handle));

	if (entry)
		*handle = (prof_event_t)PyLong_AsLong(PyTuple_GetItem(entry, 0));
	Py_XDECREF(key);
	Py_DECREF(code);
	return is_found;
}

/* The arguments are the frame, what has happened, and a value. */
static PyObject *hear(PyObject *judge, PyObject *const *arguments, Py_ssize_t count)
{
	prof_event_t handle = 0;
	bool is_call;

	if (count != 3)
		return PyErr_Format(PyExc_TypeError, "a profile function takes 3 arguments");
	is_call = PyUnicode_CompareWithASCIIString(arguments[1], "call") == 0;
	if (!is_call && PyUnicode_CompareWithASCIIString(arguments[1], "return") != 0)
		Py_RETURN_NONE;
	if (!find_handle(judge, arguments[0], is_call, &handle)) {
		/* The script itself may still have room on the stack. */
		if (!PyErr_ExceptionMatches(PyExc_RecursionError))
			return NULL;
		PyErr_Clear();
	} else if (handle && is_call) {
		profi_py_start(handle);
	} else if (handle) {
		profi_py_stop(handle);
	}
	Py_RETURN_NONE;
}

static PyObject *profile_function(PyObject *module, PyObject *judge)
{
	static PyMethodDef method = {"prof", PROFI_PY_METHOD(hear), METH_FASTCALL, NULL};

	(void)module;
	return PyCFunction_New(&method, judge);
}

int profi_py_add_functions(PyObject *module)
{
	static PyMethodDef functions[] = {{"profile_function", profile_function, METH_O, NULL},
					  {0}};

	known_codes = PyDict_New();
	return known_codes ? PyModule_AddFunctions(module, functions) : -1;
}
