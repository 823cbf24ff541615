/* SPDX-License-Identifier: MIT */
#include "python/extension/spans.h"

#include "core/process/calls.h"
#include "core/state/observer.h"

static PyObject *can_suspend;
static struct profi_py_spans *all_spans;

#define EACH_SPANS(each)                                                                     \
	for (struct profi_py_spans * (each) = __atomic_load_n(&all_spans, __ATOMIC_ACQUIRE); \
	     (each); (each) = (each)->next)

/* The core knows nothing of a span until it ends. */
static int list_unended(struct profi_profile *profile)
{
	int error = 0;

	EACH_SPANS(spans)
	{
		int64_t open = __atomic_load_n(&spans->open, __ATOMIC_RELAXED);

		if (open > 0 && !error)
			error = profi_profile_add_problem(
				profile, PROFI_UNCOUNTED, spans->name,
				"a generator or coroutine had not left it, so that call is missing",
				(uint64_t)open);
	}
	return error;
}

static void forget_parents(void)
{
	EACH_SPANS(spans)
	spans->open = 0;
}

void profi_py_spans_judge_by(PyObject *function)
{
	static const struct profi_observer observer = {.collect = list_unended,
						       .after_fork = forget_parents};

	can_suspend = Py_NewRef(function);
	profi_core()->observe(&observer);
}

static bool prepare(struct profi_py_spans *spans, prof_event_t event)
{
	PyObject *by_frame = PyDict_New();

	/* To allocate may run a finalizer, which may have come here too. */
	if (!by_frame || spans->by_frame) {
		Py_XDECREF(by_frame);
		return by_frame != NULL;
	}
	*spans = (struct profi_py_spans){by_frame, .name = prof_event_name(event),
					 .next = all_spans};
	__atomic_store_n(&all_spans, spans, __ATOMIC_RELEASE);
	return true;
}

/* By address, since to own the frame would keep an abandoned generator's variables alive. */
static bool push(struct profi_py_spans *spans, PyObject *key, PyObject *block)
{
	PyObject *list = Py_XNewRef(PyDict_GetItem(spans->by_frame, key));
	bool is_pushed;

	if (!list)
		list = PyList_New(0);
	is_pushed = list && PyList_Append(list, block) == 0 &&
		    PyDict_SetItem(spans->by_frame, key, list) == 0;
	spans->blocks += is_pushed;
	Py_XDECREF(list);
	return is_pushed;
}

static int begin(struct profi_py_spans *spans, PyObject *key)
{
	PyObject *block;
	prof_span_t span;
	bool is_pushed;

	prof_span_begin(spans->name, &span);
	block = PyBytes_FromStringAndSize((const char *)&span, sizeof span);
	is_pushed = block && push(spans, key, block);
	if (is_pushed && span.prof_impl_place)
		__atomic_fetch_add(&spans->open, 1, __ATOMIC_RELAXED);
	Py_XDECREF(block);
	return is_pushed ? 1 : -1;
}

int profi_py_span_enter(struct profi_py_spans *spans, prof_event_t event, PyObject *frame)
{
	PyObject *verdict = PyObject_CallFunctionObjArgs(can_suspend, frame, NULL), *key;
	bool is_span = verdict == Py_True;
	int result = 0;

	Py_XDECREF(verdict);
	if (!verdict)
		return -1;
	if (!event || (!is_span && !spans->blocks))
		return 0;
	if ((!spans->by_frame && !prepare(spans, event)) || !(key = PyLong_FromVoidPtr(frame)))
		return -1;
	/* None stands for a plain block inside a span, whose exit must not end that span. */
	if (is_span)
		result = begin(spans, key);
	else if (PyDict_GetItem(spans->by_frame, key) && !push(spans, key, Py_None))
		result = -1;
	Py_DECREF(key);
	return result;
}

static void end(struct profi_py_spans *spans, PyObject *block)
{
	prof_span_t span;

	memcpy(&span, PyBytes_AsString(block), sizeof span);
	if (span.prof_impl_place && spans->open > 0)
		__atomic_fetch_sub(&spans->open, 1, __ATOMIC_RELAXED);
	prof_span_end(&span);
}

/* It runs no Python code, as generators are also closed while the interpreter is taken apart. */
int profi_py_span_exit(struct profi_py_spans *spans, PyObject *frame)
{
	PyObject *key = PyLong_FromVoidPtr(frame);
	PyObject *list = key ? PyDict_GetItem(spans->by_frame, key) : NULL;
	int result = key ? 0 : -1;

	if (list) {
		Py_ssize_t last = PyList_Size(list) - 1;
		PyObject *block = PyList_GetItem(list, last);

		result = block != Py_None;
		if (result)
			end(spans, block);
		spans->blocks--;
		if (last ? PySequence_DelItem(list, last) : PyDict_DelItem(spans->by_frame, key))
			result = -1;
	}
	Py_XDECREF(key);
	return result;
}
