/* SPDX-License-Identifier: MIT */
#include "kernel.h"

#ifndef __cplusplus
extern inline void kernel(const char *name);
#endif

void kernel_from_another_file(void)
{
	kernel("second");
}
