/* SPDX-License-Identifier: MIT */
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <time.h>
#include <unistd.h>

#include "base/write.h"

/* How long a reader of a non-blocking descriptor may take nothing before we give up. */
enum {
	PATIENCE_MS = 5000,
};

static int64_t now_ms(void)
{
	struct timespec now = {0, 0};

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* The deadline is 0 until the first wait. Signals that interrupt a wait do not move it. */
static int wait_for_room(int fd, int64_t *deadline_ms)
{
	struct pollfd poller = {.fd = fd, .events = POLLOUT};
	int64_t now = now_ms();
	int ready;

	if (!*deadline_ms)
		*deadline_ms = now + PATIENCE_MS;
	if (now >= *deadline_ms)
		return -ETIMEDOUT;
	ready = poll(&poller, 1, (int)(*deadline_ms - now));
	if (ready < 0)
		return errno == EINTR ? 0 : -errno;
	return ready ? 0 : -ETIMEDOUT;
}

static int write_fully(int fd, const char *data, size_t size)
{
	int64_t deadline_ms = 0;
	int error = 0;

	while (size && !error) {
		ssize_t written = write(fd, data, size);

		if (written > 0) {
			data += written;
			size -= (size_t)written;
			deadline_ms = 0;
		} else if (written == 0) {
			error = -EIO;
		} else if (errno == EAGAIN) {
			error = wait_for_room(fd, &deadline_ms);
		} else if (errno != EINTR) {
			error = -errno;
		}
	}
	return error;
}

/*
 * Takes back the signal that a failed write sent to this thread. One that was already pending for
 * the process is still there afterwards; one pending for the thread merged with ours, and is sent
 * again.
 */
static void take_back(int number, const sigset_t *pending_before)
{
	const struct timespec no_wait = {0, 0};
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, number);
	while (sigtimedwait(&set, NULL, &no_wait) < 0 && errno == EINTR)
		continue;
	sigpending(&set);
	if (sigismember(pending_before, number) && !sigismember(&set, number))
		(void)raise(number);
}

int profi_write_all(int fd, const void *data, size_t size)
{
	int saved_errno = errno;
	sigset_t ours;
	sigset_t mask;
	sigset_t pending;
	int error;

	sigemptyset(&ours);
	sigaddset(&ours, SIGPIPE);
	sigaddset(&ours, SIGXFSZ);
	pthread_sigmask(SIG_BLOCK, &ours, &mask);
	sigpending(&pending);
	error = write_fully(fd, data, size);
	if (error == -EPIPE)
		take_back(SIGPIPE, &pending);
	else if (error == -EFBIG)
		take_back(SIGXFSZ, &pending);
	pthread_sigmask(SIG_SETMASK, &mask, NULL);
	errno = saved_errno;
	return error;
}
