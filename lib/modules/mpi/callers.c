/* SPDX-License-Identifier: MIT */
/*
 * A Fortran binding, or the library that prof run preloads, may stand between the program and the
 * wrapper. The unwinder finds the way past those, but takes microseconds. So the size of each such
 * frame is kept, and later calls step over it. A step counts only if it leads to a known place.
 */
#include "modules/mpi/callers.h"

#include <dlfcn.h>
#include <unwind.h>

#include "base/elf/objects.h"
#include "base/guard.h"
#include "base/sites.h"

enum {
	MOST_STEPS = 6,
	LARGEST_FRAME = 2048, /* a larger one may vary, and lead off the stack */
};

struct step {
	struct profi_site site;
	uintptr_t frame_bytes, return_offset;
};

struct place {
	struct profi_site site;
	struct profi_caller *figures;
};

/* It rises when a library is unloaded, since other code may take its addresses. */
static uintptr_t era;

static void begin_era(void)
{
	__atomic_fetch_add(&era, 1, __ATOMIC_RELAXED);
}

static const struct profi_observer observer = {.unloaded = begin_era};

static inline struct profi_site_key step_key(uintptr_t code)
{
	return (struct profi_site_key){&era, (const void *)PROFI_LOAD(era), code};
}

static inline struct profi_site_key place_key(struct prof_impl_log *log, prof_event_t event,
					      uintptr_t code)
{
	return (struct profi_site_key){
		profi_stage_of(log->stage)->name, log,
		code ^ (uintptr_t)profi_hash_mix((uint64_t)event << 32, PROFI_LOAD(era))};
}

static bool only_passes_calls_on(uintptr_t code)
{
	static const char *const libraries[] = {"libprof-", "libmpi.",    "libmpi_",
						"libmpich", "libmpifort", "libmpicxx"};
	struct profi_object object;

	if (!profi_object_at(code, &object))
		return false;
	for (size_t i = 0; i < sizeof libraries / sizeof *libraries; i++)
		if (strncmp(basename(object.path), libraries[i], strlen(libraries[i])) == 0)
			return true;
	return false;
}

static void learn_step(struct profi_mpi_frame from, struct profi_mpi_frame to)
{
	uintptr_t bytes = to.stack - from.stack, offset = bytes;
	struct step *step;

	if (bytes > LARGEST_FRAME || profi_site_find(step_key(from.code), NULL))
		return;
	while (offset >= sizeof offset) {
		offset -= sizeof offset;
		if (*(const uintptr_t *)(from.stack + offset) != to.code)
			continue;
		step = profi_site_new(sizeof *step, step_key(from.code), NULL);
		if (step) {
			step->frame_bytes = bytes;
			step->return_offset = offset;
			profi_site_add(&step->site);
		}
		return;
	}
}

struct unwinding {
	__typeof__(_Unwind_GetIP) *code_of;
	__typeof__(_Unwind_GetCFA) *stack_of;
	struct profi_mpi_frame frame;
	bool has_reached_it;
};

static _Unwind_Reason_Code visit_frame(struct _Unwind_Context *context, void *arg)
{
	struct unwinding *unwinding = arg;
	const struct profi_mpi_frame frame = {unwinding->code_of(context),
					      unwinding->stack_of(context)};

	if (!unwinding->has_reached_it) {
		unwinding->has_reached_it = frame.code == unwinding->frame.code;
		return _URC_NO_REASON;
	}
	learn_step(unwinding->frame, frame);
	unwinding->frame = frame;
	return only_passes_calls_on(frame.code) ? _URC_NO_REASON : _URC_END_OF_STACK;
}

static uintptr_t find_program(struct profi_mpi_frame frame)
{
	static void *unwinder;
	struct unwinding unwinding = {.frame = frame};
	__typeof__(_Unwind_Backtrace) *unwind;
	void *library = PROFI_LOAD(unwinder);

	if (!only_passes_calls_on(frame.code))
		return frame.code;
	if (!library)
		library = profi_object_open("libgcc_s.so.1", RTLD_LAZY | RTLD_LOCAL);
	if (!library)
		return frame.code;
	PROF_IMPL_STORE(unwinder, library);
	*(void **)&unwind = dlsym(library, "_Unwind_Backtrace");
	*(void **)&unwinding.code_of = dlsym(library, "_Unwind_GetIP");
	*(void **)&unwinding.stack_of = dlsym(library, "_Unwind_GetCFA");
	if (unwind && unwinding.code_of && unwinding.stack_of)
		unwind(visit_frame, &unwinding);
	return unwinding.frame.code;
}

static struct profi_caller *figures_at(struct prof_impl_log *log, prof_event_t event,
				       uintptr_t code)
{
	const struct profi_site_key key = place_key(log, event, code);
	struct place *place = profi_site_find(key, NULL);

	if (place)
		return place->figures;
	place = profi_site_new(sizeof *place, key, NULL);
	if (!place)
		return NULL;
	profi_core()->observe(&observer);
	place->figures = profi_core()->new_caller(log, code);
	return ((struct place *)profi_site_add(&place->site))->figures;
}

/* The call has begun, but this time is prof's. */
__attribute__((noinline)) static struct profi_caller *
find_slowly(struct prof_impl_log *log, prof_event_t event, struct profi_mpi_frame frame)
{
	PROFI_GUARDED();
	uint64_t start = profi_core()->read_clock(), ticks;
	struct profi_caller *figures = figures_at(log, event, find_program(frame));

	ticks = profi_since(profi_core()->read_clock(), start);
	if (!log->top->skips && !log->top->child_ticks)
		prof_impl_add(&log->top->start_ticks, ticks);
	prof_impl_add(&profi_log_of(log)->cost.ticks, ticks);
	return figures;
}

struct profi_caller *profi_mpi_caller(struct prof_impl_log *log, prof_event_t event,
				      const struct profi_mpi_frame *frame)
{
	const struct profi_name *open = profi_node_of(log->top)->event;
	struct profi_mpi_frame at = *frame;

	if (!open || open->id != event)
		return NULL;
	for (int steps = 0; steps < MOST_STEPS; steps++) {
		const struct step *step = profi_site_find(step_key(at.code), NULL);
		const struct place *place;

		if (!step) {
			place = profi_site_find(place_key(log, event, at.code), NULL);
			return place ? place->figures : find_slowly(log, event, *frame);
		}
		at = (struct profi_mpi_frame){*(const uintptr_t *)(at.stack + step->return_offset),
					      at.stack + step->frame_bytes};
	}
	return find_slowly(log, event, *frame);
}
