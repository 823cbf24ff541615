/* SPDX-License-Identifier: MIT */
/* Ranges from a start to an end, which may overlap and change threads. No id is given twice. */
#include <pthread.h>
#include <stdlib.h>

#include "base/handles.h"
#include "modules/nvtx/module.h"

enum {
	MAX_OPEN = 1 << 20
};

struct range {
	struct profi_handle link;
	struct profi_label *label; /* NULL if it began before a fork */
	prof_span_t span;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static struct profi_handles open_ranges;
static uintptr_t last_id;

/* Set at exit, when those that are open have been reported. */
static bool has_finished;

static void lock(void)
{
	pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
	pthread_mutex_unlock(&mutex);
}

/* Under the mutex. Reports read the count without it, as they may come from a signal handler. */
static void count_open(const struct range *range, int change)
{
	if (range->label)
		__atomic_store_n(&range->label->open_spans,
				 range->label->open_spans + (uint64_t)change, __ATOMIC_RELAXED);
}

static void disown(void *record)
{
	struct range *range = record;

	count_open(range, -1);
	range->label = NULL;
	range->span = (prof_span_t){0};
}

static void in_child(void)
{
	profi_handles_visit(&open_ranges, disown);
	unlock();
}

static const struct profi_label *newest_label(void)
{
	return __atomic_load_n(&profi_nvtx_messages.newest, __ATOMIC_ACQUIRE);
}

static void finish(void)
{
	if (__atomic_exchange_n(&has_finished, true, __ATOMIC_RELAXED))
		return;
	for (const struct profi_label *label = newest_label(); label; label = label->older)
		for (uint64_t left = __atomic_load_n(&label->open_spans, __ATOMIC_RELAXED); left;
		     left--)
			profi_core()->module_problem(
				PROFI_LEFT_OPEN, prof_event_name(label->event),
				"an NVTX range was started and never ended, so it is not counted");
}

/* An earlier profile, such as that of MPI_Finalize, lacks them too. */
static int collect(struct profi_profile *profile)
{
	int error = 0;

	if (__atomic_load_n(&has_finished, __ATOMIC_RELAXED))
		return 0;
	for (const struct profi_label *label = newest_label(); label && !error;
	     label = label->older) {
		uint64_t count = __atomic_load_n(&label->open_spans, __ATOMIC_RELAXED);

		if (count)
			error = profi_profile_add_problem(
				profile, PROFI_UNCOUNTED, prof_event_name(label->event),
				"an NVTX range had not ended when this profile was taken", count);
	}
	return error;
}

__attribute__((constructor)) static void follow_process(void)
{
	static const struct profi_observer observer = {.finish = finish, .collect = collect};

	pthread_atfork(lock, unlock, in_child);
	profi_core()->observe(&observer);
}

/* Gives the id, or 0 if there is no room. */
static uintptr_t add(struct range *range)
{
	uintptr_t id = 0;

	lock();
	if (open_ranges.count < MAX_OPEN &&
	    profi_handles_add(&open_ranges, &range->link, (const void *)(last_id + 1))) {
		id = ++last_id;
		count_open(range, 1);
	}
	unlock();
	return id;
}

uint64_t profi_nvtx_span_begin(struct profi_label *label)
{
	PROFI_KEEP_ERRNO();
	const char *name = label ? prof_event_name(label->event) : NULL;
	struct range *range = name ? malloc(sizeof *range) : NULL;
	uintptr_t id = 0;

	if (range) {
		range->label = label;
		prof_span_begin(name, &range->span);
		id = add(range);
	}
	if (name && !id) {
		free(range);
		profi_uncounted(name, "too many NVTX ranges have started and not ended");
	}
	return id;
}

void profi_nvtx_span_end(uint64_t id)
{
	PROFI_KEEP_ERRNO();
	struct range *range;

	if (!id)
		return;
	lock();
	range = profi_handles_take(&open_ranges, (const void *)(uintptr_t)id);
	if (range)
		count_open(range, -1);
	unlock();
	if (range)
		prof_span_end(&range->span);
	else
		profi_core()->module_problem(
			PROFI_STRAY_STOP, "NVTX range",
			"its id was never given, or it has ended before; the end is ignored");
	free(range);
}
