/* SPDX-License-Identifier: MIT */
#include "base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/sanitizers.h"

/* Bare system calls: open and read are points of cancellation, and I/O tools wrap them. */
size_t profi_read_kernel_file(const char *path, char *buffer, size_t size)
{
	PROFI_KEEP_ERRNO();
	long fd = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
	long length = fd < 0 ? 0 : syscall(SYS_read, fd, buffer, size - 1);

	if (fd >= 0)
		syscall(SYS_close, fd);
	if (length < 0)
		length = 0;
	buffer[length] = '\0';
	return (size_t)length;
}

int profi_open_aside(const char *path, int flags, mode_t mode)
{
	int holders[STDERR_FILENO + 2], count = 0, fd;

	/* To write to such a holder fails just as it does on a closed descriptor. */
	while ((fd = open("/", O_PATH | O_CLOEXEC)) >= 0 && fd <= STDERR_FILENO &&
	       count <= STDERR_FILENO)
		holders[count++] = fd;
	if (fd >= 0)
		close(fd);
	do
		fd = open(path, flags | O_CLOEXEC | O_NOCTTY, mode);
	while (fd < 0 && errno == EINTR);
	/* A holder could not be had, or another thread has just closed a stream. */
	if (fd >= 0 && fd <= STDERR_FILENO) {
		holders[count++] = fd;
		fd = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	}
	if (fd < 0)
		fd = -errno;
	while (count)
		close(holders[--count]);
	return fd;
}

pid_t profi_thread_id(void)
{
	return (pid_t)syscall(SYS_gettid);
}

/* What getdents64 gives, which is used since opendir calls malloc. */
struct folder_entry {
	uint64_t inode, offset;
	unsigned short length;
	unsigned char type;
	char name[];
};

void profi_threads_list(void (*visit)(pid_t thread_id, void *arg), void *arg)
{
	long fd = syscall(SYS_openat, AT_FDCWD, "/proc/self/task", O_RDONLY | O_CLOEXEC), length;
	_Alignas(struct folder_entry) char entries[1024];

	while (fd >= 0 && (length = syscall(SYS_getdents64, fd, entries, sizeof entries)) > 0) {
		profi_mark_written(entries, sizeof entries);
		for (const char *at = entries; at < entries + length;) {
			const struct folder_entry *entry = (const struct folder_entry *)at;
			long thread_id = strtol(entry->name, NULL, 10);

			if (thread_id > 0)
				visit((pid_t)thread_id, arg);
			at += entry->length;
		}
	}
	if (fd >= 0)
		syscall(SYS_close, fd);
}

bool profi_thread_is_gone(pid_t thread_id)
{
	/* Signal 0 only asks. */
	return syscall(SYS_tgkill, getpid(), thread_id, 0) != 0 && errno == ESRCH;
}

bool profi_is_privileged(void)
{
	return getauxval(AT_SECURE) != 0;
}

void profi_random_id(uint32_t id[3])
{
	struct timespec now;

	if (getrandom(id, 3 * sizeof *id, GRND_NONBLOCK) == 3 * sizeof *id)
		return;
	clock_gettime(CLOCK_REALTIME, &now);
	id[0] = (uint32_t)now.tv_sec;
	id[1] = (uint32_t)now.tv_nsec;
	id[2] = (uint32_t)getpid();
}
