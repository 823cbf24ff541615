/* SPDX-License-Identifier: MIT */
/* PROF_LIVE: the arenas are a file's pages, and the registry's roots are copied to its header. */
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/guard.h"
#include "core/job.h"
#include "core/services.h"
#include "core/settings.h"
#include "core/snapshot.h"
#include "core/system.h"
#include "core/threads.h"
#include "live/file.h"
#include "live/journal.h"

enum {
	/* Gives the length of a tick to about 1 in 10,000, in case the process never does better.
	 */
	CALIBRATION_NS = 300000,
	CALIBRATION_TRIES = 100000,
};

static struct {
	const struct profi_name *folder; /* NULL if none was asked for */
	uint32_t run_id[3];              /* the children of a fork are part of the run */
	bool is_due;                     /* the file is yet to be made */
	int error;                       /* why the file has stopped growing */
	bool is_error_told;
	unsigned forks; /* in progress */
	uint64_t shown_edits;
	struct profi_chunk *spare_chunks;
	struct profi_live_journal *retired;
	struct profi_live_file file;
} live;

/* Another library's fork handlers may record while it is set. */
static _Thread_local bool is_forking;

static bool is_working(void)
{
	return live.file.root && !live.error;
}

static void set_flag(uint64_t flag, bool is_on)
{
	struct profi_live_root *root = live.file.root;

	if (root)
		PROF_IMPL_STORE(root->flags, is_on ? root->flags | flag : root->flags & ~flag);
}

/* This may be inside an allocation, so the warning waits until the lock is let go. */
static void stop(int error)
{
	if (live.error)
		return;
	live.error = error;
	for (struct profi_log *log = profi_registry.logs; log; log = log->next) {
		PROF_IMPL_STORE(log->last_mirrored_node, PROFI_LOAD(log->newest_node));
		PROF_IMPL_STORE(log->last_mirrored_stage, PROFI_LOAD(log->newest_stage));
	}
	set_flag(PROFI_LIVE_HAS_STOPPED, true);
}

static void attach(struct profi_chunk *chunk, size_t used)
{
	PROFI_GUARDED();
	/* After a stop, what had a place in the file still goes back there after a fork. */
	bool may_try = live.file.root && (!live.error || chunk->offset);
	int error = may_try ? profi_live_attach(&live.file, chunk, used) : 0;

	if (error)
		stop(error);
}

static void share(struct profi_arena *arena)
{
	for (struct profi_chunk *chunk = arena->newest_chunk; chunk; chunk = chunk->older)
		if (!chunk->is_shared)
			attach(chunk, chunk->size);
	arena->is_shared = true;
}

static void unshare_arena(struct profi_arena *arena, bool is_child)
{
	for (struct profi_chunk *chunk = arena->newest_chunk; chunk; chunk = chunk->older) {
		if (chunk->is_shared)
			profi_live_detach(chunk, is_child);
		if (is_child)
			chunk->offset = 0;
	}
	arena->is_shared = false;
}

void profi_mirror_add(struct profi_chunk *chunk)
{
	profi_lock();
	attach(chunk, sizeof *chunk);
	profi_unlock();
}

void profi_mirror_keep(struct profi_chunk *chunk)
{
	chunk->older = live.spare_chunks;
	live.spare_chunks = chunk;
}

struct profi_chunk *profi_mirror_take(size_t size)
{
	struct profi_chunk **link = &live.spare_chunks, *chunk;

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

static void show_clock(struct profi_live_root *root)
{
	PROF_IMPL_STORE(root->ns_per_tick, prof_impl_bits(profi_registry.clock.ns_per_tick));
	PROF_IMPL_STORE(root->pause_ticks, profi_registry.pause_ticks);
	PROF_IMPL_STORE(root->pause_depth, profi_registry.pause_depth);
	PROF_IMPL_STORE(root->paused_ticks, profi_registry.paused_ticks);
}

/* Each list's new items are in the file before its head is. */
static void show_lists(struct profi_live_root *root)
{
	const struct profi_registry *registry = &profi_registry;
	struct profi_log *main_log = registry->main_log;

	PROF_IMPL_STORE(root->events, registry->events.by_id);
	PROF_IMPL_STORE(root->event_count, registry->events.count);
	PROF_IMPL_STORE(root->absent_log, main_log && !main_log->arena.is_shared ? main_log : NULL);
	PROF_IMPL_STORE(root->logs, registry->logs);
	PROF_IMPL_STORE(root->problems, registry->problems);
	PROF_IMPL_STORE(root->metadata, registry->metadata);
	PROF_IMPL_STORE(root->levels, registry->levels);
	for (int kind = 0; kind < PROFI_PROBLEM_KINDS && live.shown_edits != registry->edits;
	     kind++)
		PROF_IMPL_STORE(root->nameless_problems[kind], registry->nameless_problems[kind]);
	live.shown_edits = registry->edits;
}

static void tell_error(void)
{
	PROFI_GUARDED();

	live.is_error_told = true;
	profi_problem(PROFI_LIVE_FAILED, live.folder->text, NULL, 0,
		      "the live file cannot %s: %s; prof goes on in ordinary memory",
		      live.file.root ? "grow" : "be made", strerror(-live.error));
}

void profi_mirror_registry(void)
{
	struct profi_live_root *root = live.file.root;

	if (live.error && !live.is_error_told)
		tell_error();
	if (!root || live.forks)
		return;
	if (root->resets != profi_registry.resets) {
		PROF_IMPL_STORE(root->generation, root->generation + 1);
		PROF_IMPL_STORE(root->retired, NULL);
		PROF_IMPL_STORE(root->begin_ticks, profi_registry.begin_ticks);
		PROF_IMPL_STORE(root->resets, profi_registry.resets);
		PROF_IMPL_STORE(root->generation, root->generation + 1);
	}
	PROF_IMPL_STORE(root->rank, profi_registry.rank);
	PROF_IMPL_STORE(root->ranks, profi_job_ranks());
	show_clock(root);
	if (!live.error)
		show_lists(root);
}

static void show_retired(void)
{
	PROF_IMPL_STORE(live.file.root->retired, live.retired);
	PROF_IMPL_STORE(live.file.root->generation, live.file.root->generation + 2);
}

void profi_mirror_retired(const struct profi_profile *earlier, const struct profi_profile *latest,
			  uint64_t thread_number)
{
	if (!is_working())
		return;
	live.retired = NULL;
	/* Only a reset empties the record, and that is shown all at once. */
	if (!latest && !earlier->runs.count)
		return;
	live.retired = profi_live_retire(earlier, latest, thread_number);
	if (!live.retired)
		stop(-ENOMEM);
	else if (is_working() && !live.forks)
		show_retired();
}

void profi_heartbeat(void)
{
	struct profi_live_root *root = PROFI_LOAD(live.file.root);

	if (root)
		PROF_IMPL_STORE(root->heard_ticks, profi_now());
}

static struct profi_live_journal *describe_process(void)
{
	struct profi_live_journal *journal = NULL;
	struct profi_profile about = {0};
	int error = profi_metadata_collect(&about);

	for (unsigned counter = 0; counter < profi_registry.counter_count && !error; counter++)
		error = profi_profile_list_counter(&about, profi_registry.counter_names[counter]);
	if (!error)
		journal = profi_live_journal_of(&about);
	profi_profile_free(&about);
	return journal;
}

static void fill_root(struct profi_live_root *root)
{
	struct profi_clock *clock = &profi_registry.clock;
	struct timespec now;

	for (int i = 0; i < CALIBRATION_TRIES && clock->is_counter; i++)
		if (profi_monotonic_ns() - clock->origin_ns >= CALIBRATION_NS)
			break;
	profi_clock_ns_per_tick(clock);
	profi_overhead_ticks(&profi_registry, 0);
	clock_gettime(CLOCK_REALTIME, &now);
	root->start_date_ns = (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
	root->boot = profi_live_boot();
	memcpy(root->run_id, live.run_id, sizeof root->run_id);
	root->pid = (uint32_t)profi_registry.pid;
	root->is_counter = clock->is_counter;
	root->origin_ticks = clock->origin_ticks;
	root->origin_ns = clock->origin_ns;
	root->pair_ticks = prof_impl_bits(profi_registry.pair_ticks);
	root->resets = profi_registry.resets;
	root->begin_ticks = profi_registry.begin_ticks;
	root->heard_ticks = profi_now();
	root->about = describe_process();
}

static int create_numbered(uint32_t number)
{
	char name[64];

	(void)snprintf(name, sizeof name, "%08" PRIx32 "%08" PRIx32 "-%" PRIu32 "-%" PRIu32 ".live",
		       live.run_id[0], live.run_id[1], profi_registry.rank, number);
	return profi_live_create(&live.file, live.folder->text, name);
}

/*
 * A program that a rank starts has that rank's environment, and so its run and its number. It knows
 * itself for a child because the rank's file is still in use.
 */
static int create(bool *is_child)
{
	int error = profi_registry.forked ? -EBUSY : -EEXIST;
	uint32_t random[3];

	for (uint32_t number = 0; error == -EEXIST; number++)
		error = create_numbered(number);
	*is_child = error == -EBUSY;
	if (!*is_child)
		return error;
	profi_random_id(random);
	return create_numbered((random[0] ^ random[1] ^ random[2]) | 1U << 31);
}

static int make_file(struct profi_log *log)
{
	bool is_child;
	int error = create(&is_child);

	if (error)
		return error;
	share(&profi_registry.arena);
	share(&log->arena);
	fill_root(live.file.root);
	set_flag(PROFI_LIVE_IS_FORKED, is_child);
	if (!live.error)
		profi_mirror_registry();
	error = live.error ? live.error : profi_live_reveal(&live.file);
	if (error)
		profi_live_discard(&live.file);
	return error;
}

void profi_mirror_log(struct profi_log *log)
{
	PROFI_GUARDED();

	if (!profi_registry.is_mirrored || is_forking)
		return;
	if (live.is_due) {
		live.is_due = false;
		live.error = make_file(log);
	} else if (live.file.root) {
		share(&log->arena);
	}
}

/*
 * A shared mapping would stay shared with the child, and change under it. So for the length of a
 * fork, all that the child will use is ordinary memory: the registry's arena and this thread's log.
 */
static void before_fork(void)
{
	PROFI_GUARDED();
	struct profi_log *log = profi_own_log();

	if (!PROFI_LOAD(profi_registry.is_mirrored))
		return;
	is_forking = true;
	profi_lock();
	if (live.forks++ == 0) {
		set_flag(PROFI_LIVE_IS_FORKING, true);
		unshare_arena(&profi_registry.arena, false);
	}
	if (log)
		unshare_arena(&log->arena, false);
	profi_unlock();
}

static void after_fork_in_parent(void)
{
	PROFI_GUARDED();
	struct profi_log *log = profi_own_log();

	if (!PROFI_LOAD(profi_registry.is_mirrored) || !is_forking)
		return;
	is_forking = false;
	profi_lock();
	if (log && live.file.root) {
		share(&log->arena);
		/* Another thread may have closed the gate in the copy that has just gone. */
		profi_log_fall_behind(log);
	}
	if (--live.forks == 0 && live.file.root) {
		share(&profi_registry.arena);
		profi_mirror_registry();
		if (is_working())
			show_retired();
		set_flag(PROFI_LIVE_IS_FORKING, false);
	}
	profi_unlock();
}

/* The child gets a file only when it records, since most go straight on to exec. */
static void after_fork_in_child(void)
{
	struct profi_log *log = profi_own_log();

	if (!live.folder)
		return;
	unshare_arena(&profi_registry.arena, true);
	if (log)
		unshare_arena(&log->arena, true);
	profi_live_forget(&live.file);
	live.is_due = live.is_error_told = is_forking = false;
	live.error = 0;
	live.forks = 0;
	live.shown_edits = UINT64_MAX;
	live.spare_chunks = NULL;
	live.retired = NULL;
}

/* Not in after_fork, as the core may go on to make a log for the child. */
static void after_reset(void)
{
	live.is_due = live.folder && !live.file.root && !live.error;
}

static void catch_up(struct profi_log *log)
{
	if (!profi_registry.is_mirrored || log->arena.is_shared)
		return;
	profi_lock();
	if (log == profi_own_log() && (!live.is_due || !live.forks))
		profi_mirror_log(log);
	profi_unlock();
}

/* The program may change its working directory. */
static const struct profi_name *absolute(const char *folder)
{
	char path[PATH_MAX];
	size_t length;

	if (*folder == '/' || !getcwd(path, sizeof path))
		return profi_names_get(&profi_registry.texts, folder);
	length = strlen(path);
	if (length + 1 + strlen(folder) >= sizeof path)
		return profi_names_get(&profi_registry.texts, folder);
	(void)snprintf(path + length, sizeof path - length, "/%s", folder);
	return profi_names_get(&profi_registry.texts, path);
}

/* Early, so that no handler of the program's holds a lock, such as its malloc's, when ours run. */
static void load(void)
{
	pthread_atfork(before_fork, after_fork_in_parent, NULL);
}

static void start(void)
{
	const char *folder = profi_setting(PROFI_SET_LIVE);

	if (!*folder)
		return;
	live.folder = absolute(folder);
	if (!live.folder) {
		profi_problem_no_memory(folder);
		return;
	}
	memcpy(live.run_id, profi_registry.run_id, sizeof live.run_id);
	live.shown_edits = UINT64_MAX;
	live.is_due = true;
	PROF_IMPL_STORE(profi_registry.is_mirrored, true);
	profi_mirror_log(profi_registry.main_log);
}

static void finish(void)
{
	if (!profi_registry.is_mirrored)
		return;
	profi_lock();
	profi_clock_ns_per_tick(&profi_registry.clock);
	profi_mirror_registry();
	profi_heartbeat();
	set_flag(PROFI_LIVE_HAS_ENDED, true);
	profi_unlock();
}

const struct profi_service profi_live_service = {
	.load = load,
	.start = start,
	.after_fork = after_fork_in_child,
	.reset = after_reset,
	.catch_up = catch_up,
	.finish = finish,
};
