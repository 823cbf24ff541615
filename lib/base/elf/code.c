/* SPDX-License-Identifier: MIT */
#include "base/elf/code.h"

#include <fcntl.h>
#include <limits.h>
#include <prof.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "base/elf/place.h"
#include "base/hash.h"
#include "base/numbers.h"
#include "base/pages.h"
#include "base/system.h"

#define DELETED " (deleted)"

enum {
	MOST_RANGES = 4096,
	SLAB_BYTES = 64 << 10,
	YIELDS = 20,
	NAPS_PER_MS = 10,
};

/* Only those in which an address has been asked for. */
struct range {
	uintptr_t start, end;
	uint64_t offset;
	struct profi_code_file *file;
};

static struct known {
	char lines[2 * PATH_MAX];
	size_t range_count;
	struct range ranges[MOST_RANGES];
} * known;

static struct profi_code_file *newest_file;

/* Not a mutex, which learns of its holder only after it has been taken. */
static uintptr_t holder;

bool profi_code_lock_within(long milliseconds)
{
	const uintptr_t self = (uintptr_t)pthread_self();

	for (long tries = 0;; tries++) {
		uintptr_t seen = 0;

		if (__atomic_compare_exchange_n(&holder, &seen, self, false, __ATOMIC_ACQUIRE,
						__ATOMIC_RELAXED))
			return true;
		if (seen == self || !milliseconds || (tries - YIELDS) / NAPS_PER_MS >= milliseconds)
			return false;
		if (tries < YIELDS)
			sched_yield();
		else
			syscall(SYS_nanosleep, (long[]){0, 1000000 / NAPS_PER_MS}, NULL);
	}
}

bool profi_code_lock(void)
{
	return profi_code_lock_within(LONG_MAX);
}

void profi_code_unlock(void)
{
	PROF_IMPL_STORE(holder, 0);
}

void profi_code_after_fork(void)
{
	holder = 0;
}

static uint64_t version_of(const struct stat *file)
{
	uint64_t hash = profi_hash_mix(file->st_ino, (uint64_t)file->st_size);

	hash = profi_hash_mix(hash, (uint64_t)file->st_mtim.tv_sec);
	return profi_hash_mix(hash, (uint64_t)file->st_mtim.tv_nsec) | 1;
}

static struct profi_code_file *take_file(size_t path_size)
{
	static char *next;
	static size_t left;
	size_t size = (sizeof(struct profi_code_file) + path_size + 7) / 8 * 8;

	if (left < size) {
		next = profi_map(SLAB_BYTES);
		left = next ? SLAB_BYTES : 0;
	}
	if (!next)
		return NULL;
	left -= size;
	next += size;
	return (struct profi_code_file *)(void *)(next - size);
}

static struct profi_code_file *file_of(char *path, uint64_t inode, bool is_program)
{
	char *suffix = path + profi_since(strlen(path), strlen(DELETED));
	bool is_deleted = strcmp(suffix, DELETED) == 0;
	struct profi_code_file *file;
	struct stat status;
	uint64_t version;

	if (is_deleted)
		*suffix = '\0';
	version = !is_deleted && *path == '/' && stat(path, &status) == 0 ? version_of(&status) : 0;
	for (file = newest_file; file; file = file->older)
		if (file->inode == inode && strcmp(file->path, path) == 0 &&
		    (file->version == version || is_deleted))
			return file;
	file = take_file(strlen(path) + 1);
	if (!file)
		return NULL;
	*file = (struct profi_code_file){
		.older = newest_file, .inode = inode, .version = version, .is_program = is_program};
	memcpy(file->path, path, strlen(path) + 1);
	file->name = *path ? basename(file->path) : "[generated code]";
	newest_file = file;
	return file;
}

struct search {
	uintptr_t address;
	uint64_t program_inode;
	struct range found;
};

/* As in "7f10-7f20 r-xp 0002 08:01 1234   /lib/libx.so". They come in order. True at the last. */
static bool read_line(char *line, struct search *search)
{
	struct range range = {.start = (uintptr_t)strtoull(line, &line, 16)};
	uint64_t inode;

	range.end = (uintptr_t)strtoull(line + 1, &line, 16);
	range.offset = strtoull(line + strlen(" r-xp "), &line, 16);
	inode = strtoull(line + 1 + strcspn(line + 1, " "), &line, 10);
	if (getauxval(AT_PHDR) - range.start < range.end - range.start)
		search->program_inode = inode;
	if (search->address >= range.end)
		return false;
	if (search->address >= range.start) {
		/* The loader may have been run as the command, and is then the process's file. */
		range.file = file_of(line + strspn(line, " "), inode,
				     inode && inode == search->program_inode && getauxval(AT_BASE));
		search->found = range;
	}
	return true;
}

/* By way of the thread, since the process's own list is empty once its main thread has ended. */
static struct range find_range(uintptr_t address)
{
	long fd = syscall(SYS_openat, AT_FDCWD, "/proc/thread-self/maps", O_RDONLY | O_CLOEXEC);
	struct search search = {.address = address};
	char *const text = known->lines;
	bool is_done = fd < 0;
	size_t kept = 0;

	while (!is_done) {
		long length = syscall(SYS_read, fd, text + kept, sizeof known->lines - kept);
		char *line = text, *end = text + kept + (length > 0 ? length : 0), *newline;

		is_done = length <= 0;
		for (; !is_done && (newline = memchr(line, '\n', (size_t)(end - line)));
		     line = newline + 1) {
			*newline = '\0';
			is_done = read_line(line, &search);
		}
		kept = (size_t)(end - line);
		memmove(text, line, kept);
	}
	if (fd >= 0)
		syscall(SYS_close, fd);
	return search.found;
}

static struct range range_at(uintptr_t address)
{
	struct range range;

	for (size_t i = 0; i < known->range_count; i++)
		if (address >= known->ranges[i].start && address < known->ranges[i].end)
			return known->ranges[i];
	profi_trust_bytes();
	range = find_range(address);
	profi_check_bytes();
	if (range.file) {
		known->range_count %= MOST_RANGES;
		known->ranges[known->range_count] = range;
		PROF_IMPL_STORE(known->range_count, known->range_count + 1);
	}
	return range;
}

struct profi_code profi_code_at(uintptr_t address)
{
	struct range range;

	if (!known)
		known = profi_map(sizeof *known);
	range = known ? range_at(address) : (struct range){0};
	/* Generated code has no offsets that mean anything, and may have ever new ones. */
	return (struct profi_code){range.file, range.file && *range.file->path
						       ? address - range.start + range.offset
						       : 0};
}

struct profi_code profi_code_find(uintptr_t address)
{
	struct profi_code code = {0};

	if (profi_code_lock()) {
		code = profi_code_at(address);
		profi_code_unlock();
	}
	return code;
}

void profi_code_forget_addresses(void)
{
	if (known)
		known->range_count = 0;
}

/* The kernel keeps the program's own file, whatever has become of its path. */
int profi_code_open(const struct profi_code_file *file)
{
	int fd = file->is_program ? profi_open_aside(PROFI_PROGRAM_FILE, O_RDONLY, 0) : -1;
	struct stat status;

	if (fd >= 0 || !file->version)
		return fd;
	fd = profi_open_aside(file->path, O_RDONLY | O_NONBLOCK, 0);
	if (fd < 0 || (fstat(fd, &status) == 0 && version_of(&status) == file->version))
		return fd;
	close(fd);
	return -1;
}
