/* SPDX-License-Identifier: MIT */
/* The formats, and what their writers share. */
#include "report/report.h"

#include <errno.h>
#include <strings.h>

#include "base/file.h"
#include "prof.h"
#include "report/writer.h"

struct profi_format {
	const char *extension;
	int (*write)(struct profi_sink *sink, const struct profi_order *order);
};

static const struct profi_format formats[] = {
	{".txt", profi_write_text},      {".json", profi_write_json}, {".csv", profi_write_csv},
	{".folded", profi_write_folded}, {".html", profi_write_html},
};

const char *profi_format_list(void)
{
	return PROFI_FORMAT_LIST;
}

const struct profi_format *profi_format_of(const char *path)
{
	const char *extension = strrchr(path, '.');

	for (size_t i = 0; extension && i < sizeof formats / sizeof *formats; i++) {
		if (strcasecmp(extension, formats[i].extension) == 0)
			return &formats[i];
	}
	return NULL;
}

bool profi_put_value(struct profi_sink *sink, enum profi_unit unit, union profi_value value)
{
	if (unit == PROFI_UNIT_COUNT)
		profi_put_count(sink, value.count);
	else if (unit == PROFI_UNIT_NS)
		profi_put_seconds(sink, value.count);
	else
		return profi_put_real(sink, value.real);
	return true;
}

void profi_put_flags(struct profi_sink *sink, uint32_t flags, const char *quote,
		     const char *separator)
{
	static const struct {
		uint32_t bit;
		const char *word;
	} words[] = {
		{PROF_INFO_ESTIMATED, "estimated"}, {PROF_INFO_OPEN, "open"},
		{PROF_INFO_MISUSED, "misused"},     {PROF_INFO_TORN, "torn"},
		{PROFI_PATH_WORKERS, "workers"},
	};
	const char *before = "";

	for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
		if (!(flags & words[i].bit))
			continue;
		profi_put(sink, before);
		profi_put(sink, quote);
		profi_put(sink, words[i].word);
		profi_put(sink, quote);
		before = separator;
	}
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
