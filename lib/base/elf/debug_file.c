/* SPDX-License-Identifier: MIT */
/* libdw's own search is not used, since it ends by asking a server if DEBUGINFOD_URLS is set. */
#include "base/elf/debug_file.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/elf/libdw.h"
#include "base/system.h"

#define DEBUG_FOLDER "/usr/lib/debug"

enum {
	ELF_C_READ = 1,
	MOST_ID_BYTES = 64,
};

/* What a file says of its debug file. The texts are empty where it says nothing. */
struct clues {
	char id[2 * MOST_ID_BYTES + 1];
	char name[NAME_MAX + 1];
	uint32_t checksum;
};

static struct clues clues_in(int fd)
{
	void *elf = profi_libdw.elf_begin(fd, ELF_C_READ, NULL);
	struct clues clues = {0};
	const void *id = NULL;
	ssize_t length = elf ? profi_libdw.dwelf_elf_gnu_build_id(elf, &id) : 0;
	const char *name = elf ? profi_libdw.dwelf_elf_gnu_debuglink(elf, &clues.checksum) : NULL;

	for (ssize_t i = 0; i < length && length <= MOST_ID_BYTES; i++)
		(void)snprintf(clues.id + 2 * i, 3, "%02x", ((const unsigned char *)id)[i]);
	(void)snprintf(clues.name, sizeof clues.name, "%s", name ? name : "");
	if (elf)
		profi_libdw.elf_end(elf);
	return clues;
}

static uint32_t checksum_of(int fd)
{
	unsigned long sum = 0;
	char block[8192];

	for (ssize_t length; (length = read(fd, block, sizeof block)) > 0;)
		sum = profi_libdw.crc32(sum, block, (unsigned)length);
	return (uint32_t)sum;
}

/* One that is left from an earlier build would give wrong names. */
static int open_if_it_fits(const char *path, const struct clues *clues)
{
	int fd = profi_open_aside(path, O_RDONLY | O_NONBLOCK, 0);

	if (fd < 0 || (*clues->id ? strcmp(clues_in(fd).id, clues->id) == 0
				  : checksum_of(fd) == clues->checksum))
		return fd;
	close(fd);
	return -1;
}

int profi_debug_file_open(int fd, const char *path)
{
	static const struct {
		const char *before, *after; /* the file's own folder */
	} places[] = {{"", ""}, {"", ".debug/"}, {DEBUG_FOLDER, ""}};
	const struct clues clues = clues_in(fd);
	int folder_length = (int)(basename(path) - path), found = -1;
	char candidate[PATH_MAX];

	if (*clues.id) {
		(void)snprintf(candidate, sizeof candidate, DEBUG_FOLDER "/.build-id/%.2s/%s.debug",
			       clues.id, clues.id + 2);
		found = open_if_it_fits(candidate, &clues);
	}
	for (size_t i = 0; *clues.name && found < 0 && i < sizeof places / sizeof *places; i++) {
		(void)snprintf(candidate, sizeof candidate, "%s%.*s%s%s", places[i].before,
			       folder_length, path, places[i].after, clues.name);
		found = strcmp(candidate, path) == 0 ? -1 : open_if_it_fits(candidate, &clues);
	}
	return found;
}
