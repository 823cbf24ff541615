/* SPDX-License-Identifier: MIT */
#include "read/input.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "profile/by_rank.h"
#include "read/json/read.h"
#include "read/live_folder.h"
#include "read/page.h"

#define MOST_BYTES ((size_t)PROFI_INPUT_MOST_MIB << 20)
#define OTHER_FORMAT "\"format\": \"prof-"

enum {
	HEAD_BYTES = 64, /* in which JSON that prof wrote names its format */
	LEAST_ROOM = 1 << 16,
	LONG_FILE_BYTES = 16 << 20,
};

struct contents {
	char *bytes;
	size_t size;
};

/* A pipe has no size, so room only says how much to expect. */
static int read_all(int fd, size_t room, struct contents *contents)
{
	for (; room <= 2 * MOST_BYTES; room *= 2) {
		size_t end = profi_min(room, MOST_BYTES + 1);
		char *bytes = realloc(contents->bytes, end);

		if (!bytes)
			return -ENOMEM;
		contents->bytes = bytes;
		while (contents->size < end) {
			ssize_t count = read(fd, bytes + contents->size, end - contents->size);

			if (count <= 0)
				return count ? -errno : 0;
			contents->size += (size_t)count;
		}
		if (contents->size > MOST_BYTES)
			break;
	}
	return -EFBIG;
}

static int load(const char *path, size_t expected_size, struct contents *contents)
{
	int fd, error;

	if (expected_size > MOST_BYTES)
		return -EFBIG;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	error = read_all(fd, expected_size + LEAST_ROOM, contents);
	close(fd);
	return error;
}

static bool parse(struct profi_profile *profile, struct contents contents, struct profi_phrase *why)
{
	enum profi_page_kind kind = profi_page_unwrap(contents.bytes, &contents.size);

	if (kind == PROFI_PAGE_TRUNCATED)
		*why = (struct profi_phrase){
			"it is truncated: the page ends before its profile does"};
	else if (kind == PROFI_PAGE_OTHER)
		*why = (struct profi_phrase){"it is a page that holds no profile, as those of prof "
					     "diff and prof scale are; give the runs' own reports"};
	else
		return profi_read_json(profile, contents.bytes, contents.size, why);
	return false;
}

static bool read_file(struct profi_profile *profile, const struct profi_source *source,
		      size_t expected_size)
{
	struct contents contents = {0};
	struct profi_phrase why;
	int error = load(source->path, expected_size, &contents);
	bool is_long = contents.size > LONG_FILE_BYTES, is_read;

	if (is_long)
		source->options->show_progress("reading a large profile");
	is_read = !error && parse(profile, contents, &why);
	if (is_long)
		source->options->show_progress(NULL);
	free(contents.bytes);
	if (is_read)
		return true;
	if (error == -EFBIG)
		profi_remark(source, "it is larger than the limit of %d MiB", PROFI_INPUT_MOST_MIB);
	else if (error)
		profi_remark(source, "%s", strerror(-error));
	else if (fnmatch("*.live", source->path, 0) == 0)
		profi_remark(source, "a live file is not read alone; give its folder");
	else
		profi_remark(source, "%s", profi_show(why.text).text);
	return false;
}

static bool read_folder(struct profi_profile *profile, const struct profi_source *source)
{
	struct profi_live_job job;

	if (!profi_live_job_read(&job, source))
		return false;
	profi_profile_settle(&job.profile); /* without samples, it cannot fail */
	*profile = job.profile;
	job.profile = (struct profi_profile){0};
	profi_live_job_free(&job);
	return true;
}

bool profi_input_read(struct profi_profile *profile, const char *path,
		      const struct profi_read_options *options)
{
	const struct profi_source source = {path, options};
	struct stat status;

	if (stat(path, &status)) {
		profi_remark(&source, "%s", strerror(errno));
		return false;
	}
	if (S_ISDIR(status.st_mode))
		return read_folder(profile, &source);
	return read_file(profile, &source, (size_t)status.st_size);
}

static bool load_regular(const char *path, size_t most_bytes, struct contents *contents)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
	       (size_t)status.st_size <= most_bytes &&
	       load(path, (size_t)status.st_size, contents) == 0;
}

bool profi_input_try(struct profi_profile *profile, const char *path)
{
	struct contents contents = {0};
	struct profi_phrase why;
	bool is_read =
		load_regular(path, LONG_FILE_BYTES, &contents) && parse(profile, contents, &why);

	free(contents.bytes);
	return is_read;
}

bool profi_input_is_other_output(const char *path)
{
	struct contents contents = {0};
	bool is_other = load_regular(path, MOST_BYTES, &contents) && contents.size &&
			(memmem(contents.bytes, profi_min(contents.size, HEAD_BYTES), OTHER_FORMAT,
				strlen(OTHER_FORMAT)) ||
			 profi_page_unwrap(contents.bytes, &contents.size) == PROFI_PAGE_OTHER);

	free(contents.bytes);
	return is_other;
}
