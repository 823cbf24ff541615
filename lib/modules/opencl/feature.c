/* SPDX-License-Identifier: MIT */
/* The settings that pick a device, and how prof run loads the layer. */
#include <stdlib.h>
#include <string.h>

#include "core/state/feature.h"
#include "core/state/settings.h"

/* Reads a number of up to six digits, and gives -1 if there is none. */
static long take_number(const char **text)
{
	size_t digits = strspn(*text, "0123456789");
	long number = digits && digits <= 6 ? strtol(*text, NULL, 10) : -1;

	*text += digits;
	return number;
}

static const char *check_device(const char *value)
{
	return !*value || (take_number(&value) >= 0 && !*value) ? NULL : "is not a device's number";
}

static const char *check_device_count(const char *value)
{
	long count = *value ? take_number(&value) : 1, skipped = 0;

	if (*value == ',') {
		value++;
		skipped = take_number(&value);
	}
	return count > 0 && skipped >= 0 && !*value ? NULL : "is not N or N,SKIP, with N above 0";
}

static struct profi_setting device = PROFI_SETTING("device", "PROF_DEVICE", "", check_device,
						   "the number of the device to pick");

static struct profi_setting device_count =
	PROFI_SETTING("ndevices", "PROF_NDEVICES", "", check_device_count,
		      "N[,SKIP]: a node's ranks take turns on N devices");

const struct profi_feature profi_opencl_feature = {
	.settings = PROFI_SETTINGS(&device, &device_count),
	.run = {.runtime = "OpenCL",
		.file = "libprof-opencl.so",
		.separators = ":",
		.variables = {"OPENCL_LAYERS"}},
};
