/* SPDX-License-Identifier: MIT */
/* What the parts of the NVTX tool share. Its handles of domains and strings are labels. */
#ifndef PROFI_NVTX_MODULE_H
#define PROFI_NVTX_MODULE_H

#include <wchar.h>

#include "base/guard.h"
#include "modules/nvtx/abi.h"
#include "modules/ranges.h"

/* names.c */
extern struct profi_labels profi_nvtx_messages PROF_IMPL_HIDDEN;
extern struct profi_labels profi_nvtx_domains PROF_IMPL_HIDDEN;

/* As profi_label(). */
struct profi_label *profi_nvtx_wide_label(struct profi_labels *labels,
					  const struct profi_label *domain, const wchar_t *text);

/* spans.c. An id of 0 is a range that is not recorded. */
uint64_t profi_nvtx_span_begin(struct profi_label *label);
void profi_nvtx_span_end(uint64_t id);

#endif
