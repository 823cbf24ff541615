/* SPDX-License-Identifier: MIT */
#include "python/extension/spans.h"

#include <stdlib.h>

#include "core/process/calls.h"
#include "core/state/observer.h"
#include "python/extension/frames.h"

enum {
	CHAINS = 16381,
	PLAIN_SITES = 251,
};

/* The owner enters and leaves a block. Under @contextmanager, another frame runs its body. */
enum role {
	OWNER,
	RUNNER,
	ROLES,
};

/* It owns no frame, which would keep an abandoned generator's variables alive. */
struct block {
	const PyObject *frames[ROLES];
	struct block *next[ROLES];
	struct profi_py_spans *spans;
	bool is_reentry;
	prof_span_t span;
	struct profi_span_work work;
	uint64_t resets;
};

size_t profi_py_span_blocks;

static struct block *chains[ROLES][CHAINS]; /* by frame, the latest first */
static struct profi_py_spans *all_spans;
static PyObject *find_runner, *offset_name;
static uint64_t resets;

/* With statements that are known to hold no yield. Each owns its code. */
static struct site {
	PyObject *code;
	long offset;
} plain_sites[PLAIN_SITES];

/* The core knows nothing of a span until it ends. */
static int list_unended(struct profi_profile *profile)
{
	const struct profi_py_spans *spans = __atomic_load_n(&all_spans, __ATOMIC_ACQUIRE);
	int error = 0;

	for (; spans && !error; spans = spans->next) {
		int64_t open = __atomic_load_n(&spans->open, __ATOMIC_RELAXED);

		if (open > 0)
			error = profi_profile_add_problem(
				profile, PROFI_UNCOUNTED, spans->name,
				"a generator or coroutine had not left it, so that call is missing",
				(uint64_t)open);
	}
	return error;
}

static void forget_parents(void)
{
	for (struct profi_py_spans *spans = all_spans; spans; spans = spans->next)
		spans->open = 0;
}

static void count_reset(void)
{
	__atomic_fetch_add(&resets, 1, __ATOMIC_RELAXED);
}

void profi_py_spans_prepare(PyObject *function)
{
	static const struct profi_observer observer = {
		.collect = list_unended, .after_fork = forget_parents, .reset = count_reset};

	find_runner = Py_NewRef(function);
	offset_name = PyUnicode_InternFromString("f_lasti");
	profi_core()->observe(&observer);
}

static struct block **chain_of(enum role role, const PyObject *frame)
{
	return &chains[role][(uintptr_t)frame % CHAINS];
}

static struct block *find_block(enum role role, const PyObject *frame,
				const struct profi_py_spans *spans)
{
	struct block *block = *chain_of(role, frame);

	while (block && (block->frames[role] != frame || block->spans != spans))
		block = block->next[role];
	return block;
}

static struct profi_span_work *work_of(struct block *block)
{
	uint64_t now = __atomic_load_n(&resets, __ATOMIC_RELAXED);

	if (block->resets != now)
		block->work = (struct profi_span_work){0};
	block->resets = now;
	return &block->work;
}

/* To the spans whose bodies this thread is running, of one event or of any. False if none is. */
static bool add_to_running(const struct profi_py_spans *spans, const struct profi_span_work *gain)
{
	PyObject *frame = (PyObject *)PyEval_GetFrame();
	bool is_found = false;

	for (; frame; frame = profi_py_caller_of(frame)) {
		struct block *block = *chain_of(RUNNER, frame);

		for (; block; block = block->next[RUNNER]) {
			if (block->frames[RUNNER] != frame || block->is_reentry ||
			    (spans && block->spans != spans))
				continue;
			work_of(block)->flops += gain->flops;
			block->work.bytes += gain->bytes;
			block->work.reentries += gain->reentries;
			is_found = true;
		}
	}
	return is_found;
}

bool profi_py_spans_credit(double flops, uint64_t bytes)
{
	return add_to_running(NULL, &(struct profi_span_work){.flops = flops, .bytes = bytes});
}

/* Gives the frame in which the block can be suspended, None, or NULL with an exception. */
static PyObject *runner_of(PyObject *frame)
{
	PyObject *offset = PyObject_GetAttr(frame, offset_name), *runner;
	struct site site = {(PyObject *)PyFrame_GetCode((PyFrameObject *)frame),
			    offset ? PyLong_AsLong(offset) : -1};
	struct site *known =
		&plain_sites[((uintptr_t)site.code + (size_t)site.offset) % PLAIN_SITES];
	bool is_direct = frame == (PyObject *)PyEval_GetFrame();

	if (!offset)
		runner = NULL;
	else if (is_direct && known->code == site.code && known->offset == site.offset)
		runner = Py_NewRef(Py_False);
	else
		runner = PyObject_CallFunctionObjArgs(find_runner, frame, NULL);
	if (runner == Py_False && is_direct) {
		struct site evicted = *known;

		*known = site;
		site = evicted;
	}
	Py_XDECREF(site.code);
	Py_XDECREF(offset);
	/* A frame that is running owns its object. */
	Py_XDECREF(runner);
	return runner == Py_False ? Py_None : runner;
}

static struct block *add_block(const struct block *model)
{
	struct block *block = malloc(sizeof *block);

	if (!block)
		return NULL;
	*block = *model;
	for (enum role role = 0; role < ROLES; role++) {
		struct block **chain = chain_of(role, block->frames[role]);

		block->next[role] = *chain;
		*chain = block;
	}
	block->spans->blocks++;
	profi_py_span_blocks++;
	return block;
}

static void remove_block(struct block *block)
{
	for (enum role role = 0; role < ROLES; role++) {
		struct block **link = chain_of(role, block->frames[role]);

		while (*link != block)
			link = &(*link)->next[role];
		*link = block->next[role];
	}
	block->spans->blocks--;
	profi_py_span_blocks--;
	free(block);
}

static void begin(struct block *block, prof_event_t event)
{
	struct profi_py_spans *spans = block->spans;

	if (!spans->name) {
		spans->name = prof_event_name(event);
		spans->next = all_spans;
		__atomic_store_n(&all_spans, spans, __ATOMIC_RELEASE);
	}
	prof_span_begin(spans->name, &block->span);
	if (block->span.prof_impl_place)
		__atomic_fetch_add(&spans->open, 1, __ATOMIC_RELAXED);
}

int profi_py_span_enter(struct profi_py_spans *spans, prof_event_t event, PyObject *frame)
{
	bool is_reentry =
		spans->blocks && add_to_running(spans, &(struct profi_span_work){.reentries = 1});
	const PyObject *runner = is_reentry ? frame : event ? runner_of(frame) : Py_None;
	struct block *block;

	if (!runner || runner == Py_None)
		return runner ? 0 : -1;
	block = add_block(
		&(struct block){{frame, runner}, .spans = spans, .is_reentry = is_reentry});
	if (!block) {
		PyErr_NoMemory();
		return -1;
	}
	if (!is_reentry)
		begin(block, event);
	return 1;
}

/* It runs no Python code, as generators are also closed while the interpreter is taken apart. */
bool profi_py_span_exit(struct profi_py_spans *spans, PyObject *frame)
{
	struct block *block = find_block(OWNER, frame, spans);

	if (!block)
		return false;
	if (block->span.prof_impl_place) {
		if (spans->open > 0)
			__atomic_fetch_sub(&spans->open, 1, __ATOMIC_RELAXED);
		profi_core()->span_end_with(&block->span, work_of(block));
	}
	remove_block(block);
	return true;
}
