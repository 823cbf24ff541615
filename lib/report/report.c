/* SPDX-License-Identifier: MIT */
#include "report/report.h"

#include <errno.h>
#include <strings.h>

#include "base/file.h"
#include "report/writer.h"

struct profi_format {
	const char *extension;
	int (*write)(struct profi_sink *sink, const struct profi_order *order);
};

#define FORMAT(separator, extension, write) {extension, write},
static const struct profi_format formats[] = {PROFI_FORMATS(FORMAT)};

const struct profi_format *profi_format_of(const char *path)
{
	const char *extension = strrchr(path, '.');

	for (size_t i = 0; extension && i < sizeof formats / sizeof *formats; i++) {
		if (strcasecmp(extension, formats[i].extension) == 0)
			return &formats[i];
	}
	return NULL;
}

static int write_in_order(const struct profi_order *order, const struct profi_format *format,
			  int fd)
{
	struct profi_sink sink;
	int error = profi_sink_open(&sink, fd);

	if (error)
		return error;
	error = format->write(&sink, order);
	if (!sink.error)
		sink.error = error;
	return profi_sink_close(&sink);
}

int profi_report_to_fd(const struct profi_profile *profile, const struct profi_format *format,
		       int fd)
{
	struct profi_order order;
	int error;

	if (!format)
		return -EINVAL;
	if (fd < 0)
		return -EBADF;
	error = profi_order_build(&order, profile);
	if (error)
		return error;
	error = profi_shares_find(&order);
	if (!error)
		error = write_in_order(&order, format, fd);
	profi_order_free(&order);
	return error;
}

struct report {
	const struct profi_profile *profile;
	const struct profi_format *format;
};

static int fill_file(int fd, const void *arg)
{
	const struct report *report = arg;

	return profi_report_to_fd(report->profile, report->format, fd);
}

int profi_report_to_path(const struct profi_profile *profile, const char *path)
{
	const struct report report = {profile, profi_format_of(path)};

	return report.format ? profi_file_write(path, fill_file, &report) : -EINVAL;
}

int profi_report_check_path(const char *path)
{
	return profi_format_of(path) ? profi_file_check(path) : -EINVAL;
}
