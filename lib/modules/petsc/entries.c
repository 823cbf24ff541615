/* SPDX-License-Identifier: MIT */
/*
 * The functions of PETSc that the module stands in for. PETSc's own calls of them come here too, so
 * it does not matter in which language the program is written.
 */
#include <string.h>

#include "base/elf/next_definition.h"
#include "modules/petsc/module.h"

/* PetscStageLog became PetscLogState in 3.20, and PetscLogSet went. */
/* clang-format off */
#define ENTRIES(X) \
	X(PetscClassIdRegister, (const char *name, int *class_id), (name, class_id)) \
	X(PetscLogEventRegister, (const char *name, int class_id, int *id), (name, class_id, id)) \
	X(PetscLogStageRegister, (const char *name, int *stage), (name, stage)) \
	X(PetscStageLogPush, (void *log, int stage), (log, stage)) \
	X(PetscStageLogPop, (void *log), (log)) \
	X(PetscLogStateStagePush, (void *log, int stage), (log, stage)) \
	X(PetscLogStateStagePop, (void *log), (log)) \
	X(PetscLogEventDeactivatePush, (int id), (id)) \
	X(PetscLogEventDeactivatePop, (int id), (id)) \
	X(PetscLogSet, (profi_any_function begin, profi_any_function end), (begin, end)) \
	X(PetscLogIsActive, (void *is_active), (is_active)) \
	X(PetscLogView, (void *viewer), (viewer)) \
	X(PetscLogEventGetPerfInfo, (int stage, int id, void *info), (stage, id, info)) \
	X(PetscLogEventGetFlops, (int id, double *flops), (id, flops)) \
	X(PetscLogPushCurrentEvent_Internal, (int id), (id)) \
	X(PetscLogPopCurrentEvent_Internal, (void), ()) \
	X(PetscLogEventsPause, (void), ()) \
	X(PetscLogEventsResume, (void), ()) \
	X(PetscRegisterFinalizeAll, (void), ())

/* NOLINTBEGIN(bugprone-macro-parentheses): these are parts of declarations */
#define DECLARE(name, parameters, arguments) \
	__attribute__((visibility("default"))) int name parameters; \
	static profi_any_function next_##name;
ENTRIES(DECLARE)
/* clang-format on */

#define NEXT(name) ((__typeof__(name) *)PROFI_LOAD(next_##name))

static int hear_PetscClassIdRegister(const char *name, int *class_id)
{
	int error = NEXT(PetscClassIdRegister)(name, class_id);

	if (!error)
		profi_petsc_name_class(*class_id, name);
	return error;
}

static int hear_PetscLogEventRegister(const char *name, int class_id, int *id)
{
	int error = NEXT(PetscLogEventRegister)(name, class_id, id);

	if (!error)
		profi_petsc_name_event(*id, name, class_id);
	return error;
}

static int hear_PetscLogStageRegister(const char *name, int *stage)
{
	int error = NEXT(PetscLogStageRegister)(name, stage);

	if (!error)
		profi_petsc_name_stage(*stage, name);
	return error;
}

#define HEAR_STAGES(push, pop)                                \
	static int hear_##push(void *log, int stage)          \
	{                                                     \
		int error = NEXT(push)(log, stage);           \
                                                              \
		if (!error && profi_petsc_is_global_log(log)) \
			profi_petsc_push(stage);              \
		return error;                                 \
	}                                                     \
	static int hear_##pop(void *log)                      \
	{                                                     \
		int error = NEXT(pop)(log);                   \
                                                              \
		if (!error && profi_petsc_is_global_log(log)) \
			profi_petsc_pop();                    \
		return error;                                 \
	}

HEAR_STAGES(PetscStageLogPush, PetscStageLogPop)
HEAR_STAGES(PetscLogStateStagePush, PetscLogStateStagePop)

static int hear_PetscLogEventDeactivatePush(int id)
{
	profi_petsc_hide(id);
	return NEXT(PetscLogEventDeactivatePush)(id);
}

static int hear_PetscLogEventDeactivatePop(int id)
{
	profi_petsc_unhide(id);
	return NEXT(PetscLogEventDeactivatePop)(id);
}

static int hear_PetscLogEventsPause(void)
{
	profi_petsc_pause();
	return NEXT(PetscLogEventsPause)();
}

static int hear_PetscLogEventsResume(void)
{
	int error = NEXT(PetscLogEventsResume)();

	profi_petsc_resume();
	return error;
}

/* PETSc keeps this stack only if there is a logger, and with no lock, so threads would break it. */
static int hear_PetscLogPushCurrentEvent_Internal(int id)
{
	return profi_petsc_is_only_logger() ? 0 : NEXT(PetscLogPushCurrentEvent_Internal)(id);
}

static int hear_PetscLogPopCurrentEvent_Internal(void)
{
	return profi_petsc_is_only_logger() ? 0 : NEXT(PetscLogPopCurrentEvent_Internal)();
}

/* These find the callbacks as they would be without prof. */
#define HEAR_UNSEEN(name, when, parameters, arguments)                    \
	static int hear_##name parameters                                 \
	{                                                                 \
		bool had_taken = (when) && profi_petsc_leave_callbacks(); \
		int error = NEXT(name) arguments;                         \
                                                                          \
		if (had_taken)                                            \
			profi_petsc_take_callbacks();                     \
		return error;                                             \
	}

HEAR_UNSEEN(PetscLogSet, true, (profi_any_function begin, profi_any_function end), (begin, end))
HEAR_UNSEEN(PetscLogIsActive, true, (void *is_active), (is_active))

/* All that these ask is whether there is a logger. */
HEAR_UNSEEN(PetscLogView, profi_petsc_is_only_logger(), (void *viewer), (viewer))
HEAR_UNSEEN(PetscLogEventGetPerfInfo, profi_petsc_is_only_logger(), (int stage, int id, void *info),
	    (stage, id, info))
HEAR_UNSEEN(PetscLogEventGetFlops, profi_petsc_is_only_logger(), (int id, double *flops),
	    (id, flops))

/* The last thing that PetscFinalize does while its log and MPI are still there. */
static int hear_PetscRegisterFinalizeAll(void)
{
	int error = NEXT(PetscRegisterFinalizeAll)();

	profi_petsc_end_run();
	return error;
}

static profi_any_function wrap(void *scope, const char *name, profi_any_function next)
{
#define ROW(name, ...) {#name, (profi_any_function)hear_##name, &next_##name},
	static const struct {
		const char *name;
		profi_any_function hear, *next;
	} rows[] = {ENTRIES(ROW)};
	size_t i = 0;

	if (!profi_petsc_follows(scope))
		return next;
	while (strcmp(rows[i].name, name) != 0)
		i++;
	PROF_IMPL_STORE(*rows[i].next, next);
	return rows[i].hear;
}

static const struct profi_replaced petsc = {PROFI_PETSC_LANDMARK, wrap};

/* A program that looks for PETSc by one of these names, and has none, gets PETSC_ERR_SUP. */
/* clang-format off */
#define DEFINE(name, parameters, arguments) \
	int name parameters \
	{ \
		static const struct profi_target *targets; \
		profi_any_function target = profi_target_of(&targets, &petsc, #name, \
							    (uintptr_t)__builtin_return_address(0)); \
		return target ? ((__typeof__(name) *)target) arguments : 56; \
	}
ENTRIES(DEFINE)
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */
