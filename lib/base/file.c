/* SPDX-License-Identifier: MIT */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"

enum {
	MOST_LINKS = 40,
	MOST_TEMPORARY_NAMES = 100,
};

enum method {
	CREATE,
	REPLACE,
	DIRECT, /* a device or a FIFO, which a rename would destroy */
	STREAM, /* the program's own stdout or stderr, whose output a rename would lose */
};

/* It lives on the heap, since the caller's stack may be small. */
struct target {
	profi_file_filler fill;
	const void *arg;
	enum method method;
	int stream;
	mode_t mode;
	size_t folder_length; /* with the last slash; 0 for the working directory */
	char path[PATH_MAX];
	char scratch[PATH_MAX];
};

static int set_path(struct target *target, size_t keep, const char *rest)
{
	size_t length = strlen(rest);
	const char *slash;

	if (keep + length >= sizeof target->path)
		return -ENAMETOOLONG;
	memcpy(target->path + keep, rest, length + 1);
	slash = strrchr(target->path, '/');
	target->folder_length = slash ? (size_t)(slash - target->path) + 1 : 0;
	return 0;
}

/* Unlike realpath(), it also follows a link to a file that is not there yet. */
static int follow_links(struct target *target)
{
	char *link = target->scratch;

	for (int i = 0; i < MOST_LINKS; i++) {
		ssize_t length = readlink(target->path, link, sizeof target->scratch - 1);
		int error;

		if (length < 0)
			return errno == EINVAL || errno == ENOENT ? 0 : -errno;
		link[length] = '\0';
		error = set_path(target, link[0] == '/' ? 0 : target->folder_length, link);
		if (error)
			return error;
	}
	return -ELOOP;
}

static int stream_that_writes(const struct stat *file)
{
	for (int fd = STDOUT_FILENO; fd <= STDERR_FILENO; fd++) {
		struct stat stream;

		if (fstat(fd, &stream) == 0 && stream.st_dev == file->st_dev &&
		    stream.st_ino == file->st_ino && (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY)
			return fd;
	}
	return -1;
}

static int check_access(const char *path, int mode)
{
	return faccessat(AT_FDCWD, path, mode, AT_EACCESS) ? -errno : 0;
}

static int choose_method(struct target *target)
{
	struct stat file;

	if (stat(target->path, &file)) {
		target->method = CREATE;
		return errno == ENOENT ? 0 : -errno;
	}
	if (S_ISDIR(file.st_mode))
		return -EISDIR;
	target->stream = stream_that_writes(&file);
	if (target->stream >= 0) {
		target->method = STREAM;
		return 0;
	}
	target->method = S_ISREG(file.st_mode) ? REPLACE : DIRECT;
	target->mode = file.st_mode & (S_IRWXU | S_IRWXG | S_IRWXO);
	return check_access(target->path, W_OK);
}

static int find_target(struct target *target, const char *path)
{
	int error = set_path(target, 0, path);

	if (!error)
		error = choose_method(target);
	if (error || target->method == DIRECT || target->method == STREAM)
		return error;
	error = follow_links(target);
	if (error)
		return error;
	memcpy(target->scratch, target->path, target->folder_length);
	target->scratch[target->folder_length] = '\0';
	return check_access(target->folder_length ? target->scratch : ".", W_OK | X_OK);
}

static int open_for_writing(const char *path, int flags)
{
	int fd;

	do
		fd = open(path, flags | O_WRONLY | O_CLOEXEC | O_NOCTTY, 0666);
	while (fd < 0 && errno == EINTR);
	return fd < 0 ? -errno : fd;
}

/* If the program has closed a standard stream, what it prints there must not reach our file. */
static int above_streams(int fd)
{
	int moved;

	if (fd > STDERR_FILENO)
		return fd;
	moved = fcntl(fd, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
	/* EINVAL means that the limit on descriptors leaves none above the streams. */
	if (moved < 0)
		moved = errno == EINVAL ? -EMFILE : -errno;
	close(fd);
	return moved;
}

static int write_and_close(const struct target *target, int fd)
{
	int error;

	fd = above_streams(fd);
	if (fd < 0)
		return fd;
	error = target->fill(fd, target->arg);
	/* A network file system may report a full disk only here. */
	if (close(fd) && errno != EINTR && !error)
		error = -errno;
	return error;
}

/* Leaves its name in the scratch buffer. The name makes a clash rare, and O_EXCL harmless. */
static int open_temporary(struct target *target)
{
	int fd = -EEXIST;

	for (int i = 0; fd == -EEXIST && i < MOST_TEMPORARY_NAMES; i++) {
		struct timespec now = {0, 0};
		int length;

		clock_gettime(CLOCK_REALTIME, &now);
		length = snprintf(target->scratch, sizeof target->scratch,
				  "%.*s.prof-%ld-%lx-%d.tmp", (int)target->folder_length,
				  target->path, (long)getpid(), (unsigned long)now.tv_nsec, i);
		if (length < 0 || (size_t)length >= sizeof target->scratch)
			return -ENAMETOOLONG;
		fd = open_for_writing(target->scratch, O_CREAT | O_EXCL);
	}
	return fd;
}

static int write_and_rename(struct target *target)
{
	int fd = open_temporary(target);
	int error;

	if (fd < 0)
		return fd;
	/* A file system that has no modes refuses, and the profile is still wanted. */
	if (target->method == REPLACE)
		(void)fchmod(fd, target->mode);
	error = write_and_close(target, fd);
	if (!error && rename(target->scratch, target->path))
		error = -errno;
	if (error)
		unlink(target->scratch);
	return error;
}

static int write_target(struct target *target)
{
	int fd;

	if (target->method == STREAM)
		return target->fill(target->stream, target->arg);
	if (target->method != DIRECT)
		return write_and_rename(target);
	fd = open_for_writing(target->path, O_NONBLOCK);
	return fd < 0 ? fd : write_and_close(target, fd);
}

/* Without a filler it stops before it writes. */
int profi_file_write(const char *path, profi_file_filler fill, const void *arg)
{
	struct target *target = calloc(1, sizeof *target);
	int error;

	if (!target)
		return -ENOMEM;
	target->fill = fill;
	target->arg = arg;
	error = find_target(target, path);
	if (!error && fill)
		error = write_target(target);
	free(target);
	return error;
}

int profi_file_check(const char *path)
{
	return profi_file_write(path, NULL, NULL);
}
