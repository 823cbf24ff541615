/* SPDX-License-Identifier: MIT */
#include "core/state/doom.h"

#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/sanitizers.h"
#include "base/system.h"

enum {
	SIGNAL_BITS = 8,
	NS_PER_MS = 1000000,
	STATUS_OF_SIGNAL = 128,
};

__typeof__(sigaction) *profi_true_sigaction = sigaction;

/* The moment in milliseconds, above the signal's number, so that one store sets both. */
static uint64_t doom;

static uint64_t doom_now(void)
{
	return __atomic_load_n(&doom, __ATOMIC_SEQ_CST);
}

bool profi_doom(int number)
{
	uint64_t none = 0, now = profi_monotonic_ns() / NS_PER_MS << SIGNAL_BITS | (uint64_t)number;

	if (__atomic_compare_exchange_n(&doom, &none, now, false, __ATOMIC_SEQ_CST,
					__ATOMIC_SEQ_CST))
		return true;
	if (profi_doomed_ms() >= PROFI_PATIENCE_MS)
		profi_die();
	return false;
}

void profi_doom_forget(void)
{
	doom = 0;
}

bool profi_is_doomed(void)
{
	return doom_now() != 0;
}

long profi_doomed_ms(void)
{
	return (long)profi_since(profi_monotonic_ns() / NS_PER_MS, doom_now() >> SIGNAL_BITS);
}

void profi_unblock_signal(int number)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, number);
	pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

void profi_die_by(int number)
{
	profi_trust_bytes();
	profi_true_sigaction(number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
	profi_unblock_signal(number);
	/* Not by raise and _exit, which lead back to prof. A debugger may swallow the signal. */
	syscall(SYS_tgkill, getpid(), profi_thread_id(), number);
	for (;;)
		syscall(SYS_exit_group, STATUS_OF_SIGNAL + number);
}

void profi_die(void)
{
	profi_file_abandon_all();
	profi_die_by((int)(doom_now() % (1U << SIGNAL_BITS)));
}

void profi_await_death(void)
{
	profi_sleep_ms(PROFI_PATIENCE_MS - profi_doomed_ms());
	profi_die();
}
