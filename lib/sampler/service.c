/* SPDX-License-Identifier: MIT */
#include "core/services.h"

const struct profi_service profi_sampler_service = {0};

int profi_mark_thread(unsigned marks)
{
	(void)marks;
	return 0;
}

int profi_set_gauge(const char *name, double value)
{
	(void)name, (void)value;
	return 0;
}
