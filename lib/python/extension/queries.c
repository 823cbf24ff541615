/* SPDX-License-Identifier: MIT */
/* struct prof_perf_info as a dict. */
#include "python/extension/convert.h"
#include "python/extension/events.h"

#define MEMBER(name)                                                     \
	{                                                                \
#name, offsetof(struct prof_perf_info, name),            \
			_Generic((struct prof_perf_info){0}.name, double \
				 : true, uint64_t                        \
				 : false)                                \
	}

static const struct member {
	const char *name;
	size_t offset;
	bool is_real;
} members[] = {
	MEMBER(flags),
	MEMBER(ranks),
	MEMBER(threads),
	MEMBER(calls),
	MEMBER(reentries),
	MEMBER(time_s),
	MEMBER(self_s),
	MEMBER(max_thread_s),
	MEMBER(min_thread_s),
	MEMBER(min_s),
	MEMBER(max_s),
	MEMBER(stddev_s),
	MEMBER(p50_s),
	MEMBER(p90_s),
	MEMBER(p99_s),
	MEMBER(flops),
	MEMBER(flops_stddev),
	MEMBER(bytes),
	MEMBER(messages_sent),
	MEMBER(bytes_sent),
	MEMBER(messages_received),
	MEMBER(bytes_received),
	MEMBER(reductions),
	MEMBER(device_calls),
	MEMBER(device_time_s),
	MEMBER(device_flops),
	MEMBER(collectives),
	MEMBER(collective_bytes),
	MEMBER(rma_calls),
	MEMBER(rma_bytes),
	MEMBER(io_bytes_read),
	MEMBER(io_bytes_written),
	MEMBER(mpi_time_s),
	MEMBER(min_rank_s),
	MEMBER(mean_rank_s),
	MEMBER(max_rank_s),
	MEMBER(imbalance),
	MEMBER(slowest_rank),
	MEMBER(device_queued_s),
	MEMBER(device_bytes),
	MEMBER(device_transfer_s),
	MEMBER(memory_peak_bytes),
	MEMBER(memory_growth_bytes),
	MEMBER(untimed_calls),
	MEMBER(time_error_s),
	MEMBER(wall_s),
	MEMBER(mpi_wait_s),
};

_Static_assert(sizeof members / sizeof *members == sizeof(struct prof_perf_info) / sizeof(double),
	       "each member of struct prof_perf_info needs a row");

static PyObject *value_of(const struct prof_perf_info *info, const struct member *member)
{
	const void *value = (const char *)info + member->offset;

	return member->is_real ? PyFloat_FromDouble(*(const double *)value)
			       : PyLong_FromUnsignedLongLong(*(const uint64_t *)value);
}

static PyObject *dict_of(const struct prof_perf_info *info)
{
	PyObject *dict = PyDict_New();

	for (size_t i = 0; dict && i < sizeof members / sizeof *members; i++) {
		PyObject *value = value_of(info, &members[i]);

		if (!value || PyDict_SetItemString(dict, members[i].name, value))
			Py_CLEAR(dict);
		Py_XDECREF(value);
	}
	return dict;
}

static bool find_stage(PyObject *name, prof_stage_t *stage)
{
	PyObject *text = profi_py_encode(name, "the name of a stage");

	if (!text)
		return false;
	*stage = prof_stage(PyBytes_AsString(text));
	Py_DECREF(text);
	return true;
}

/* Takes an event, or None for the stage itself, and a stage, or None for all. */
static PyObject *query(PyObject *module, PyObject *arguments)
{
	prof_stage_t stage = PROF_STAGE_ALL;
	PyObject *event_name, *stage_name;
	struct prof_perf_info info;
	prof_event_t event = 0;
	int error;

	(void)module;
	if (!PyArg_ParseTuple(arguments, "OO", &event_name, &stage_name) ||
	    (event_name != Py_None && !profi_py_event_handle(event_name, &event)) ||
	    (stage_name != Py_None && !find_stage(stage_name, &stage)))
		return NULL;
	error = event_name == Py_None ? prof_get_stage_info(stage, &info)
				      : prof_get_perf_info(stage, event, &info);
	/* To disable prof must not end the script, which gets zeros. */
	return error && error != -ENOTSUP ? profi_py_result(error) : dict_of(&info);
}

int profi_py_add_queries(PyObject *module)
{
	static PyMethodDef functions[] = {{"query", query, METH_VARARGS, NULL}, {0}};

	return PyModule_AddFunctions(module, functions);
}
