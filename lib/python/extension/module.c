/* SPDX-License-Identifier: MIT */
/* The module prof._prof, and those of its functions that only pass a call on. */
#include "python/extension/convert.h"

#include "core/log/log.h"
#include "core/outputs/outputs.h"
#include "core/process/calls.h"
#include "python/extension/following.h"
#include "python/extension/spans.h"
#include "python/extension/workers.h"

/* Defines a function of the module, with one argument or none. */
/* NOLINTBEGIN(bugprone-macro-parentheses): these are parts of a declaration */
#define FUNCTION(name, argument)                                        \
	static PyObject *name(PyObject *module __attribute__((unused)), \
			      PyObject *argument __attribute__((unused)))
/* NOLINTEND(bugprone-macro-parentheses) */

/* A bad amount, a pause and a counter of flops each leave the thread's sums as they were. */
static void log_in_spans(double flops, int64_t bytes)
{
	struct prof_impl_log *log = profi_self();
	struct prof_impl_stage before;
	struct prof_impl_node *top;
	uint64_t open_flops, open_bytes;

	if (!log)
		return;
	/* The thread first catches up with any new stage or reset. */
	prof_impl_bytes(0, NULL, 0);
	before = *log->stage;
	top = log->top;
	open_flops = top->open_flops;
	open_bytes = top->open_bytes;
	prof_impl_flops(flops, NULL, 0);
	prof_impl_bytes(bytes, NULL, 0);
	if (memcmp(&before, log->stage, sizeof before) == 0 ||
	    !profi_py_spans_credit(flops, (uint64_t)bytes) || profi_node_of(top)->parent)
		return;
	/* What a span gets was not logged outside events. */
	PROF_IMPL_STORE(top->open_flops, open_flops);
	PROF_IMPL_STORE(top->open_bytes, open_bytes);
}

FUNCTION(log_flops, amount)
{
	double flops = PyFloat_AsDouble(amount);

	if (flops == -1 && PyErr_Occurred())
		return NULL;
	if (profi_py_span_blocks)
		log_in_spans(flops, 0);
	else
		prof_impl_flops(flops, NULL, 0);
	Py_RETURN_NONE;
}

/* An amount that is out of range becomes negative, which prof lists as a problem. */
FUNCTION(log_bytes, amount)
{
	int overflow;
	int64_t bytes = PyLong_Check(amount) ? PyLong_AsLongLongAndOverflow(amount, &overflow)
					     : prof_impl_whole_bytes(PyFloat_AsDouble(amount));

	if (bytes < 0 && PyErr_Occurred())
		return NULL;
	if (profi_py_span_blocks)
		log_in_spans(0, bytes);
	else
		prof_impl_bytes(bytes, NULL, 0);
	Py_RETURN_NONE;
}

FUNCTION(encode_stage, name)
{
	return profi_py_encode(name, "the name of a stage");
}

FUNCTION(push_stage, encoded)
{
	const char *name = PyBytes_AsString(encoded);

	if (!name)
		return NULL;
	prof_stage_push(name);
	profi_following_post_stage();
	Py_RETURN_NONE;
}

FUNCTION(pop_stage, unused)
{
	prof_stage_pop();
	profi_following_post_stage();
	Py_RETURN_NONE;
}

FUNCTION(pause_recording, unused)
{
	profi_following_post_pause(1);
	return profi_py_result(prof_pause());
}

FUNCTION(resume_recording, unused)
{
	if (prof_resume())
		return PyErr_Format(PyExc_RuntimeError, "prof.resume() has no pause to end");
	profi_following_post_pause(-1);
	Py_RETURN_NONE;
}

FUNCTION(reset, unused)
{
	return profi_py_result(prof_reset());
}

FUNCTION(set_metadata, arguments)
{
	const char *key, *value;

	if (!PyArg_ParseTuple(arguments, "ss:set_metadata", &key, &value))
		return NULL;
	return profi_py_result(prof_set_metadata(key, value));
}

FUNCTION(report, arguments)
{
	const char *outputs = NULL, *why;
	PyThreadState *thread;
	int error;

	if (!PyArg_ParseTuple(arguments, "|y", &outputs))
		return NULL;
	if (outputs && (why = profi_outputs_check(outputs)))
		return PyErr_Format(PyExc_ValueError, "\"%s\" %s", outputs, why);
	thread = PyEval_SaveThread();
	error = prof_report(outputs);
	PyEval_RestoreThread(thread);
	return profi_py_result(error == -ENOTSUP ? 0 : error);
}

FUNCTION(has_started, unused)
{
	return PyBool_FromLong(profi_core()->has_started());
}

FUNCTION(mailbox, unused)
{
	return PyBytes_FromStringAndSize((const char *)profi_workers_mailbox(),
					 sizeof(struct profi_mailbox));
}

/* Takes a mailbox and a stage, or nothing for the mailbox of the parent process. */
FUNCTION(join, arguments)
{
	struct profi_mailbox box;
	const char *bytes = NULL, *stage = NULL;
	Py_ssize_t size = 0;

	if (!PyArg_ParseTuple(arguments, "|y#y", &bytes, &size, &stage))
		return NULL;
	if (size == sizeof box)
		memcpy(&box, bytes, sizeof box);
	else if (!profi_mailbox_find(&box, getppid()))
		Py_RETURN_FALSE;
	return PyBool_FromLong(profi_workers_join(&box, stage));
}

FUNCTION(catch_up, unused)
{
	profi_following_catch_up();
	Py_RETURN_NONE;
}

FUNCTION(uncounted, arguments)
{
	const char *name, *why;

	if (!PyArg_ParseTuple(arguments, "ss", &name, &why))
		return NULL;
	profi_uncounted(name, why);
	Py_RETURN_NONE;
}

static PyMethodDef functions[] = {
	{"flops", log_flops, METH_O,
	 "flops(n, /)\n--\n\nAdds floating-point operations to this thread's open events."},
	{"bytes", log_bytes, METH_O,
	 "bytes(n, /)\n--\n\nAdds memory traffic to this thread's open events."},
	{"pause", pause_recording, METH_NOARGS,
	 "pause()\n--\n\nSuspends recording in this process. Pauses nest."},
	{"resume", resume_recording, METH_NOARGS, "resume()\n--\n\nEnds a pause."},
	{"reset", reset, METH_NOARGS, "reset()\n--\n\nForgets the figures, as after a warm-up."},
	{"set_metadata", set_metadata, METH_VARARGS,
	 "set_metadata(key, value, /)\n--\n\nDescribes the run in its profile."},
	{"encode_stage", encode_stage, METH_O, NULL},
	{"push_stage", push_stage, METH_O, NULL},
	{"pop_stage", pop_stage, METH_NOARGS, NULL},
	{"report", report, METH_VARARGS, NULL},
	{"has_started", has_started, METH_NOARGS, NULL},
	{"mailbox", mailbox, METH_NOARGS, NULL},
	{"join", join, METH_VARARGS, NULL},
	{"catch_up", catch_up, METH_NOARGS, NULL},
	{"uncounted", uncounted, METH_VARARGS, NULL},
	{0},
};

PyMODINIT_FUNC PyInit__prof(void)
{
	static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "prof._prof",
					 .m_size = -1, .m_methods = functions};
	PyObject *module = PyModule_Create(&definition);

	/* Or a parent that leaves the recording to its workers would have no time of its own. */
	profi_core()->begin_by_now();
	if (module && (PyModule_AddStringConstant(module, "version", PROF_VERSION) ||
		       profi_py_add_events(module) || profi_py_add_functions(module) ||
		       profi_py_add_queries(module)))
		Py_CLEAR(module);
	return module;
}
