/* SPDX-License-Identifier: MIT */
#include "core/services.h"

const struct profi_service profi_trace_service = {0};

int profi_trace_objects(uint64_t first, uint64_t second, uint64_t third)
{
	(void)first, (void)second, (void)third;
	return 0;
}
