/* SPDX-License-Identifier: MIT */
/*
 * Records as they lie on disk. A flush costs by the byte, so a short call that began close to the
 * record before it takes one word, and anything else three. Both directions work in place.
 */
#ifndef PROFI_TRACE_PACKING_H
#define PROFI_TRACE_PACKING_H

#include "services/trace/timeline.h"

/* Gives the number of bytes, which begin where the records did. */
size_t profi_records_pack(struct profi_record *records, size_t count);

/* The bytes must end where the records will. False if they are not so many records. */
bool profi_records_unpack(struct profi_record *records, size_t count, size_t size);

#endif
