/* SPDX-License-Identifier: MIT */
/* One signal that prof borrows, unseen, for as long as the program shows no interest in it. */
#ifndef PROFI_LOAN_H
#define PROFI_LOAN_H

#include <signal.h>
#include <stdbool.h>

/* False if the program has an action for it. Once it sets one, or blocks it, give_up is called. */
bool profi_borrow_signal(int number, void (*handler)(int, siginfo_t *, void *),
			 void (*give_up)(void));

/* For a thread that has inherited its mask. */
void profi_unblock_borrowed_signal(void);

/* For the detours. The last gives the set to pass on, which may be the copy. */
bool profi_is_loans_handler(sighandler_t handler);
void profi_loan_follow_action(int number);
const sigset_t *profi_loan_follow_mask(int how, const sigset_t *set, sigset_t *copy);

#endif
