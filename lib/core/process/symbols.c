/* SPDX-License-Identifier: MIT */
/* A real symbol for each inline function, for other languages and for code that takes its address.
 */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"
#define PROF_IMPL_INLINE
#include <prof.h>

/* What inline code in users' binaries relies on. To move any of it takes a new PROF_IMPL_ABI. */
#define PINNED(type, member, offset)                                                     \
	_Static_assert(sizeof(void *) != 8 || offsetof(struct type, member) == (offset), \
		       #type "." #member " has moved")

PINNED(prof_impl_node, below, 0);
PINNED(prof_impl_node, stage, 8);
PINNED(prof_impl_node, key, 16);
PINNED(prof_impl_node, skips, 20);
PINNED(prof_impl_node, start_ticks, 24);
PINNED(prof_impl_node, child_ticks, 32);
PINNED(prof_impl_node, sequence, 40);
PINNED(prof_impl_node, total_ticks, 48);
PINNED(prof_impl_node, self_ticks, 56);
PINNED(prof_impl_node, min_ticks, 64);
PINNED(prof_impl_node, max_ticks, 72);
PINNED(prof_impl_node, squares, 80);
PINNED(prof_impl_node, latest, 88);
PINNED(prof_impl_node, buckets, 96);
PINNED(prof_impl_node, open_flops, 104);
PINNED(prof_impl_node, open_bytes, 112);
PINNED(prof_impl_node, first_bucket, 120);
PINNED(prof_impl_node, bucket_count, 124);
PINNED(prof_impl_node, successor, 128);
PINNED(prof_impl_stage, flops, 0);
PINNED(prof_impl_stage, bytes, 8);
PINNED(prof_impl_log, gate, 0);
PINNED(prof_impl_log, cache, 8);
PINNED(prof_impl_log, top, 16);
PINNED(prof_impl_log, stage, 24);
PINNED(prof_impl_log, stop_ticks, 32);
