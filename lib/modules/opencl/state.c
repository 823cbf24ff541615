/* SPDX-License-Identifier: MIT */
/* The elected copy: its way to OpenCL, its start, its last collection, and the child of a fork. */
#include "modules/opencl/command.h"

#include <unistd.h>

struct profi_cl_state profi_cl_state = {.lock = PTHREAD_MUTEX_INITIALIZER,
					.collecting = PTHREAD_MUTEX_INITIALIZER};
__thread volatile bool profi_cl_is_locking;

/* False if this thread was in the middle of a change, when a handler or a callback called exit().
 */
static bool is_state_whole(void)
{
	if (profi_cl_is_locking || pthread_mutex_lock(&profi_cl_state.collecting) != 0)
		return false;
	pthread_mutex_unlock(&profi_cl_state.collecting);
	return true;
}

/* The core reports after all destructors, when the OpenCL runtime may be gone. */
static void collect_at_exit(void)
{
	PROFI_GUARDED();

	if (profi_cl_state.pid != getpid() || profi_cl_is_closed())
		return;
	if (!is_state_whole()) {
		PROF_IMPL_STORE(profi_cl_state.is_closed, true);
		profi_uncounted("OpenCL", "the program exited while prof was noting a command, so "
					  "the last commands may be missing");
		return;
	}
	profi_cl_drain(true);
	profi_cl_report_open_spans();
	pthread_mutex_lock(&profi_cl_state.collecting);
	PROF_IMPL_STORE(profi_cl_state.is_closed, true);
	pthread_mutex_unlock(&profi_cl_state.collecting);
}

/* A collector that comes back through a callback gets an error, and does not wait for itself. */
static void make_collecting_lock(void)
{
	pthread_mutexattr_t attributes;

	pthread_mutexattr_init(&attributes);
	pthread_mutexattr_settype(&attributes, PTHREAD_MUTEX_ERRORCHECK);
	pthread_mutex_init(&profi_cl_state.collecting, &attributes);
	pthread_mutexattr_destroy(&attributes);
}

/* Still pointed to, so that a leak checker in a child has nothing to report. */
__attribute__((used)) static struct profi_cl_state parents;

/* The runtime's threads are not in the child, so the parent's events are left untouched. */
static void forget_parent(void)
{
	if (profi_cl_state.first || profi_cl_state.shared.buckets || profi_cl_state.open_spans)
		parents = profi_cl_state;
	profi_cl_state = (struct profi_cl_state){.lock = PTHREAD_MUTEX_INITIALIZER,
						 .pid = getpid(),
						 .is_closed = profi_cl_state.is_closed};
	make_collecting_lock();
}

static void start(void)
{
	static const struct profi_observer observer = {.drain = profi_cl_drain};

	profi_cl_state.pid = getpid();
	make_collecting_lock();
	/* There is a queue by now, so this handler runs before those from the runtime's start. */
	if (atexit(collect_at_exit) != 0 || pthread_atfork(NULL, NULL, forget_parent) != 0 ||
	    profi_core()->observe(&observer) != 0)
		profi_uncounted("OpenCL", "prof could not arrange to collect device work, "
					  "so the last commands may be missing");
}

void profi_cl_start(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, start);
}

/* With a layer, prof's own calls go in below it, where they are not taken for the program's. */
static const cl_icd_dispatch *loader, *below_layer;

const cl_icd_dispatch *profi_cl(void)
{
	const cl_icd_dispatch *below = PROFI_LOAD(below_layer);

	return below ? below : PROFI_LOAD(loader);
}

static bool set_once(const cl_icd_dispatch **place, const cl_icd_dispatch *table)
{
	const cl_icd_dispatch *none = NULL;

	return !PROFI_LOAD(*place) &&
	       __atomic_compare_exchange_n(place, &none, table, false, __ATOMIC_ACQ_REL,
					   __ATOMIC_ACQUIRE);
}

static void offer_loader(const cl_icd_dispatch *table)
{
	set_once(&loader, table);
}

static bool attach_layer(const cl_icd_dispatch *table)
{
	return set_once(&below_layer, table);
}

static const struct profi_cl_module own = {
	.offer_loader = offer_loader,
	.attach_layer = attach_layer,
	.name_device = profi_cl_name_device,
	.track = profi_cl_track,
	.span_begin = profi_cl_span_begin,
	.span_end = profi_cl_span_end,
	.observe = profi_cl_observe,
	.count_reference = profi_cl_count_reference,
	.collect = profi_cl_collect,
	.has_span = profi_cl_has_span,
};

const struct profi_cl_module *profi_cl_elected(void)
{
	static const void *known;

	/* Even a copy that loses may have lent its table of OpenCL's functions. */
	return profi_elect_module("OpenCL", &own, &known);
}
