/* SPDX-License-Identifier: MIT */
#include "base/streams.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/write.h"

static struct stat originals[STDERR_FILENO + 1];
static bool was_open[STDERR_FILENO + 1];

void profi_streams_note(void)
{
	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++)
		was_open[fd] = fstat(fd, &originals[fd]) == 0;
}

bool profi_stream_is_original(int fd)
{
	struct stat status;

	return was_open[fd] && fstat(fd, &status) == 0 && status.st_dev == originals[fd].st_dev &&
	       status.st_ino == originals[fd].st_ino;
}

void profi_warn(const char *format, ...)
{
	PROFI_GUARDED();
	char line[1024] = "prof: ";
	size_t length = strlen(line);
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(line + length, sizeof line - length - 1, format, arguments);
	va_end(arguments);
	length = strlen(line);
	line[length++] = '\n';
	if (profi_stream_is_original(STDERR_FILENO))
		profi_write_all(STDERR_FILENO, line, length);
}
