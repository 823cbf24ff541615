/* SPDX-License-Identifier: MIT */
#include "base/values.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/list.h"
#include "services/counters/counters.h"

enum {
	MAX_PATH_LENGTH = 3900, /* leaves room for a file's name */
	MAX_REAL_DIGITS = 15,
	SMALLEST_SIZE = 4096,
	HIGHEST_RATE = 10000,
};

/* The position of a word in a list that ends with NULL, or -1. */
static int position_of(const char *word, const char *const *words)
{
	for (int i = 0; words[i]; i++)
		if (strcasecmp(word, words[i]) == 0)
			return i;
	return -1;
}

int profi_truth_of(const char *value)
{
	static const char *const words[] = {"0",    "1",   "no", "yes", "false",
					    "true", "off", "on", NULL};
	int position = position_of(value, words);

	return position < 0 ? -1 : position % 2;
}

const char *profi_check_boolean(const char *value)
{
	return profi_truth_of(value) < 0 ? "is not 1 or 0" : NULL;
}

static const char *const clock_names[] = {[PROFI_CLOCK_AUTO] = "auto",
					  [PROFI_CLOCK_HARDWARE] = "counter",
					  [PROFI_CLOCK_MONOTONIC] = "monotonic",
					  NULL};

const char *profi_check_clock(const char *value)
{
	int choice = position_of(value, clock_names);

	if (choice == PROFI_CLOCK_HARDWARE && !profi_clock_has_hardware())
		return "is not available on this kind of processor";
	return choice < 0 ? "is not auto, counter or monotonic" : NULL;
}

const char *profi_check_list(const char *value)
{
	return profi_list_fits(value) ? NULL : "has an item that is too long";
}

/* Reads a number of up to six digits, and gives -1 if there is none. */
static long take_number(const char **text)
{
	size_t digits = strspn(*text, "0123456789");
	long number = digits && digits <= 6 ? strtol(*text, NULL, 10) : -1;

	*text += digits;
	return number;
}

const char *profi_check_device(const char *value)
{
	return !*value || (take_number(&value) >= 0 && !*value) ? NULL : "is not a device's number";
}

const char *profi_check_device_count(const char *value)
{
	long count = *value ? take_number(&value) : 1, skipped = 0;

	if (*value == ',') {
		value++;
		skipped = take_number(&value);
	}
	return count > 0 && skipped >= 0 && !*value ? NULL : "is not N or N,SKIP, with N above 0";
}

const char *profi_check_one_counter(const char *value)
{
	return strchr(value, ',') ? "names more than one counter" : profi_counters_check(value);
}

enum profi_clock_choice profi_clock_choice_of(const char *value)
{
	return (enum profi_clock_choice)position_of(value, clock_names);
}

double profi_take_real(const char **text)
{
	double number = 0, divisor = 1;
	bool has_point = false;
	int digits = 0;

	for (; (**text >= '0' && **text <= '9') || (**text == '.' && !has_point); ++*text) {
		if (**text == '.') {
			has_point = true;
		} else if (++digits <= MAX_REAL_DIGITS) {
			number = 10 * number + (**text - '0');
			divisor *= has_point ? 10 : 1;
		}
	}
	return digits && digits <= MAX_REAL_DIGITS ? number / divisor : -1;
}

uint64_t profi_size_of(const char *value)
{
	static const char *const units[] = {"",    "B", "B",  "K",   "KB", "KiB", "M",   "MB",
					    "MiB", "G", "GB", "GiB", "T",  "TB",  "TiB", NULL};
	double bytes = profi_take_real(&value);
	int unit = position_of(value, units);

	if (bytes < 0 || unit < 0)
		return 0;
	bytes *= (double)(UINT64_C(1) << (unit / 3 * 10));
	return bytes < (double)(UINT64_C(1) << 62) ? (uint64_t)bytes : 0;
}

const char *profi_check_size(const char *value)
{
	return profi_size_of(value) >= SMALLEST_SIZE ? NULL
						     : "is not a size from 4K up, such as 64M";
}

const char *profi_check_path(const char *value)
{
	return strlen(value) <= MAX_PATH_LENGTH ? NULL : "is too long for a path";
}

const char *profi_check_trace(const char *value)
{
	static const char *const extensions[] = {".json", ".txt", NULL};
	const char *extension = strrchr(value, '.');

	if (!*value || strcmp(value, "stderr") == 0 ||
	    (extension && position_of(extension, extensions) >= 0))
		return profi_check_path(value);
	return "is not stderr or a path that ends in .json or .txt";
}

/* A bare number could be a share as well as a percentage. */
const char *profi_check_percentage(const char *value)
{
	double number = profi_take_real(&value);

	if (number >= 0 && number <= 100 && (strcmp(value, "%") == 0 || (number == 0 && !*value)))
		return NULL;
	return "is not 0 or a percentage up to 100, such as 1%";
}

const char *profi_check_rate(const char *value)
{
	double rate = profi_take_real(&value);

	if (rate < 0 || *value)
		return "is not a number";
	return rate == 0 || (rate >= 0.001 && rate <= HIGHEST_RATE)
		       ? NULL
		       : "is not 0 or a rate from 0.001 to 10000";
}

const char *profi_check_thread_filter(const char *value)
{
	char item[PROFI_ITEM_SIZE];
	bool is_good = *value && profi_list_fits(value);

	if (strcmp(value, "all") == 0)
		return NULL;
	while (is_good && profi_list_next(&value, item))
		is_good = strcmp(item, "workers") == 0 || strcmp(item, "unthrottled") == 0;
	return is_good ? NULL : "is not all, or a list of workers and unthrottled";
}
