/* SPDX-License-Identifier: MIT */
/* Flops and bytes that the inline code did not take. */
#ifndef PROFI_WORK_H
#define PROFI_WORK_H

#include <prof.h>

/* As the line of a negative amount: it stands for one from Fortran 77 that made no sense. */
#define PROFI_LINE_NOT_REAL8 (-1)

void profi_log_flops(struct prof_impl_log *self, double flops, const char *file, int line);
void profi_log_bytes(struct prof_impl_log *self, int64_t bytes, const char *file, int line);

#endif
