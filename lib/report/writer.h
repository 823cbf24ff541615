/* SPDX-License-Identifier: MIT */
/* A format is one function here and one row of the table in report.c. */
#ifndef PROFI_WRITER_H
#define PROFI_WRITER_H

#include "analysis/order.h"
#include "base/sink.h"

/* Each returns 0 or -ENOMEM. A failure to write stays in the sink. */
int profi_write_text(struct profi_sink *sink, const struct profi_order *order);
int profi_write_json(struct profi_sink *sink, const struct profi_order *order);
int profi_write_csv(struct profi_sink *sink, const struct profi_order *order);
int profi_write_folded(struct profi_sink *sink, const struct profi_order *order);
int profi_write_html(struct profi_sink *sink, const struct profi_order *order);

/* As profi_put_real(), for a value of any unit. */
bool profi_put_value(struct profi_sink *sink, enum profi_unit unit, union profi_value value);

/* The PROF_INFO_* bits that are set, as words, each between two quotes. */
void profi_put_flags(struct profi_sink *sink, uint32_t flags, const char *quote,
		     const char *separator);

#endif
