/* SPDX-License-Identifier: MIT */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/guard.h"
#include "base/system.h"
#include "base/write.h"

/* A program seldom has both on a regular file. */
#define OWN_FLAGS (O_APPEND | O_NONBLOCK)

/* How long a reader of a non-blocking descriptor may take nothing before we give up. */
enum {
	PATIENCE_MS = 5000,
};

/* The deadline is 0 until the first wait. Signals that interrupt a wait do not move it. */
static int wait_for_room(int fd, int64_t *deadline_ms)
{
	struct pollfd poller = {.fd = fd, .events = POLLOUT};
	int64_t now = (int64_t)(profi_monotonic_ns() / 1000000);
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
	PROFI_KEEP_ERRNO();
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
	return error;
}

int profi_descriptor_adopt(struct profi_descriptor *file, int fd)
{
	struct stat status;

	if (fstat(fd, &status))
		return -errno;
	*file = (struct profi_descriptor){fd, status.st_dev, status.st_ino,
					  (uint64_t)status.st_size};
	return 0;
}

int profi_descriptor_open(struct profi_descriptor *file, const char *path, int flags, mode_t mode)
{
	int fd = profi_open_aside(path, flags | OWN_FLAGS, mode), error;

	*file = (struct profi_descriptor){0};
	error = fd < 0 ? fd : profi_descriptor_adopt(file, fd);
	if (error && fd >= 0)
		close(fd);
	return error;
}

static bool has_own_flags(int fd)
{
	int flags = fcntl(fd, F_GETFL);

	return flags >= 0 && (flags & OWN_FLAGS) == OWN_FLAGS;
}

/*
 * The inode of a file without a name is free once it is closed, so more must agree. The size
 * cannot if another process writes there too, as the parent of a fork does, or if it is one of the
 * program's streams.
 */
bool profi_descriptor_is_ours(const struct profi_descriptor *file)
{
	struct stat status;

	return file->fd && fstat(file->fd, &status) == 0 && status.st_dev == file->device &&
	       status.st_ino == file->inode &&
	       (!S_ISREG(status.st_mode) || (uint64_t)status.st_size == file->size ||
		file->fd <= STDERR_FILENO || has_own_flags(file->fd));
}

int profi_descriptor_write(struct profi_descriptor *file, const void *data, size_t size)
{
	int error = profi_write_all(file->fd, data, size);
	struct stat status;

	if (!error)
		file->size += size;
	else if (fstat(file->fd, &status) == 0)
		file->size = (uint64_t)status.st_size;
	return error;
}

int profi_descriptor_close(struct profi_descriptor *file)
{
	/* A network file system may report a full disk only here. */
	bool has_failed = profi_descriptor_is_ours(file) && close(file->fd) && errno != EINTR;

	*file = (struct profi_descriptor){0};
	return has_failed ? -errno : 0;
}
