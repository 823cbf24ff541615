/* SPDX-License-Identifier: MIT */
#include "support/test.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

static char scratch[PATH_MAX];

int scratch_enter(void)
{
	const char *parent = getenv("TMPDIR");
	char path[PATH_MAX];

	snprintf(path, sizeof path, "%s/prof-test-XXXXXX", parent && *parent ? parent : "/tmp");
	if (!mkdtemp(path) || !realpath(path, scratch))
		return -1;
	return chdir(scratch);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	(void)status, (void)type, (void)walk;
	return remove(path);
}

int scratch_leave(void)
{
	if (chdir("/") != 0)
		return -1;
	return nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(void)
{
	return scratch;
}

char *read_descriptor(int fd)
{
	struct stat status;
	size_t size;
	char *text;

	assert_return_code(fstat(fd, &status), errno);
	size = (size_t)status.st_size;
	text = keep(calloc(size + 1, 1), free);
	assert_int_equal(pread(fd, text, size, 0), size);
	return text;
}

char *read_file(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	char *text;

	if (fd < 0)
		fail_with("cannot read %s: %s", path, strerror(errno));
	text = read_descriptor(fd);
	close(fd);
	return text;
}

char *list_folder(const char *path)
{
	struct dirent **entries;
	int count = scandir(path, &entries, NULL, alphasort);
	char *list = format("%s", "");

	if (count < 0)
		fail_with("cannot list %s: %s", path, strerror(errno));
	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;

		if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
			list = format("%s%s%s", list, *list ? " " : "", name);
		free(entries[i]);
	}
	free((void *)entries);
	return list;
}

void write_file(const char *path, const char *text)
{
	FILE *file = fopen(path, "we");

	if (!file)
		fail_with("cannot write %s: %s", path, strerror(errno));
	assert_true(fputs(text, file) >= 0);
	assert_return_code(fclose(file), errno);
}

bool file_exists(const char *path)
{
	return access(path, F_OK) == 0;
}
