/* SPDX-License-Identifier: MIT */
#include "services/live/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/system.h"
#include "base/write.h"

#define HIDING_SUFFIX ".new"

/* From <linux/fs.h>, which a C library need not bring. */
#define SET_FILE_FLAGS _IOW('f', 2, long)
#define NO_COPY_ON_WRITE 0x00800000

static size_t round_up(size_t size, size_t step)
{
	return (size + step - 1) / step * step;
}

static size_t whole_pages(size_t size)
{
	return round_up(size, (size_t)sysconf(_SC_PAGESIZE));
}

static int write_at(int fd, const void *data, size_t size, uint64_t offset)
{
	return lseek(fd, (off_t)offset, SEEK_SET) < 0 ? -errno : profi_write_all(fd, data, size);
}

/* A store to a mapped page that has no block on a full disk raises SIGBUS, so all get one first. */
static int reserve(int fd, uint64_t offset, size_t size)
{
	static char zeros[16 << 10];
	struct rlimit limit;
	int error;

	if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur < offset + size)
		return -EFBIG;
	do
		error = fallocate(fd, 0, (off_t)offset, (off_t)size) ? -errno : 0;
	while (error == -EINTR);
	if (error != -EOPNOTSUPP && error != -ENOSYS)
		return error;
	error = 0;
	for (size_t done = 0; done < size && !error; done += sizeof zeros)
		error = write_at(fd, zeros, profi_min(sizeof zeros, size - done), offset + done);
	/* A network file system says that it is full only now. */
	return !error && fdatasync(fd) ? -errno : error;
}

static void make_folders(char *path)
{
	for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
		*slash = '\0';
		mkdir(path, 0700);
		*slash = '/';
	}
}

static int map_header(struct profi_live_file *file, int fd)
{
	const size_t root_offset = round_up(sizeof *file->prefix + sizeof profi_live_fields, 64);
	const size_t size = whole_pages(root_offset + sizeof *file->root);
	int flags = NO_COPY_ON_WRITE, error;
	struct profi_live_root *root;
	struct stat status;
	char *header;

	/* On Btrfs a page would otherwise need a new block each time that it is written back. */
	ioctl(fd, SET_FILE_FLAGS, &flags);
	/* The mapping keeps the lock until the process is gone, which is how readers tell. */
	flock(fd, LOCK_EX | LOCK_NB);
	error = fstat(fd, &status) ? -errno : reserve(fd, 0, size);
	if (error)
		return error;
	header = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (header == MAP_FAILED)
		return -errno;
	file->device = status.st_dev;
	file->inode = status.st_ino;
	file->header_size = size;
	file->prefix = (struct profi_live_prefix *)header;
	*file->prefix = (struct profi_live_prefix){.byte_order = PROFI_LIVE_BYTE_ORDER,
						   .version = PROFI_LIVE_VERSION,
						   .field_count = PROFI_LIVE_FIELD_COUNT,
						   .root_offset = (uint32_t)root_offset,
						   .chunks_offset = (uint32_t)size,
						   .page_size = (uint32_t)whole_pages(1)};
	memcpy(file->prefix->magic, PROFI_LIVE_MAGIC, sizeof file->prefix->magic);
	memcpy(file->prefix + 1, profi_live_fields, sizeof profi_live_fields);
	root = (struct profi_live_root *)(header + root_offset);
	root->length = file->length = size;
	/* A thread that forks, and the sampler, read it without the lock. */
	PROF_IMPL_STORE(file->root, root);
	return 0;
}

static void revealed_path(const struct profi_live_file *file, char path[PATH_MAX])
{
	memcpy(path, file->path, PATH_MAX);
	path[strlen(path) - strlen(HIDING_SUFFIX)] = '\0';
}

static int check_vacancy(const struct profi_live_file *file)
{
	char path[PATH_MAX];
	int fd, error;

	revealed_path(file, path);
	fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd < 0)
		return 0;
	error = flock(fd, LOCK_SH | LOCK_NB) ? -EBUSY : -EEXIST;
	close(fd);
	return error;
}

int profi_live_create(struct profi_live_file *file, const char *folder, const char *name)
{
	int length = snprintf(file->path, sizeof file->path, "%s/%s" HIDING_SUFFIX, folder, name);
	int fd, error;

	if (length < 0 || (size_t)length >= sizeof file->path)
		return -ENAMETOOLONG;
	make_folders(file->path);
	fd = profi_open_aside(file->path, O_RDWR | O_CREAT | O_EXCL, 0600);
	if (fd < 0)
		return fd == -EEXIST ? -EBUSY : fd;
	/* Whoever has the hidden name is the only one who can take the other. */
	error = check_vacancy(file);
	if (!error)
		error = map_header(file, fd);
	close(fd);
	if (error)
		unlink(file->path);
	return error;
}

int profi_live_reveal(struct profi_live_file *file)
{
	char path[PATH_MAX];

	revealed_path(file, path);
	if (rename(file->path, path))
		return -errno;
	memcpy(file->path, path, sizeof path);
	return 0;
}

void profi_live_discard(struct profi_live_file *file)
{
	unlink(file->path);
	profi_live_forget(file);
}

void profi_live_forget(struct profi_live_file *file)
{
	struct profi_live_prefix *prefix = file->prefix;

	PROF_IMPL_STORE(file->root, NULL);
	file->prefix = NULL;
	if (prefix)
		munmap(prefix, file->header_size);
}

static int reopen(const struct profi_live_file *file)
{
	int fd = profi_open_aside(file->path, O_RDWR | O_NOFOLLOW | O_NONBLOCK, 0);
	struct stat status;

	if (fd < 0)
		return fd;
	if (fstat(fd, &status) == 0 && status.st_dev == file->device &&
	    status.st_ino == file->inode)
		return fd;
	close(fd);
	return -ESTALE;
}

/* A MAP_FIXED that fails may leave a hole, so the mapping is made elsewhere and then moved. */
static int replace(struct profi_chunk *chunk, void *mapping, size_t size)
{
	int error = 0;

	/* Not mremap(): UCX, under MPI, patches that with a function that drops the address. */
	if (syscall(SYS_mremap, mapping, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, chunk) == -1) {
		error = -errno;
		munmap(mapping, size);
	}
	return error;
}

static int attach_at(int fd, struct profi_chunk *chunk, size_t used, uint64_t offset)
{
	size_t size = whole_pages(chunk->size);
	struct profi_chunk *mapping =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, (off_t)offset);
	const uint64_t *from = (const uint64_t *)chunk;
	uint64_t *to = (uint64_t *)mapping;

	if (mapping == MAP_FAILED)
		return -errno;
	/* Word by word, for readers; and pages that are right already stay clean. */
	for (size_t i = 0; i < round_up(used, sizeof *to) / sizeof *to; i++) {
		uint64_t word = PROFI_LOAD(from[i]);

		if (to[i] != word)
			PROF_IMPL_STORE(to[i], word);
	}
	mapping->offset = offset;
	mapping->is_shared = true;
	return replace(chunk, mapping, size);
}

int profi_live_attach(struct profi_live_file *file, struct profi_chunk *chunk, size_t used)
{
	const size_t size = whole_pages(chunk->size);
	const bool is_new = !chunk->offset;
	const uint64_t offset = is_new ? file->length : chunk->offset;
	int fd = reopen(file), error;

	if (fd < 0)
		return fd;
	error = is_new ? reserve(fd, offset, size) : 0;
	if (!error)
		error = attach_at(fd, chunk, used, offset);
	close(fd);
	if (!error && is_new) {
		file->length += size;
		PROF_IMPL_STORE(file->root->length, file->length);
	}
	return error;
}

/* For when there is no address space for a copy. */
static void detach_in_place(struct profi_chunk *chunk)
{
	static char piece[64 << 10]; /* a multiple of every page size */
	const size_t size = whole_pages(chunk->size);

	for (size_t done = 0; done < size; done += sizeof piece) {
		size_t length = profi_min(sizeof piece, size - done);
		char *at = (char *)chunk + done;

		memcpy(piece, at, length);
		if (mmap(at, length, PROT_READ | PROT_WRITE,
			 MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0) != MAP_FAILED)
			memcpy(at, piece, length);
	}
	chunk->is_shared = false;
}

void profi_live_detach(struct profi_chunk *chunk, bool is_alone)
{
	size_t size = whole_pages(chunk->size);
	struct profi_chunk *copy =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (copy != MAP_FAILED) {
		memcpy(copy, chunk, size);
		copy->is_shared = false;
		replace(chunk, copy, size);
	}
	if (chunk->is_shared && is_alone)
		detach_in_place(chunk);
}
