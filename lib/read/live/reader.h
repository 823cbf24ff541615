/* SPDX-License-Identifier: MIT */
/* Reading one process's live file, while it runs or after it has gone. Nothing in it is trusted. */
#ifndef PROFI_LIVE_READER_H
#define PROFI_LIVE_READER_H

#include "profile/profile.h"

struct profi_image;

enum profi_live_state {
	PROFI_LIVE_RUNNING,
	PROFI_LIVE_DIED, /* without passing through exit, or it has called exec */
	PROFI_LIVE_ENDED,
};

struct profi_live_frame {
	const char *name;
	uint64_t open_ns;
};

/* A thread that had not exited. */
struct profi_live_thread {
	uint64_t number; /* 0 is the main thread */
	const char *stage;
	struct profi_live_frame *frames; /* its open events, the outermost first */
	uint32_t depth;
	const char *awaited; /* whom the innermost waits for, or empty */
};

/* The texts belong to the profile, so they last until that is freed or absorbed. */
struct profi_live_process {
	/*
	 * With open calls as if they ended now, and, unless the process has ended, a problem of the
	 * kind "unfinished" that says where it is. Empty for the child of a fork that did nothing.
	 */
	struct profi_profile profile;
	uint32_t run_id[3];
	uint64_t start_date_ns; /* since 1970 */
	uint32_t pid;
	uint32_t rank;
	uint32_t ranks; /* of its job; 0 if it knows of none */
	bool is_forked;
	enum profi_live_state state;
	bool is_lower_bound; /* "now" is only its last sign of life, so open times are "at least" */
	struct profi_live_thread *threads;
	uint32_t thread_count;
};

void profi_live_process_free(struct profi_live_process *process);

/* process.c. Fills a zeroed process: 0 or -ENOMEM, after which it is still to be freed. */
int profi_live_describe(struct profi_image *image, struct profi_live_process *process);

/*
 * On failure it gives a negative errno value, leaves nothing to free, and sets *why to a constant
 * phrase such as "it is cut short". Damage to a part of the file is a problem in the profile.
 */
int profi_live_read(const char *path, struct profi_live_process *process, const char **why);

/* The same for a file's bytes, aligned to 8, of a process that is not running. */
int profi_live_read_bytes(const void *bytes, size_t size, struct profi_live_process *process,
			  const char **why);

#endif
