/* SPDX-License-Identifier: MIT */
/* Putting one run together from its pieces, and saying which ranks it lacks. */
#ifndef PROFI_JOIN_RUN_H
#define PROFI_JOIN_RUN_H

#include "read/pieces.h"

/* Fills an empty profile from sorted pieces. It stays empty if another piece holds their input. */
int profi_join_run(struct profi_profile *run, const struct profi_piece *pieces, size_t count,
		   const struct profi_read_options *options);

/* For a profile that is read alone. */
int profi_note_missing_ranks(struct profi_profile *run, const char *path,
			     const struct profi_read_options *options);

#endif
