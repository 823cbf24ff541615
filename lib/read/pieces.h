/* SPDX-License-Identifier: MIT */
/* Sorting inputs into runs. One id may cover several: the turns of a program in one launch. */
#ifndef PROFI_PIECES_H
#define PROFI_PIECES_H

#include "profile/profile.h"
#include "read/folder.h"
#include "read/source.h"

/* What one input holds of one run. */
struct profi_piece {
	struct profi_run run;
	uint64_t first_rank, last_rank; /* all there are, if the input has several runs */
	bool lists_ranks;               /* in its programs, which may leave some of those out */
	struct profi_program held;      /* those ranks */
	uint64_t program;               /* a hash of its one program, or 0 */
	uint32_t turn;                  /* how many runs with its id came before its own */
	const char *path;
	bool may_be_copy, is_filtered, is_dropped; /* alike in all pieces of an input */
	void *packed; /* the whole input, kept by the piece of its least run only */
	size_t size;
};

struct profi_pieces {
	struct profi_piece *items;
	size_t count;
};

int profi_pieces_add(struct profi_pieces *all, const struct profi_profile *profile,
		     const struct profi_listed_input *input);
void profi_pieces_free(struct profi_pieces *all);

/* Leaves out each input that may be a copy, if others hold all of its runs. */
void profi_pieces_drop_copies(struct profi_pieces *all);

/* By run, turn and rank. False, with a complaint, if two hold the same figures. */
bool profi_pieces_sort(struct profi_pieces *all, const struct profi_read_options *options);

/* Of these sorted pieces, how many are of the first one's run, and how many share its ranks too. */
size_t profi_pieces_of_run(const struct profi_piece *pieces, size_t count);
size_t profi_pieces_of_ranks(const struct profi_piece *pieces, size_t count);

/* False if those only interleave. */
bool profi_pieces_share_ranks(const struct profi_piece *pieces, size_t count);

#endif
