/* SPDX-License-Identifier: MIT */
/* Flops and bytes that the inline code did not take. */
#ifndef PROFI_WORK_H
#define PROFI_WORK_H

#include <prof.h>

void profi_log_flops(struct prof_impl_log *self, double flops, const char *file, int line);
void profi_log_bytes(struct prof_impl_log *self, int64_t bytes, const char *file, int line);

#endif
