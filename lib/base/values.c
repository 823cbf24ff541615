/* SPDX-License-Identifier: MIT */
#include "base/values.h"

#include <string.h>
#include <strings.h>

#include "base/list.h"

enum {
	MAX_PATH_LENGTH = 3900, /* leaves room for a file's name */
	MAX_REAL_DIGITS = 15,
	SMALLEST_SIZE = 4096,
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

/* A bare number could be a share as well as a percentage. */
const char *profi_check_percentage(const char *value)
{
	double number = profi_take_real(&value);

	if (number >= 0 && number <= 100 && (strcmp(value, "%") == 0 || (number == 0 && !*value)))
		return NULL;
	return "is not 0 or a percentage up to 100, such as 1%";
}
