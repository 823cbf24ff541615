/* SPDX-License-Identifier: MIT */
/* What the macros other than START and STOP do in the library. Each runs on the log's thread. */
#ifndef PROFI_MACROS_H
#define PROFI_MACROS_H

#include "core/record/log.h"

/* work.c */
void profi_log_flops(struct prof_impl_log *self, double flops, const char *file, int line);
void profi_log_bytes(struct prof_impl_log *self, int64_t bytes, const char *file, int line);

/* attributes.c */
void profi_attr_begin(struct prof_impl_log *self, const char *key, const char *value,
		      const char *file, int line);
void profi_attr_end(struct prof_impl_log *self, const char *key, const char *file, int line);

/* stages.c */
void profi_stage_push(struct prof_impl_log *self, const char *name, const char *file, int line);
void profi_stage_pop(struct prof_impl_log *self, const char *file, int line);

#endif
