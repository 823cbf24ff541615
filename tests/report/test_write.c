/* SPDX-License-Identifier: MIT */
/* Writing to descriptors that are slow, full or broken. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "base/write.h"
#include "report/report.h"
#include "support/test.h"

enum {
	SIZE = 1 << 21, /* many times what a pipe holds */
};

struct transfer {
	int ends[2];
	pthread_t writer;
	char *received;
	size_t length;
};

static int broken_pipe(void)
{
	int ends[2];

	assert_int_equal(pipe(ends), 0);
	close(ends[0]);
	return ends[1];
}

static sigset_t only_sigpipe(void)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, SIGPIPE);
	return set;
}

static int take_pending_sigpipes(void)
{
	sigset_t set = only_sigpipe();
	int count = 0;

	while (sigtimedwait(&set, NULL, &(struct timespec){0, 0}) == SIGPIPE)
		count++;
	return count;
}

ISOLATED_TEST(a_broken_pipe_changes_neither_signals_nor_errno)
{
	int fd = broken_pipe();
	sigset_t mask = only_sigpipe();

	signal(SIGPIPE, SIG_DFL);
	pthread_sigmask(SIG_UNBLOCK, &mask, NULL);
	errno = EDOM;
	assert_int_equal(profi_write_all(fd, "x", 1), -EPIPE);
	assert_int_equal(errno, EDOM);
	pthread_sigmask(SIG_BLOCK, NULL, &mask);
	assert_false(sigismember(&mask, SIGPIPE));
	assert_false(sigismember(&mask, SIGXFSZ));
}

ISOLATED_TEST(a_signal_is_pending_afterwards_only_if_it_was_before)
{
	int fd = broken_pipe();
	sigset_t mask = only_sigpipe();

	signal(SIGPIPE, SIG_DFL);
	pthread_sigmask(SIG_BLOCK, &mask, NULL);
	assert_int_equal(profi_write_all(fd, "x", 1), -EPIPE);
	assert_int_equal(take_pending_sigpipes(), 0);
	raise(SIGPIPE);
	assert_int_equal(profi_write_all(fd, "x", 1), -EPIPE);
	assert_int_equal(take_pending_sigpipes(), 1);
	kill(getpid(), SIGPIPE);
	assert_int_equal(profi_write_all(fd, "x", 1), -EPIPE);
	assert_int_equal(take_pending_sigpipes(), 1);
}

static void do_nothing(int number)
{
	(void)number;
}

static void *read_and_interrupt(void *argument)
{
	struct transfer *transfer = argument;
	ssize_t count;

	while ((count = read(transfer->ends[0], transfer->received + transfer->length, 1000)) > 0) {
		transfer->length += (size_t)count;
		pthread_kill(transfer->writer, SIGUSR1);
	}
	return NULL;
}

static void assert_all_arrives(int flags)
{
	struct transfer transfer = {.writer = pthread_self(), .received = repeated(' ', 2 * SIZE)};
	char *sent = repeated(' ', SIZE);
	pthread_t reader;

	for (size_t i = 0; i < SIZE; i++)
		sent[i] = (char)(i % 127);
	assert_int_equal(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = do_nothing}, NULL),
			 0);
	assert_int_equal(pipe(transfer.ends), 0);
	assert_int_equal(fcntl(transfer.ends[1], F_SETFL, flags), 0);
	assert_int_equal(pthread_create(&reader, NULL, read_and_interrupt, &transfer), 0);
	assert_int_equal(profi_write_all(transfer.ends[1], sent, SIZE), 0);
	close(transfer.ends[1]);
	assert_int_equal(pthread_join(reader, NULL), 0);
	assert_int_equal(transfer.length, SIZE);
	assert_int_equal(memcmp(transfer.received, sent, SIZE), 0);
}

ISOLATED_TEST(interrupted_and_short_writes_lose_nothing)
{
	assert_all_arrives(0);
}

ISOLATED_TEST(a_non_blocking_descriptor_is_waited_for)
{
	assert_all_arrives(O_NONBLOCK);
}

ISOLATED_TEST(a_reader_that_takes_nothing_is_given_up)
{
	int ends[2];

	assert_int_equal(pipe2(ends, O_NONBLOCK), 0);
	assert_int_equal(profi_write_all(ends[1], repeated('x', SIZE), SIZE), -ETIMEDOUT);
}
