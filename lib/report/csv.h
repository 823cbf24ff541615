/* SPDX-License-Identifier: MIT */
/* What every writer of CSV needs. */
#ifndef PROFI_CSV_H
#define PROFI_CSV_H

#include "base/sink.h"

/* Users' text as one field, which no spreadsheet takes for a formula. */
void profi_csv_put_field(struct profi_sink *sink, const char *text);

#endif
