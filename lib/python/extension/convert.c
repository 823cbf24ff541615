/* SPDX-License-Identifier: MIT */
#include "python/extension/convert.h"

static PyObject *refuse_type(PyObject *text, const char *what)
{
	PyObject *type = PyType_GetName(Py_TYPE(text));

	if (type)
		PyErr_Format(PyExc_TypeError, "%s must be a str, not %U", what, type);
	Py_XDECREF(type);
	return NULL;
}

PyObject *profi_py_encode(PyObject *text, const char *what)
{
	PyObject *bytes;

	if (!PyUnicode_Check(text))
		return refuse_type(text, what);
	bytes = PyUnicode_AsEncodedString(text, "utf-8", "surrogateescape");
	if (!bytes || strlen(PyBytes_AsString(bytes)) == (size_t)PyBytes_Size(bytes))
		return bytes;
	Py_DECREF(bytes);
	return PyErr_Format(PyExc_ValueError, "%s cannot hold a null character: %R", what, text);
}

PyObject *profi_py_result(int error)
{
	if (!error)
		Py_RETURN_NONE;
	errno = -error;
	return PyErr_SetFromErrno(PyExc_OSError);
}
