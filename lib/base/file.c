/* SPDX-License-Identifier: MIT */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/heap.h"
#include "base/system.h"

#define NEW_FILE (O_RDWR | O_CREAT | O_EXCL)

enum {
	MOST_LINKS = 40,
	MOST_WRITERS = 16,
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
	struct profi_descriptor file;
	mode_t mode;
	pid_t writer;
	bool is_abandoned;    /* profi_file_abandon_all() may be reading it */
	size_t folder_length; /* with the last slash; 0 for the working directory */
	char path[PATH_MAX];
	char scratch[PATH_MAX];
};

/* Those that may have a temporary file. */
static struct target *being_written[MOST_WRITERS];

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

static int write_and_close(struct target *target)
{
	int error = target->fill(target->file.fd, target->arg);
	int close_error = profi_descriptor_close(&target->file);

	return error ? error : close_error;
}

/* Leaves it in the scratch buffer. The name makes a clash rare, and O_EXCL harmless. */
static int name_temporary(struct target *target)
{
	uint32_t id[3];
	int length;

	profi_random_id(id);
	length = snprintf(target->scratch, sizeof target->scratch, "%.*s.prof-%08x%08x%08x.tmp",
			  (int)target->folder_length, target->path, id[0], id[1], id[2]);
	return length < 0 || (size_t)length >= sizeof target->scratch ? -ENAMETOOLONG : 0;
}

static int write_and_rename(struct target *target)
{
	int error = profi_descriptor_open(&target->file, target->scratch, NEW_FILE, 0666);

	if (error)
		return error;
	/* A file system that has no modes refuses, and the file is still wanted. */
	if (target->method == REPLACE)
		(void)fchmod(target->file.fd, target->mode);
	error = write_and_close(target);
	if (!error && rename(target->scratch, target->path))
		error = -errno;
	if (error)
		unlink(target->scratch);
	return error;
}

static bool swap(size_t place, struct target *expected, struct target *next)
{
	return __atomic_compare_exchange_n(&being_written[place], &expected, next, false,
					   __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

static int write_listed(struct target *target)
{
	int error = name_temporary(target);
	size_t place = 0;

	if (error)
		return error;
	target->writer = getpid();
	while (place < MOST_WRITERS && !swap(place, NULL, target))
		place++;
	error = write_and_rename(target);
	target->is_abandoned = place < MOST_WRITERS && !swap(place, target, NULL);
	return error;
}

void profi_file_abandon_all(void)
{
	for (size_t place = 0; place < MOST_WRITERS; place++) {
		const struct target *target =
			__atomic_exchange_n(&being_written[place], NULL, __ATOMIC_ACQ_REL);

		if (target && target->writer == getpid())
			unlink(target->scratch);
	}
}

static int write_target(struct target *target)
{
	int error;

	if (target->method == STREAM)
		return target->fill(target->stream, target->arg);
	if (target->method != DIRECT)
		return write_listed(target);
	error = profi_descriptor_open(&target->file, target->path, O_WRONLY, 0);
	return error ? error : write_and_close(target);
}

/* Without a filler it stops before it writes. */
int profi_file_write(const char *path, profi_file_filler fill, const void *arg)
{
	struct target *target = profi_calloc(1, sizeof *target);
	int error;

	if (!target)
		return -ENOMEM;
	target->fill = fill;
	target->arg = arg;
	error = find_target(target, path);
	if (!error && fill)
		error = write_target(target);
	if (!target->is_abandoned)
		profi_free(target);
	return error;
}

int profi_file_check(const char *path)
{
	return profi_file_write(path, NULL, NULL);
}

int profi_file_open_nameless(struct profi_descriptor *file, const char *path)
{
	struct target *target = profi_calloc(1, sizeof *target);
	int error = target ? set_path(target, 0, path) : -ENOMEM;

	if (!error)
		error = name_temporary(target);
	if (!error)
		error = profi_descriptor_open(file, target->scratch, NEW_FILE, 0600);
	if (!error)
		unlink(target->scratch);
	profi_free(target);
	return error;
}
