/* SPDX-License-Identifier: MIT */
/*
 * The callbacks of PetscLogEventBegin and End. Those are inline in every program, so what they read
 * is part of PETSc's binary interface.
 */
#include <dlfcn.h>
#include <link.h>

#include "modules/petsc/module.h"

#define OBJECTS void *a, void *b, void *c, void *d

/* From 3.20 on, PetscLogHandlers has four of these. */
struct handler {
	void *object;
	int (*begin)(void *object, int id, OBJECTS);
	int (*end)(void *object, int id, OBJECTS);
	void (*others[3])(void);
};

enum {
	HANDLERS = 4
};

/* Before that, there is one logger, in PetscLogPLB and PetscLogPLE. */
typedef int (*logger_call)(int id, int thread, OBJECTS);

struct logger {
	logger_call begin, end;
};

/* The last, which PETSc fills last. With no object it is free to PETSc, and is called all the same.
 */
static struct handler *handler;

static logger_call *begin_variable, *end_variable;

/* The program's logger, and the one that it had before, which the first may call by way of ours. */
static struct logger theirs, earlier;
static __thread bool is_in_theirs;

static bool has_taken;

static int handler_begin(void *object, int id, OBJECTS)
{
	(void)object, (void)a, (void)b, (void)c, (void)d;
	profi_petsc_begin(id);
	return 0;
}

static int handler_end(void *object, int id, OBJECTS)
{
	(void)object, (void)a, (void)b, (void)c, (void)d;
	profi_petsc_end(id);
	return 0;
}

static inline int call_theirs(logger_call call, int id, int thread, OBJECTS)
{
	int error;

	is_in_theirs = true;
	error = call(id, thread, a, b, c, d);
	is_in_theirs = false;
	return error;
}

__attribute__((noinline)) static int begin_with_theirs(int id, int thread, OBJECTS)
{
	int error;

	if (is_in_theirs)
		return earlier.begin ? earlier.begin(id, thread, a, b, c, d) : 0;
	error = call_theirs(theirs.begin, id, thread, a, b, c, d);
	if (!error)
		profi_petsc_begin(id);
	return error;
}

__attribute__((noinline)) static int end_with_theirs(int id, int thread, OBJECTS)
{
	if (is_in_theirs)
		return earlier.end ? earlier.end(id, thread, a, b, c, d) : 0;
	profi_petsc_end(id);
	return call_theirs(theirs.end, id, thread, a, b, c, d);
}

static int logger_begin(int id, int thread, OBJECTS)
{
	if (theirs.begin)
		return begin_with_theirs(id, thread, a, b, c, d);
	profi_petsc_begin(id);
	return 0;
}

static int logger_end(int id, int thread, OBJECTS)
{
	if (theirs.end)
		return end_with_theirs(id, thread, a, b, c, d);
	profi_petsc_end(id);
	return 0;
}

static size_t size_of_variable(const void *variable)
{
#ifdef __GLIBC__
	void *symbol = NULL;
	Dl_info info;

	if (variable && dladdr1(variable, &info, &symbol, RTLD_DL_SYMENT) && symbol)
		return ((const ElfW(Sym) *)symbol)->st_size;
#endif
	(void)variable;
	return 0;
}

bool profi_petsc_find_callbacks(void)
{
	struct handler *handlers = profi_petsc_symbol("PetscLogHandlers");

	if (size_of_variable(handlers) == HANDLERS * sizeof *handlers) {
		handler = &handlers[HANDLERS - 1];
		return true;
	}
	begin_variable = profi_petsc_symbol("PetscLogPLB");
	end_variable = profi_petsc_symbol("PetscLogPLE");
	return !handlers && begin_variable && end_variable;
}

bool profi_petsc_is_only_logger(void)
{
	return !handler && *begin_variable == logger_begin && *end_variable == logger_end &&
	       !theirs.begin && !theirs.end;
}

static void report_rival(void)
{
	profi_uncounted("PETSc", handler ? "the program has started four log handlers, which left "
					   "no place for prof; some events are not recorded"
					 : "the program has written to PetscLogPLB, and not called "
					   "PetscLogSet; some events may not be recorded");
}

static void take_logger(void)
{
	const struct logger found = {*begin_variable, *end_variable};

	if ((found.begin != logger_begin && found.begin != theirs.begin) ||
	    (found.end != logger_end && found.end != theirs.end))
		earlier = theirs;
	/* Ours is what the program has saved, in the belief that it was its earlier one. */
	theirs.begin = found.begin == logger_begin ? earlier.begin : found.begin;
	theirs.end = found.end == logger_end ? earlier.end : found.end;
	*begin_variable = logger_begin;
	*end_variable = logger_end;
}

void profi_petsc_take_callbacks(void)
{
	if (has_taken)
		return;
	has_taken = true;
	if (!handler) {
		take_logger();
	} else if (!handler->object) {
		handler->begin = handler_begin;
		handler->end = handler_end;
	}
}

bool profi_petsc_leave_callbacks(void)
{
	if (!has_taken)
		return false;
	has_taken = false;
	if (handler ? handler->begin != handler_begin : *begin_variable != logger_begin) {
		report_rival();
	} else if (handler) {
		*handler = (struct handler){0};
	} else {
		*begin_variable = theirs.begin;
		*end_variable = theirs.end;
	}
	return true;
}
