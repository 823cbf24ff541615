/* SPDX-License-Identifier: MIT */
#include "faults/failing.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#define WRAPPER(type, name, parameters) \
	type __real_##name parameters;  \
	type __wrap_##name parameters;  \
	type __wrap_##name parameters

#define FAILS(kind, error) fails(kind, error, __builtin_return_address(0))

static void list_caller(const void *caller);

static bool fails(const char *kind, int error, const void *caller)
{
	static atomic_long count;
	const char *chosen = getenv(FAULT_KIND), *first = getenv(FAULT_FIRST);
	const char *last = getenv(FAULT_LAST);
	long number;

	if (!chosen || strcmp(chosen, kind) != 0)
		return false;
	number = ++count;
	if (!first || !last) {
		list_caller(caller);
		return false;
	}
	if (number < strtol(first, NULL, 10) || number > strtol(last, NULL, 10))
		return false;
	errno = error;
	return true;
}

WRAPPER(void *, malloc, (size_t size))
{
	return FAILS("memory", ENOMEM) ? NULL : __real_malloc(size);
}

WRAPPER(void *, calloc, (size_t count, size_t size))
{
	return FAILS("memory", ENOMEM) ? NULL : __real_calloc(count, size);
}

WRAPPER(void *, realloc, (void *old, size_t size))
{
	return FAILS("memory", ENOMEM) ? NULL : __real_realloc(old, size);
}

WRAPPER(char *, strdup, (const char *text))
{
	return FAILS("memory", ENOMEM) ? NULL : __real_strdup(text);
}

__attribute__((format(printf, 2, 3))) int __wrap_asprintf(char **text, const char *pattern, ...);
int __wrap_asprintf(char **text, const char *pattern, ...)
{
	va_list arguments;
	int length;

	va_start(arguments, pattern);
	length = FAILS("memory", ENOMEM) ? -1 : vasprintf(text, pattern, arguments);
	va_end(arguments);
	return length;
}

WRAPPER(char *, realpath, (const char *path, char *buffer))
{
	return FAILS("memory", ENOMEM) ? NULL : __real_realpath(path, buffer);
}

WRAPPER(void *, mmap, (void *at, size_t size, int access, int flags, int fd, off_t offset))
{
	return FAILS("memory", ENOMEM) ? MAP_FAILED
				       : __real_mmap(at, size, access, flags, fd, offset);
}

/* Only the scenario's own threads have attributes. */
WRAPPER(int, pthread_create,
	(pthread_t * thread, const pthread_attr_t *attributes, void *(*body)(void *), void *arg))
{
	return !attributes && FAILS("memory", ENOMEM)
		       ? EAGAIN
		       : __real_pthread_create(thread, attributes, body, arg);
}

WRAPPER(int, open, (const char *path, int flags, ...))
{
	va_list arguments;
	mode_t mode;

	va_start(arguments, flags);
	mode = flags & O_CREAT ? va_arg(arguments, mode_t) : 0;
	va_end(arguments);
	return FAILS("files", EMFILE) ? -1 : __real_open(path, flags, mode);
}

/* prof opens the kernel's files in this way. None of its calls has more than five arguments. */
WRAPPER(long, syscall, (long number, ...))
{
	const char *clocks = getenv(FAULT_CLOCKS);
	const void *words[5];
	va_list arguments;

	va_start(arguments, number);
	for (int i = 0; i < 5; i++)
		words[i] = va_arg(arguments, const void *);
	va_end(arguments);
	if (number == SYS_openat && FAILS("files", EMFILE))
		return -1;
	if (number == SYS_openat && clocks && strstr(words[1], "available_clocksource"))
		words[1] = clocks;
	return __real_syscall(number, words[0], words[1], words[2], words[3], words[4]);
}

/* As a disk that fills, it takes a part. The streams work, so that prof can say what failed. */
WRAPPER(ssize_t, write, (int fd, const void *data, size_t size))
{
	if (fd <= STDERR_FILENO || !FAILS("files", ENOSPC))
		return __real_write(fd, data, size);
	__real_write(fd, data, size / 2);
	return -1;
}

WRAPPER(ssize_t, pread, (int fd, void *data, size_t size, off_t offset))
{
	return FAILS("files", EIO) ? -1 : __real_pread(fd, data, size, offset);
}

WRAPPER(int, close, (int fd))
{
	int result = __real_close(fd);

	return FAILS("files", EDQUOT) ? -1 : result;
}

WRAPPER(int, fallocate, (int fd, int mode, off_t offset, off_t size))
{
	return FAILS("files", ENOSPC) ? -1 : __real_fallocate(fd, mode, offset, size);
}

WRAPPER(int, rename, (const char *from, const char *to))
{
	return FAILS("files", EIO) ? -1 : __real_rename(from, to);
}

static void list_caller(const void *caller)
{
	int fd = __real_open(CALLERS_FILE, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);

	dprintf(fd, "<%p>\n", caller);
	__real_close(fd);
}
