/* SPDX-License-Identifier: MIT */
#include "core/process/ending.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/guard.h"
#include "base/heap.h"
#include "base/phrase.h"
#include "base/process/stack.h"
#include "base/process/streams.h"
#include "base/sanitizers.h"
#include "base/system.h"
#include "core/process/life.h"
#include "core/process/merge.h"
#include "core/process/unrecorded.h"
#include "core/state/doom.h"
#include "core/state/registry.h"

enum {
	/* A launcher kills all ranks once one has ended, and Open MPI after a second anyway. */
	LINGER_MS = 500,
	NS_PER_MS = 1000000,
};

static pid_t first_to_exit, last_writer;
static bool is_written;

/* Another pid is a child that missed the fork handlers: all this is its parent's. */
static bool is_recording(void)
{
	if (!PROFI_LOAD(profi_registry.started))
		return profi_has_worked();
	return profi_registry.enabled && profi_registry.pid == getpid();
}

/* A handler asks again after profi_doom(), so that it or the writer sees what the other did. */
bool profi_has_last_report_due(void)
{
	return is_recording() && !__atomic_load_n(&is_written, __ATOMIC_SEQ_CST);
}

/* True if the calling thread was the first, now or earlier. */
static bool claim(pid_t *role)
{
	pid_t first = 0, self = profi_thread_id();

	return __atomic_compare_exchange_n(role, &first, self, false, __ATOMIC_ACQ_REL,
					   __ATOMIC_ACQUIRE) ||
	       first == self;
}

bool profi_is_last_writer(void)
{
	return PROFI_LOAD(last_writer) == profi_thread_id();
}

bool profi_become_last_writer(void)
{
	return !profi_is_last_writer() && claim(&last_writer);
}

static void write_at_exit(void *flushes)
{
	profi_lock_unstick();
	profi_heap_leave_malloc();
	if (profi_job.phase == PROFI_JOB_MERGED) {
		profi_job_warn_of_late_events();
		profi_write_merged_at_exit(profi_job.merged.runs.count ? &profi_job.merged : NULL,
					   *(bool *)flushes);
	} else if (profi_start_to_report()) {
		profi_job_end_alone();
		profi_write_at_exit(*(bool *)flushes);
	}
	profi_heap_use_malloc();
}

static bool has_left_ranks;

void profi_leave_ranks(void)
{
	PROF_IMPL_STORE(has_left_ranks, true);
}

void profi_end_suddenly(const struct profi_cause *cause)
{
	uint64_t start_ns = profi_monotonic_ns();
	bool lingers = profi_job_has_other_ranks() && !profi_registry.forked &&
		       !PROFI_LOAD(has_left_ranks);

	profi_heap_leave_malloc();
	if (profi_start_to_report())
		profi_write_suddenly(cause);
	profi_heap_use_malloc();
	if (lingers)
		profi_sleep_ms(LINGER_MS - (long)((profi_monotonic_ns() - start_ns) / NS_PER_MS));
}

static void write_at_abort(void *call)
{
	const struct profi_phrase fate = profi_phrase_of("called %s", *(const char **)call);

	if (!profi_lock_within(PROFI_PATIENCE_MS))
		return;
	profi_end_suddenly(&(struct profi_cause){fate.text, .call = *(const char **)call});
	profi_unlock();
}

/* With the lock, which a handler may have interrupted, this thread could keep the writer waiting.
 */
static void wait_for_writer(void)
{
	for (long ms = 0; profi_has_last_report_due() && !profi_is_doomed(); ms++) {
		if (ms == PROFI_PATIENCE_MS && profi_lock_is_held_here())
			return;
		profi_sleep_ms(1);
	}
}

/* After a fatal signal it does not return, since the process would not have got this far. */
static void end(void (*write)(void *arg), void *arg)
{
	PROFI_GUARDED();

	if (!is_recording())
		return;
	if (profi_become_last_writer()) {
		profi_on_spare_stack(write, arg);
		__atomic_store_n(&is_written, true, __ATOMIC_SEQ_CST);
	} else if (!profi_is_last_writer()) {
		wait_for_writer();
	}
	if (profi_is_doomed() && profi_has_last_report_due())
		profi_await_death();
	if (profi_is_doomed())
		profi_die();
	profi_file_abandon_all();
}

void profi_exit(void)
{
	profi_stream_put_back();
	if (!is_recording())
		profi_explain_silence();
	end(write_at_exit, &(bool){true});
}

/* The program means to leave its streams as they are. */
void profi_exit_at_once(void)
{
	profi_heed_doom();
	if (!profi_has_worked())
		return;
	profi_stream_put_back();
	end(write_at_exit, &(bool){false});
}

void profi_abort_begins(const char *call)
{
	end(write_at_abort, (void *)&call);
}

/* The C library lets a second thread run past the handlers that the first is in, to the end. */
static void arrive_at_exit(void)
{
	if (profi_owes_answer())
		profi_stream_put_aside();
	if (is_recording() && (!claim(&first_to_exit) || profi_had_better_report_early()))
		profi_exit();
}

static struct {
	bool is_known;
	int status;
} main_exit;

void profi_exit_begins(int status)
{
	if (profi_thread_id() == PROFI_LOAD(profi_registry.pid)) {
		main_exit.status = status;
		main_exit.is_known = true;
	}
	arrive_at_exit();
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
__attribute__((weak, visibility("default"))) int __cxa_thread_atexit_impl(void (*handler)(void *),
									  void *arg, void *object);

/* On a return the C library would call free, which a handler that exits may have interrupted. */
static void main_thread_exits(void *unused)
{
	(void)unused;
	if (main_exit.is_known)
		exit(main_exit.status);
	arrive_at_exit();
}

/* A return from main passes no detour, but glibc's exit begins with the thread's destructors. */
void profi_ending_watch_main(void)
{
	if (!__cxa_thread_atexit_impl || profi_thread_id() != getpid())
		return;
	profi_excuse_leaks(true);
	__cxa_thread_atexit_impl(main_thread_exits, NULL, &first_to_exit);
	profi_excuse_leaks(false);
}

void profi_heed_doom(void)
{
	if (profi_is_doomed() && is_recording() && !profi_is_last_writer())
		profi_await_death();
}

void profi_ending_after_fork(void)
{
	first_to_exit = last_writer = 0;
	is_written = false;
	profi_doom_forget();
	profi_heap_use_malloc();
}
