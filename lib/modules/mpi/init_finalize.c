/* SPDX-License-Identifier: MIT */
/* The beginning and the end of MPI, and MPI_Pcontrol. */
#include "base/guard.h"
#include "modules/mpi/call.h"
#include "modules/mpi/job.h"
#include "modules/mpi/module.h"

static bool has_joined, is_apart, has_worked_before;

/* MPI_Finalize deletes MPI_COMM_SELF's attributes first, newest first, while all still works. */
static int on_finalize(MPI_Comm comm, int key, void *value, void *unused)
{
	PROFI_KEEP_ERRNO();

	(void)comm, (void)key, (void)value, (void)unused;
	if (profi_mpi_lay_detours())
		profi_uncounted("MPI", "a Fortran binding or a tool was loaded after MPI_Init; "
				       "the calls that it passed to PMPI are not counted");
	profi_mpi_merge_world();
	profi_mpi_peers_end();
	return MPI_SUCCESS;
}

bool profi_mpi_is_running(void)
{
	int has_begun = 0, has_ended = 0;

	PMPI_Initialized(&has_begun);
	PMPI_Finalized(&has_ended);
	return has_begun && !has_ended;
}

static void join(void)
{
	PROFI_KEEP_ERRNO();
	MPI_Comm parent = MPI_COMM_NULL;
	int keyval;

	if (has_joined || !profi_mpi_is_running())
		return;
	has_joined = true;
	PMPI_Comm_get_parent(&parent);
	profi_mpi_lay_detours();
	profi_mpi_peers_start();
	if (PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_finalize, &keyval, NULL) ==
	    MPI_SUCCESS) {
		PMPI_Comm_set_attr(MPI_COMM_SELF, keyval, NULL);
		PMPI_Comm_free_keyval(&keyval);
	}
	is_apart = !profi_mpi_plan_merge(parent != MPI_COMM_NULL);
	profi_core()->job_join(PROFI_MPI_PLACE(.rank = (uint32_t)profi_mpi_rank(MPI_COMM_WORLD),
					       .ranks = (uint32_t)profi_mpi_ranks(MPI_COMM_WORLD),
					       .is_spawned = parent != MPI_COMM_NULL,
					       .keeps_origin = has_worked_before,
					       .is_apart = is_apart));
}

/* It does not start prof, so that a prof_init or prof_set that follows it is in time. */
static bool enter_init(struct profi_mpi_call *call, prof_event_t *event, const char *name)
{
	has_worked_before = profi_core()->has_worked();
	return profi_core()->has_started() && profi_mpi_enter(call, event, name);
}

static int leave_init(struct profi_mpi_call *call, int result)
{
	if (call)
		profi_mpi_leave(call);
	join();
	return result;
}

int profi_mpi_Init(profi_mpi_function next, int *argc, char ***argv)
{
	static prof_event_t event;
	struct profi_mpi_call call;
	bool is_timed = enter_init(&call, &event, "MPI_Init");

	return leave_init(is_timed ? &call : NULL, ((__typeof__(PMPI_Init) *)next)(argc, argv));
}

int profi_mpi_Init_thread(profi_mpi_function next, int *argc, char ***argv, int required,
			  int *provided)
{
	static prof_event_t event;
	struct profi_mpi_call call;
	bool is_timed = enter_init(&call, &event, "MPI_Init_thread");

	return leave_init(is_timed ? &call : NULL,
			  ((__typeof__(PMPI_Init_thread) *)next)(argc, argv, required, provided));
}

#if PROFI_HAS_MPI_4_CALLS
/* A session has no end at which all ranks meet, so only MPI_Init leads to a merge. */
int profi_mpi_Session_init(profi_mpi_function next, MPI_Info info, MPI_Errhandler handler,
			   MPI_Session *session)
{
	static prof_event_t event;
	struct profi_mpi_call call;
	bool is_timed = enter_init(&call, &event, "MPI_Session_init");
	int result;

	profi_core()->claim(PROFI_MPI_SESSION, &has_joined);
	result = ((__typeof__(PMPI_Session_init) *)next)(info, handler, session);
	if (is_timed)
		profi_mpi_leave(&call);
	return result;
}
#endif

int profi_mpi_Finalize(profi_mpi_function next)
{
	static prof_event_t event;
	struct profi_mpi_call call;
	int result;

	/* In case MPI_Init went past the wrappers. */
	join();
	/* A merge ends the run in this call. Without one, the run holds the wait for the others. */
	if (!is_apart || !profi_mpi_enter(&call, &event, "MPI_Finalize"))
		return ((__typeof__(PMPI_Finalize) *)next)();
	profi_mpi_thread.state = PROFI_MPI_CALLING_BACK;
	result = ((__typeof__(PMPI_Finalize) *)next)();
	profi_mpi_leave(&call);
	return result;
}

int profi_mpi_Abort(profi_mpi_function next, MPI_Comm comm, int code)
{
	/* The call may pass a second copy of the wrappers. */
	static __thread bool has_begun;

	if (!has_begun) {
		has_begun = true;
		profi_core()->abort_begins("MPI_Abort");
	}
	return ((__typeof__(PMPI_Abort) *)next)(comm, code);
}

void profi_mpi_check_joined(void)
{
	if (has_joined || !profi_mpi_is_running())
		return;
	join();
	profi_uncounted("MPI", "calls from Fortran are not counted: that takes a shared MPI "
			       "library on x86-64 or AArch64");
}

/* Unlike prof_pause these do not nest. Levels above 1 ask a tool to flush, or are its own. */
int profi_mpi_Pcontrol(profi_mpi_function next, int level)
{
	static bool is_paused;

	if ((level == 0 || level == 1) &&
	    __atomic_exchange_n(&is_paused, level == 0, __ATOMIC_ACQ_REL) != (level == 0))
		(level == 0 ? prof_pause : prof_resume)();
	return ((__typeof__(PMPI_Pcontrol) *)next)(level);
}
