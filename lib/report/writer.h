/* SPDX-License-Identifier: MIT */
/* The writers of the formats, and what they share. */
#ifndef PROFI_WRITER_H
#define PROFI_WRITER_H

#include "analysis/shares.h"
#include "base/sink.h"
#include "report/formats.h"

/* Each returns 0 or -ENOMEM. A failure to write stays in the sink. */
#define PROFI_DECLARE_WRITER(separator, extension, write) \
	int write(struct profi_sink *sink, const struct profi_order *order);
PROFI_FORMATS(PROFI_DECLARE_WRITER)

/* As profi_put_real(), for a value of any unit. */
bool profi_put_value(struct profi_sink *sink, enum profi_unit unit, union profi_value value);

/* The PROF_INFO_* bits that are set, as words, each between two quotes. */
void profi_put_flags(struct profi_sink *sink, uint32_t flags, const char *quote,
		     const char *separator);

/* The bit of such a word, or 0 for one of a later version. */
uint32_t profi_flag_of(const char *word);

#endif
