/* SPDX-License-Identifier: MIT */
/* Moving the chunks of arenas into the live file, and out of it. */
#include <string.h>

#include "base/guard.h"
#include "services/live/writer.h"

void profi_live_set_flag(uint64_t flag, bool is_on)
{
	struct profi_live_root *root = profi_live.file.root;

	if (root)
		PROF_IMPL_STORE(root->flags, is_on ? root->flags | flag : root->flags & ~flag);
}

/* This may be inside an allocation, so the warning waits until the lock is let go. */
void profi_live_stop(int error)
{
	if (profi_live.error)
		return;
	profi_live.error = error;
	for (struct profi_log *log = profi_registry.logs; log; log = log->next) {
		PROF_IMPL_STORE(log->last_shared_node, PROFI_LOAD(log->newest_node));
		PROF_IMPL_STORE(log->last_shared_stage, PROFI_LOAD(log->newest_stage));
	}
	profi_live_set_flag(PROFI_LIVE_HAS_STOPPED, true);
}

static void attach(struct profi_chunk *chunk, size_t used)
{
	PROFI_GUARDED();
	/* After a stop, what had a place in the file still goes back there after a fork. */
	bool may_try = profi_live.file.root && (!profi_live.error || chunk->offset);
	int error = may_try ? profi_live_attach(&profi_live.file, chunk, used) : 0;

	if (error)
		profi_live_stop(error);
}

void profi_live_share(struct profi_arena *arena)
{
	for (struct profi_chunk *chunk = arena->newest_chunk; chunk; chunk = chunk->older)
		if (!chunk->is_shared)
			attach(chunk, chunk->size);
	arena->is_shared = true;
}

void profi_live_unshare(struct profi_arena *arena, bool is_child)
{
	for (struct profi_chunk *chunk = arena->newest_chunk; chunk; chunk = chunk->older) {
		if (chunk->is_shared)
			profi_live_detach(chunk, is_child);
		if (is_child)
			chunk->offset = 0;
	}
	arena->is_shared = false;
}

void profi_live_share_chunk(struct profi_chunk *chunk)
{
	profi_lock();
	attach(chunk, sizeof *chunk);
	profi_unlock();
}

void profi_live_keep_chunk(struct profi_chunk *chunk)
{
	chunk->older = profi_live.spare_chunks;
	profi_live.spare_chunks = chunk;
}

struct profi_chunk *profi_live_take_chunk(size_t size)
{
	struct profi_chunk **link = &profi_live.spare_chunks, *chunk;

	profi_lock();
	while (*link && (*link)->size != size)
		link = &(*link)->older;
	chunk = *link;
	if (chunk)
		*link = chunk->older;
	profi_unlock();
	if (chunk)
		memset(chunk + 1, 0, size - sizeof *chunk);
	return chunk;
}
