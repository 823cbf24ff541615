/* SPDX-License-Identifier: MIT */
/*
 * The first thread to get the signal stops the others, as the default action would have, writes the
 * last report, and lets the signal end the process. A timer repeats the signal, so that some thread
 * comes back here whatever the writer is stuck in.
 */
#include "core/process/signals.h"

#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/process/stack.h"
#include "base/sanitizers.h"
#include "base/system.h"
#include "base/values.h"
#include "core/process/ending.h"
#include "core/process/life.h"
#include "core/process/loan.h"
#include "core/state/doom.h"
#include "core/state/registry.h"

enum {
	REPEAT_NS = 100000000,
	LOCK_PATIENCE_MS = 400,
	DELIVERY_MS = 100,
};

struct profi_setting profi_signals_setting = PROFI_SETTING(
	"signals", "PROF_SIGNALS", "1", profi_check_boolean,
	"0 writes no profile on SIGTERM, SIGINT and SIGXCPU", .changed = profi_signals_apply);

static const struct caught {
	int number;
	struct profi_cause cause;
} caught[] = {
	{SIGTERM, {"was ended by SIGTERM", .reaches_all_ranks = true}},
	{SIGINT, {"was ended by SIGINT", .reaches_all_ranks = true}},
	{SIGXCPU, {"was ended by SIGXCPU", .reaches_all_ranks = false}},
};

static bool is_wanted;

static const struct caught *find_caught(int number)
{
	for (size_t i = 0; i < sizeof caught / sizeof *caught; i++)
		if (caught[i].number == number)
			return &caught[i];
	return NULL;
}

/* The C library's call may allocate, and used to be in librt. */
static void repeat_signal(int number)
{
	struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = number};
	const long interval_and_first[] = {0, REPEAT_NS, 0, REPEAT_NS};
	int timer = 0;

	if (syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) == 0)
		syscall(SYS_timer_settime, timer, 0, interval_and_first, NULL);
}

static void signal_unless_self(pid_t thread_id, void *number)
{
	if (thread_id != profi_thread_id())
		syscall(SYS_tgkill, getpid(), thread_id, *(const int *)number);
}

static void write_and_die(void *arg)
{
	PROFI_GUARDED();
	const struct caught *signal = arg;

	profi_unblock_signal(signal->number);
	profi_threads_list(signal_unless_self, (void *)&signal->number);
	profi_lock_seize(LOCK_PATIENCE_MS);
	profi_end_suddenly(&signal->cause);
	profi_die();
}

/*
 * A handler that has replaced this one may call it, where without prof it would have found none.
 * Code that has saved and restored it may have made it one to run once, so it is put back first.
 */
static bool is_current_handler(int number)
{
	struct sigaction action;

	profi_signal_changed(number);
	return profi_true_sigaction(number, NULL, &action) == 0 &&
	       profi_is_own_handler(action.sa_handler);
}

static void on_signal(int number)
{
	PROFI_KEEP_ERRNO();

	/* The first process of a container does not get a signal that has no handler. */
	if (!is_current_handler(number) || getpid() == 1)
		return;
	if (!profi_has_last_report_due())
		profi_die_by(number);
	if (profi_doom(number))
		repeat_signal(number);
	if (!profi_has_last_report_due())
		profi_die();
	if (profi_is_last_writer())
		return;
	/* What the lock guards may be half changed, so its holder goes on until it lets go. */
	if (profi_lock_is_held_here() && profi_doomed_ms() < LOCK_PATIENCE_MS / 2) {
		profi_lock_defer_signal(number);
		return;
	}
	if (profi_become_last_writer())
		profi_on_spare_stack(write_and_die, (void *)find_caught(number));
	profi_await_death();
}

bool profi_is_own_handler(sighandler_t handler)
{
	return handler == on_signal || profi_is_loans_handler(handler);
}

/* If another thread sets an action between the first two calls, the third puts that back. */
static void replace(int number, sighandler_t expected, sighandler_t handler)
{
	struct sigaction old, action = {.sa_handler = handler, .sa_flags = SA_RESTART | SA_ONSTACK};

	sigfillset(&action.sa_mask);
	profi_mark_written(&action, sizeof action);
	if (profi_true_sigaction(number, NULL, &old) == 0 && old.sa_handler == expected &&
	    profi_true_sigaction(number, &action, &old) == 0 && old.sa_handler != expected)
		profi_true_sigaction(number, &old, NULL);
}

void profi_signal_changed(int number)
{
	PROFI_KEEP_ERRNO();

	profi_loan_follow_action(number);
	if (find_caught(number) && PROFI_LOAD(is_wanted))
		replace(number, SIG_DFL, on_signal);
}

/* Some thread gets it in a moment, unless all of them block it. */
void profi_signal_sent_to_self(int number)
{
	PROFI_KEEP_ERRNO();

	if (!find_caught(number) || !profi_has_last_report_due() || !is_current_handler(number))
		return;
	for (int ms = 0; ms < DELIVERY_MS && !profi_is_doomed(); ms++)
		profi_sleep_ms(1);
	profi_heed_doom();
}

void profi_signals_apply(void)
{
	bool wants = profi_setting_will_be_on(&profi_signals_setting) &&
		     profi_setting_will_be_on(&profi_enable_setting) && getpid() != 1 &&
		     !profi_are_handlers_delayed();

	PROF_IMPL_STORE(is_wanted, wants);
	for (size_t i = 0; i < sizeof caught / sizeof *caught; i++)
		replace(caught[i].number, wants ? SIG_DFL : on_signal, wants ? on_signal : SIG_DFL);
}
