/* SPDX-License-Identifier: MIT */
#include "base/process/streams.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/hash.h"
#include "base/process/stack.h"
#include "base/write.h"

#define NULL_DEVICE makedev(1, 3)
#define LEAST_ASIDE 200

/* Identities of files, or 0. One word each, since any thread may reopen a stream. */
static uint64_t originals[STDERR_FILENO + 1], reopened[STDERR_FILENO + 1];

/* The child of a vfork shares these variables, but not the descriptors. */
static pid_t owner;

static int aside; /* a copy of stderr; 0 until there has been one */

static uint64_t identity_of(const struct stat *file)
{
	return profi_hash_mix(profi_hash_mix(0, file->st_dev), file->st_ino) | 1;
}

static bool is_stream(int fd, int stream)
{
	struct stat file;

	return fstat(fd, &file) == 0 &&
	       (identity_of(&file) == originals[stream] ||
		identity_of(&file) == __atomic_load_n(&reopened[stream], __ATOMIC_RELAXED));
}

void profi_streams_note(void)
{
	struct stat file;

	owner = getpid();
	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
		originals[fd] = fstat(fd, &file) == 0 ? identity_of(&file) : 0;
}

void profi_streams_after_fork(void)
{
	owner = getpid();
	if (aside > 0 && is_stream(aside, STDERR_FILENO))
		close(aside);
	aside = 0;
}

void profi_stream_reopened(int fd)
{
	PROFI_KEEP_ERRNO();
	struct stat file;
	bool is_log;

	if ((fd != STDOUT_FILENO && fd != STDERR_FILENO) || owner != getpid())
		return;
	is_log = fstat(fd, &file) == 0 && !(S_ISCHR(file.st_mode) && file.st_rdev == NULL_DEVICE);
	__atomic_store_n(&reopened[fd], is_log ? identity_of(&file) : 0, __ATOMIC_RELAXED);
}

bool profi_stream_is_original(int fd)
{
	return is_stream(fd, fd);
}

void profi_stream_put_aside(void)
{
	PROFI_KEEP_ERRNO();

	if (owner == getpid() && !aside && profi_stream_is_original(STDERR_FILENO))
		aside = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, LEAST_ASIDE);
}

void profi_stream_put_back(void)
{
	PROFI_KEEP_ERRNO();
	int fd = owner == getpid() ? __atomic_exchange_n(&aside, -1, __ATOMIC_RELAXED) : 0, copy;

	if (fd <= 0 || !is_stream(fd, STDERR_FILENO))
		return;
	/* Unlike dup2, this takes the number only if it is free. */
	copy = fcntl(fd, F_DUPFD, STDERR_FILENO);
	if (copy > STDERR_FILENO)
		close(copy);
	close(fd);
}

struct warning {
	const char *format;
	va_list arguments;
};

static void write_warning(void *arg)
{
	struct warning *warning = arg;
	char line[1024] = "prof: ";
	size_t length = strlen(line);

	/* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the caller has started it */
	(void)vsnprintf(line + length, sizeof line - length - 1, warning->format,
			warning->arguments);
	length = strlen(line);
	line[length++] = '\n';
	if (profi_stream_is_original(STDERR_FILENO))
		profi_write_all(STDERR_FILENO, line, length);
}

void profi_warn(const char *format, ...)
{
	PROFI_GUARDED();
	struct warning warning = {.format = format};

	va_start(warning.arguments, format);
	profi_on_spare_stack(write_warning, &warning);
	va_end(warning.arguments);
}
