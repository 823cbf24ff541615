/* SPDX-License-Identifier: MIT */
#include "python/extension/events.h"

#include "python/extension/convert.h"
#include "python/extension/frames.h"
#include "python/extension/spans.h"

/* The first two of the type's methods, which a with statement calls. */
enum {
	BLOCK_METHODS = 2
};

struct event {
	PyObject head;
	PyObject *bound[BLOCK_METHODS];
	prof_event_t handle;
	struct profi_py_spans spans;
	PyObject *name;
};

/* An event lasts for the process, as its name does in the registry. */
static PyObject *events_by_name;
static PyObject *event_type, *decorate;

static PyObject *enter_block(PyObject *self, PyObject *unused)
{
	struct event *event = (struct event *)self;
	PyObject *frame = profi_py_suspendable_frame();
	int is_span = frame ? profi_py_span_enter(&event->spans, event->handle, frame) : 0;

	(void)unused;
	if (!is_span)
		profi_py_start(event->handle);
	return is_span < 0 ? NULL : Py_NewRef(self);
}

static PyObject *exit_block(PyObject *self, PyObject *const *arguments, Py_ssize_t count)
{
	struct event *event = (struct event *)self;
	PyObject *frame = event->spans.blocks ? profi_py_suspendable_frame() : NULL;

	(void)arguments;
	(void)count;
	if (!frame || !profi_py_span_exit(&event->spans, frame))
		profi_py_stop(event->handle);
	Py_RETURN_NONE;
}

/* Handles differ between processes, so a pickle holds the name. */
static PyObject *reduce_event(PyObject *self, PyObject *unused)
{
	PyObject *module = PyType_GetModule((PyTypeObject *)event_type);

	(void)unused;
	return Py_BuildValue("N(O)", PyObject_GetAttrString(module, "event"),
			     ((struct event *)self)->name);
}

static PyMethodDef methods[] = {
	{"__enter__", enter_block, METH_NOARGS, NULL},
	{"__exit__", PROFI_PY_METHOD(exit_block), METH_FASTCALL, NULL},
	{"__reduce__", reduce_event, METH_NOARGS, NULL},
	{0},
};

static struct event *add_event(PyObject *name)
{
	PyObject *text = profi_py_encode(name, "the name of an event");
	PyObject *object = text ? PyType_GenericAlloc((PyTypeObject *)event_type, 0) : NULL;
	struct event *event = (struct event *)object;

	if (event) {
		event->handle = prof_event(PyBytes_AsString(text));
		event->name = Py_NewRef(name);
		for (int i = 0; i < BLOCK_METHODS; i++)
			event->bound[i] = PyCFunction_New(&methods[i], object);
		if (PyErr_Occurred() || PyDict_SetItem(events_by_name, name, object))
			event = NULL;
	}
	Py_XDECREF(text);
	return event;
}

/* Borrowed, or NULL with an exception. */
static struct event *find_event(PyObject *name)
{
	PyObject *known = PyUnicode_CheckExact(name) || PyUnicode_Check(name)
				  ? PyDict_GetItemWithError(events_by_name, name)
				  : NULL;

	return known || PyErr_Occurred() ? (struct event *)known : add_event(name);
}

bool profi_py_event_handle(PyObject *name, prof_event_t *handle)
{
	const struct event *event = find_event(name);

	*handle = event ? event->handle : 0;
	return event != NULL;
}

static PyObject *call_event(PyObject *self, PyObject *arguments, PyObject *keywords)
{
	static char *names[] = {"", NULL};
	PyObject *function;

	if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "O:the decorator", names, &function))
		return NULL;
	return PyObject_CallFunctionObjArgs(decorate, self, function, ((struct event *)self)->name,
					    NULL);
}

static PyObject *show_event(PyObject *self)
{
	return PyUnicode_FromFormat("prof.event(%R)", ((struct event *)self)->name);
}

static PyObject *get_event(PyObject *module, PyObject *name)
{
	(void)module;
	return Py_XNewRef((PyObject *)find_event(name));
}

static PyObject *by_name(PyObject *name, void (*record)(prof_event_t))
{
	const struct event *event = find_event(name);

	if (!event)
		return NULL;
	record(event->handle);
	Py_RETURN_NONE;
}

static PyObject *start(PyObject *module, PyObject *name)
{
	(void)module;
	return by_name(name, profi_py_start);
}

static PyObject *stop(PyObject *module, PyObject *name)
{
	(void)module;
	return by_name(name, profi_py_stop);
}

static PyObject *set_helpers(PyObject *module, PyObject *arguments)
{
	PyObject *decorator, *find_runner;

	(void)module;
	if (!PyArg_ParseTuple(arguments, "OO", &decorator, &find_runner))
		return NULL;
	decorate = Py_NewRef(decorator);
	profi_py_spans_prepare(find_runner);
	Py_RETURN_NONE;
}

static PyType_Slot slots[] = {
	{Py_tp_doc, "A context manager and a decorator, from prof.event()."},
	{Py_tp_methods, methods},
	{Py_tp_call, (void *)call_event},
	{Py_tp_repr, (void *)show_event},
	{0},
};

static PyType_Spec spec = {
	.name = "prof.Event",
	.basicsize = sizeof(struct event),
	.flags = Py_TPFLAGS_DEFAULT | Py_TPFLAGS_DISALLOW_INSTANTIATION,
	.slots = slots,
};

static PyMethodDef functions[] = {
	{"event", get_event, METH_O,
	 "event(name, /)\n--\n\nTimes a with block, or each call of a decorated function."},
	{"start", start, METH_O,
	 "start(name, /)\n--\n\nStarts an event that no with block can enclose."},
	{"stop", stop, METH_O, "stop(name, /)\n--\n\nStops an event that this thread started."},
	{"set_helpers", set_helpers, METH_VARARGS, NULL},
	{0},
};

/* Stands for a method, and gives the one that the event has bound already. To bind it anew would
 * be a third of a block's cost. */
struct shortcut {
	PyObject head;
	PyObject *unbound;
	int method;
};

static PyObject *take_shortcut(PyObject *self, PyObject *object, PyObject *type)
{
	const struct shortcut *shortcut = (const struct shortcut *)self;

	(void)type;
	return Py_NewRef(object && (PyObject *)Py_TYPE(object) == event_type
				 ? ((struct event *)object)->bound[shortcut->method]
				 : shortcut->unbound);
}

static int add_shortcuts(void)
{
	static PyType_Slot own_slots[] = {{Py_tp_descr_get, (void *)take_shortcut}, {0}};
	static PyType_Spec own_spec = {"prof._prof.Shortcut", sizeof(struct shortcut),
				       .flags = Py_TPFLAGS_DEFAULT |
						Py_TPFLAGS_DISALLOW_INSTANTIATION,
				       .slots = own_slots};
	PyTypeObject *type = (PyTypeObject *)PyType_FromSpec(&own_spec);

	for (int i = 0; i < BLOCK_METHODS; i++) {
		struct shortcut *shortcut =
			type ? (struct shortcut *)PyType_GenericAlloc(type, 0) : NULL;

		if (!shortcut)
			return -1;
		shortcut->method = i;
		shortcut->unbound = PyObject_GetAttrString(event_type, methods[i].ml_name);
		if (!shortcut->unbound ||
		    PyObject_SetAttrString(event_type, methods[i].ml_name, &shortcut->head))
			return -1;
	}
	return 0;
}

int profi_py_add_events(PyObject *module)
{
	events_by_name = PyDict_New();
	event_type = events_by_name ? PyType_FromModuleAndSpec(module, &spec, NULL) : NULL;
	if (!event_type || add_shortcuts() || PyModule_AddObjectRef(module, "Event", event_type))
		return -1;
	return PyModule_AddFunctions(module, functions);
}
