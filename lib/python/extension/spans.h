/* SPDX-License-Identifier: MIT */
/*
 * The with blocks of one event that hold a yield or an await. Other calls begin and end while such
 * a block is suspended, so it cannot be on the thread's stack, and is a span.
 */
#ifndef PROFI_PYTHON_SPANS_H
#define PROFI_PYTHON_SPANS_H

#include "python/extension/extension.h"

/* All zero at first. It lasts for the process. */
struct profi_py_spans {
	PyObject *by_frame; /* a frame's address -> a list of its blocks, innermost last */
	size_t blocks;      /* in those lists */
	const char *name;
	int64_t open; /* spans that this process began; a report reads it without the lock */
	struct profi_py_spans *next;
};

/* Each gives 1 if the frame's block is a span, 0 if the caller is to time it, or -1. */
int profi_py_span_enter(struct profi_py_spans *spans, prof_event_t event, PyObject *frame);
int profi_py_span_exit(struct profi_py_spans *spans, PyObject *frame);

/* Takes the function that says whether the block that a frame is entering can be suspended. */
void profi_py_spans_judge_by(PyObject *function);

#endif
