/* SPDX-License-Identifier: MIT */
/* Opening and mapping a live file. One thread at a time may read. */
#include "read/live/reader.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "read/live/image.h"

/* How much of what a running process adds to the file during the reading can be seen. */
#define ROOM_TO_GROW ((size_t)64 << 20)

static const char cut_short[] = "it is cut short";

static struct {
	char *bytes;
	size_t size;
	size_t page_size;
	volatile sig_atomic_t has_shrunk;
} mapping;

/* Someone has cut the file under the mapping. Zeros take its place, and the reading runs on. */
static void on_bus_error(int number, siginfo_t *info, void *context)
{
	size_t offset = (uintptr_t)info->si_addr - (uintptr_t)mapping.bytes;

	(void)context;
	offset -= offset % mapping.page_size;
	mapping.has_shrunk = 1;
	if (offset >= mapping.size ||
	    mmap(mapping.bytes + offset, mapping.size - offset, PROT_READ,
		 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) == MAP_FAILED)
		(void)signal(number, SIG_DFL);
}

/* The writer holds a lock. Without locks, it is safer to think it alive. */
static bool is_running(int fd)
{
	if (flock(fd, LOCK_SH | LOCK_NB))
		return true;
	flock(fd, LOCK_UN);
	return false;
}

/* The descriptor is -1 for bytes that are not a file's mapping. */
static int read_image(const void *bytes, size_t size, int fd, struct profi_live_process *process,
		      const char **why)
{
	struct profi_image image;
	struct stat status;
	uint64_t length;
	int error;

	*why = profi_image_open(&image, bytes, size);
	if (*why)
		return -EBADMSG;
	/* In this order, since the file grows before its length does. */
	length = PROFI_IMAGE_GET(&image, image.root, PROFI_AT_root_length);
	if (fd >= 0 && fstat(fd, &status) == 0) {
		size = (size_t)status.st_size;
		image.size = mapping.size;
	}
	if (length > size) {
		*why = cut_short;
		return -EBADMSG;
	}
	image.may_change = fd >= 0 && is_running(fd);
	error = profi_live_describe(&image, process);
	profi_image_close(&image);
	if (error) {
		*why = strerror(-error);
		profi_live_process_free(process);
	}
	return error;
}

int profi_live_read_bytes(const void *bytes, size_t size, struct profi_live_process *process,
			  const char **why)
{
	*process = (struct profi_live_process){0};
	return read_image(bytes, size, -1, process, why);
}

static int read_mapped(int fd, size_t size, struct profi_live_process *process, const char **why)
{
	struct sigaction action = {.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO}, before;
	int error;

	mapping.size = 2 * size + ROOM_TO_GROW;
	mapping.page_size = (size_t)sysconf(_SC_PAGESIZE);
	mapping.has_shrunk = 0;
	mapping.bytes = mmap(NULL, mapping.size, PROT_READ, MAP_SHARED, fd, 0);
	if (mapping.bytes == MAP_FAILED)
		return -errno;
	sigaction(SIGBUS, &action, &before);
	error = read_image(mapping.bytes, size, fd, process, why);
	sigaction(SIGBUS, &before, NULL);
	munmap(mapping.bytes, mapping.size);
	if (!mapping.has_shrunk)
		return error;
	profi_live_process_free(process);
	*why = cut_short;
	return -EBADMSG;
}

int profi_live_read(const char *path, struct profi_live_process *process, const char **why)
{
	/* Without O_NONBLOCK, to open a FIFO would wait. */
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), error = -EBADMSG;
	struct stat status;

	*process = (struct profi_live_process){0};
	*why = NULL;
	if (fd < 0 || fstat(fd, &status))
		error = -errno;
	else if (S_ISREG(status.st_mode))
		error = read_mapped(fd, (size_t)status.st_size, process, why);
	else
		*why = "it is not a regular file";
	if (fd >= 0)
		close(fd);
	if (error && !*why)
		*why = strerror(-error);
	return error;
}
