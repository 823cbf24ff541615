/* SPDX-License-Identifier: MIT */
/*
 * Time by place in the code. A hot spot is a function's samples in one event, and a caller is one
 * line's calls of one MPI function.
 */
#ifndef PROFI_SPOTS_H
#define PROFI_SPOTS_H

#include "profile/profile.h"

/* In place of a function's name, for the parts of an event that no code was sampled in. */
#define PROFI_NOT_RUNNING "(not running, or in the kernel)"
#define PROFI_WHILE_PAUSED "(paused)"
#define PROFI_SAMPLES_LOST "(not sampled)"

enum profi_spot_kind {
	PROFI_HOT_SPOT,
	PROFI_CALLER,
	PROFI_SPOT_KINDS,
};

struct profi_spot_figures {
	uint64_t count; /* of samples, or of calls */
	uint64_t ns;
	uint64_t bytes; /* that a caller sent, received or gave to a collective */
	uint64_t threads, max_thread_ns;
	uint64_t ranks, min_rank_ns, max_rank_ns;
	uint64_t line;       /* 0 if it is not known */
	uint64_t offset;     /* in the library, where that says more than the rest; or else 0 */
	uint64_t line_count; /* a hot spot's samples at those two; in a merge, the most win */
};

/* In the order in which they are packed. */
/* clang-format off */
#define PROFI_SPOT_FIGURES(X) \
	X(count) X(ns) X(bytes) X(threads) X(max_thread_ns) X(ranks) X(min_rank_ns) X(max_rank_ns) \
	X(line) X(offset) X(line_count)
/* clang-format on */

/* As a profile holds it. Each of the names but the stage's may be PROFI_NONE. */
struct profi_spot {
	uint32_t stage;
	uint32_t event;
	uint32_t hash; /* of the rest that tells it from the others; or a later number that is free
			*/
	uint32_t function, library, file;
	struct profi_spot_figures figures;
};

/* The same with its names as texts. */
struct profi_named_spot {
	const char *stage, *event, *function, *library, *file;
	struct profi_spot_figures figures;
};

struct profi_named_spot profi_spot_named(const struct profi_profile *profile,
					 const struct profi_spot *spot);

/* Merges it with the one of the same names. Those of another run add their longest times too. */
int profi_profile_add_spot(struct profi_profile *profile, enum profi_spot_kind kind,
			   const struct profi_named_spot *spot, bool is_of_another_run);
int profi_spots_merge(struct profi_profile *into, const struct profi_profile *from,
		      bool is_another_run);

static inline const struct profi_table *profi_spots_of(const struct profi_profile *profile,
						       enum profi_spot_kind kind)
{
	return kind == PROFI_HOT_SPOT ? &profile->hot_spots : &profile->callers;
}

/* Whether it is one of the three parts above. */
static inline bool profi_spot_is_no_code(const struct profi_spot *spot)
{
	return spot->library == PROFI_NONE && spot->function != PROFI_NONE;
}

#endif
