/* SPDX-License-Identifier: MIT */
/* What the parts of the writer share. It needs the lock, unless it says otherwise. */
#ifndef PROFI_LIVE_WRITER_H
#define PROFI_LIVE_WRITER_H

#include "services/live/file.h"

struct profi_live {
	bool is_on;                      /* a thread that forks reads it without the lock */
	const struct profi_name *folder; /* NULL if none was asked for */
	uint32_t run_id[3];              /* the children of a fork are part of the run */
	bool is_due;                     /* the file is yet to be made */
	int error;                       /* why the file has stopped growing */
	bool is_error_told;
	unsigned forks;       /* in progress */
	unsigned ended_forks; /* among those; it changes without the lock */
	uint64_t shown_edits;
	struct profi_chunk *spare_chunks;
	struct profi_live_journal *retired;
	struct profi_live_file file;
};

extern struct profi_live profi_live PROF_IMPL_HIDDEN;

/* chunks.c */
void profi_live_set_flag(uint64_t flag, bool is_on);
void profi_live_stop(int error);
void profi_live_share(struct profi_arena *arena);
void profi_live_unshare(struct profi_arena *arena, bool is_child);

/* As an observer's. The file never shrinks, so its chunks are kept for reuse. */
struct profi_chunk *profi_live_take_chunk(size_t size);
void profi_live_share_chunk(struct profi_chunk *chunk);
void profi_live_keep_chunk(struct profi_chunk *chunk);

/* journal.c. A journal of one profile, or NULL; and the present one of exited threads. */
struct profi_live_journal *profi_live_journal_of(const struct profi_profile *profile);
struct profi_live_journal *profi_live_retire(const struct profi_profile *earlier,
					     const struct profi_profile *latest,
					     uint64_t thread_number);

/* fork.c. The first is called as the library is loaded, and the second is about this thread. */
void profi_live_watch_forks(void);
bool profi_live_is_forking(void);
void profi_live_leave_parent(void);

/* Takes note of the forks that have ended. True if the last of them has. */
bool profi_live_end_forks(void);

#endif
