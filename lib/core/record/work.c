/* SPDX-License-Identifier: MIT */
#include <prof.h>

#include <inttypes.h>

#include "core/log/floats.h"
#include "core/record/cost.h"
#include "core/record/orphans.h"
#include "core/record/sync.h"
#include "core/state/observer.h"
#include "core/state/problems.h"

static const char *innermost_name(const struct profi_log *log)
{
	const struct profi_name *event = profi_top(log)->event;

	return event ? event->text : "";
}

/* Inline code comes here only the first time, and after a notice. */
static void tell_if_alone(struct profi_log *log)
{
	if (!profi_top(log)->parent && log != profi_registry.main_log)
		PROFI_TELL(works_alone, (log));
}

static void add_flops(struct profi_log *log, double flops)
{
	PROFI_HOLD_FLOATS();

	if (profi_top(log)->is_orphan)
		profi_orphans_note_work(log, flops, 0);
	prof_impl_add_flops(&log->head, flops);
}

static void refuse_untyped(struct profi_log *log, const char *kind)
{
	profi_problem(kind, innermost_name(log), NULL, 0,
		      "the amount is out of range or not a REAL*8, which it must be without "
		      "\"use prof\", and is ignored");
}

void profi_log_flops(struct prof_impl_log *self, double flops, const char *file, int line)
{
	struct profi_log *log = profi_log_of(self);
	uint64_t bits = prof_impl_bits(flops), begun;

	profi_log_sync(log);
	if (log->paused || profi_registry.flops_counter || bits == prof_impl_bits(-0.0))
		return;
	tell_if_alone(log);
	begun = profi_stretch_begin(log);
	if (bits < PROF_IMPL_FLOPS_END)
		add_flops(log, flops);
	else if (line == PROF_IMPL_NOT_REAL8)
		refuse_untyped(log, PROFI_BAD_FLOPS);
	else
		profi_problem(PROFI_BAD_FLOPS, innermost_name(log), file, line,
			      "%g is not a number of flops, and is ignored", flops);
	profi_stretch_end(log, begun);
}

void profi_log_bytes(struct prof_impl_log *self, int64_t bytes, const char *file, int line)
{
	struct profi_log *log = profi_log_of(self);

	profi_log_sync(log);
	if (log->paused)
		return;
	tell_if_alone(log);
	if (bytes >= 0 && profi_top(log)->is_orphan)
		profi_orphans_note_work(log, 0, (uint64_t)bytes);
	if (bytes >= 0)
		prof_impl_add_bytes(self, (uint64_t)bytes);
	else if (line == PROF_IMPL_NOT_REAL8)
		refuse_untyped(log, PROFI_BAD_BYTES);
	else if (bytes == INT64_MIN)
		profi_problem(PROFI_BAD_BYTES, innermost_name(log), file, line,
			      "the number of bytes is NaN or out of range, and is ignored");
	else
		profi_problem(PROFI_BAD_BYTES, innermost_name(log), file, line,
			      "%" PRId64 " is not a number of bytes, and is ignored", bytes);
}
