/* SPDX-License-Identifier: MIT */
#include "petsc.h"

#include <stdlib.h>

#include "../measure.h"
#include "tool.h"

const struct tool tool = {
	.name = "PETSc",
	.lacks = {[THREADS] = "is not thread-safe",
		  [FORTRAN_NAMES] = "starts events by handle only"},
	.pairs = 2000,
	.period = 1,
};

static PetscClassId class_id;
static peer_event_t first_event = -1, last_event;

/* It gives the old handle for a name that it knows. */
peer_event_t peer_event(const char *name)
{
	PetscLogEvent event;

	if (PetscLogEventRegister(name, class_id, &event))
		give_up("PETSc cannot register \"%s\"", name);
	if (first_event < 0)
		first_event = event;
	if (event > last_event)
		last_event = event;
	return event;
}

const char *tool_start(void)
{
	/* A single process, with no daemon and no network. */
	setenv("OMPI_MCA_ess_singleton_isolated", "1", 1);
	setenv("OMPI_MCA_pml", "ob1", 1);
	setenv("OMPI_MCA_btl", "self", 1);
	setenv("OMPI_MCA_osc", "sm", 1);
	setenv("OMPI_MCA_oob_tcp_if_include", "lo", 1);
	setenv("UCX_TLS", "self,sm", 1);
	setenv("HWLOC_PLUGINS_PATH", "/dev/null", 1);
	/* The handler is the one that -log_view switches on. */
	if (PetscInitializeNoArguments() || PetscLogDefaultBegin() ||
	    PetscClassIdRegister("bench", &class_id))
		return "it does not start";
	register_sites();
	return NULL;
}

void tool_start_thread(void)
{
	give_up("PETSc %s", tool.lacks[THREADS]);
}

bool tool_counted(uint64_t calls, uint64_t reentries)
{
	PetscEventPerfInfo info;

	(void)reentries;
	for (peer_event_t event = first_event; event <= last_event; event++) {
		if (PetscLogEventGetPerfInfo(0, event, &info))
			return false;
		calls -= (uint64_t)info.count;
	}
	return !PetscFinalize() && calls == 0;
}
