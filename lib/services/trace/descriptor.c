/* SPDX-License-Identifier: MIT */
#include "services/trace/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/system.h"
#include "base/write.h"

/* A program seldom has both on a regular file. */
#define OWN_FLAGS (O_APPEND | O_NONBLOCK)

int profi_descriptor_open(struct profi_descriptor *file, const char *path, int flags, mode_t mode)
{
	int fd = profi_open_aside(path, flags | O_NOCTTY | OWN_FLAGS, mode), error;
	struct stat status;

	*file = (struct profi_descriptor){0};
	if (fd < 0)
		return fd;
	if (fstat(fd, &status)) {
		error = -errno;
		close(fd);
		return error;
	}
	*file = (struct profi_descriptor){fd, status.st_dev, status.st_ino,
					  (uint64_t)status.st_size};
	return 0;
}

int profi_descriptor_open_beside(struct profi_descriptor *file, const char *path, mode_t mode,
				 char **name)
{
	const char *slash = strrchr(path, '/');
	uint32_t id[3];
	int error;

	profi_random_id(id);
	if (asprintf(name, "%.*s.prof-%08" PRIx32 "%08" PRIx32 "%08" PRIx32 ".tmp",
		     slash ? (int)(slash - path) + 1 : 0, path, id[0], id[1], id[2]) < 0) {
		*name = NULL;
		return -ENOMEM;
	}
	error = profi_descriptor_open(file, *name, O_RDWR | O_CREAT | O_EXCL, mode);
	if (error) {
		free(*name);
		*name = NULL;
	}
	return error;
}

static bool has_own_flags(int fd)
{
	int flags = fcntl(fd, F_GETFL);

	return flags >= 0 && (flags & OWN_FLAGS) == OWN_FLAGS;
}

/*
 * The inode of a file without a name is free once it is closed, so more must agree. The size
 * cannot if another process writes there too, as the parent of a fork does.
 */
bool profi_descriptor_is_ours(const struct profi_descriptor *file)
{
	struct stat status;

	return file->fd && fstat(file->fd, &status) == 0 && status.st_dev == file->device &&
	       status.st_ino == file->inode &&
	       (!S_ISREG(status.st_mode) || (uint64_t)status.st_size == file->size ||
		has_own_flags(file->fd));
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
