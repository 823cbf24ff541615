/* SPDX-License-Identifier: MIT */
#include "core/process/loan.h"

#include <stdint.h>
#include <unistd.h>

#include "base/sanitizers.h"
#include "core/state/doom.h"
#include "core/state/lock.h"

static struct {
	int number; /* 0 while there is no loan */
	pid_t pid;
	void (*handler)(int number, siginfo_t *info, void *context);
	void (*give_up)(void);
} loan;

bool profi_is_loans_handler(sighandler_t handler)
{
	return handler != SIG_DFL && (uintptr_t)handler == (uintptr_t)PROFI_LOAD(loan.handler);
}

/* Not on the stack for signals, which may be too small for any but the program's own. */
static bool set_action(int number)
{
	struct sigaction old,
		action = {.sa_sigaction = loan.handler, .sa_flags = SA_SIGINFO | SA_RESTART};

	sigfillset(&action.sa_mask);
	profi_mark_written(&action, sizeof action);
	return profi_true_sigaction(number, NULL, &old) == 0 &&
	       (old.sa_handler == SIG_DFL || profi_is_loans_handler(old.sa_handler)) &&
	       profi_true_sigaction(number, &action, NULL) == 0;
}

bool profi_borrow_signal(int number, void (*handler)(int, siginfo_t *, void *),
			 void (*give_up)(void))
{
	loan.give_up = give_up;
	loan.pid = getpid();
	PROF_IMPL_STORE(loan.handler, handler);
	PROF_IMPL_STORE(loan.number, set_action(number) ? number : 0);
	return loan.number != 0;
}

/* The child of a vfork shares its parent's memory, but not its signals. */
static void end_loan(void)
{
	if (loan.pid == getpid() && __atomic_exchange_n(&loan.number, 0, __ATOMIC_ACQ_REL))
		loan.give_up();
}

void profi_loan_follow_action(int number)
{
	if (number && number == PROFI_LOAD(loan.number) && !set_action(number))
		end_loan();
}

/*
 * Nobody means these by name. If the borrowed one were blocked with them, it would wait, and then
 * interrupt the call that unblocks it, such as ppoll, or be given to sigwait.
 */
static bool is_wholesale(const sigset_t *set)
{
	return sigismember(set, SIGVTALRM) && sigismember(set, SIGXFSZ) && sigismember(set, SIGPWR);
}

const sigset_t *profi_loan_follow_mask(int how, const sigset_t *set, sigset_t *copy)
{
	int number = PROFI_LOAD(loan.number);

	if (!number || !set || how == SIG_UNBLOCK || !sigismember(set, number))
		return set;
	if (!is_wholesale(set)) {
		end_loan();
		return set;
	}
	*copy = *set;
	sigdelset(copy, number);
	return copy;
}

void profi_unblock_borrowed_signal(void)
{
	sigset_t mask, copy;

	if (pthread_sigmask(SIG_BLOCK, NULL, &mask) == 0 &&
	    profi_loan_follow_mask(SIG_SETMASK, &mask, &copy) == &copy)
		pthread_sigmask(SIG_SETMASK, &copy, NULL);
}
