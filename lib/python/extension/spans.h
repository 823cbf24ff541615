/* SPDX-License-Identifier: MIT */
/*
 * The with blocks that hold a yield or an await. Other calls begin and end while such a block is
 * suspended, so it cannot be on the thread's stack, and is a span.
 */
#ifndef PROFI_PYTHON_SPANS_H
#define PROFI_PYTHON_SPANS_H

#include "python/extension/extension.h"

/* Those of one event. All zero at first, and it lasts for the process. */
struct profi_py_spans {
	size_t blocks; /* that an exit must look for */
	const char *name;
	int64_t open; /* spans that this process began; a report reads it without the lock */
	struct profi_py_spans *next;
};

/* The blocks of all events. */
extern size_t profi_py_span_blocks;

/* Gives 1 if the frame's block is dealt with, 0 if the caller is to start the event, or -1. */
int profi_py_span_enter(struct profi_py_spans *spans, prof_event_t event, PyObject *frame);

/* False if the caller is to stop the event. */
bool profi_py_span_exit(struct profi_py_spans *spans, PyObject *frame);

/* Adds work to the spans of the frames that are running on this thread. False if none is. */
bool profi_py_spans_credit(double flops, uint64_t bytes);

/* Takes find_runner() of _suspension.py. */
void profi_py_spans_prepare(PyObject *function);

#endif
