/* SPDX-License-Identifier: MIT */
/* PROF_LIVE: the arenas are a file's pages, and the registry's roots are copied to its header. */
#include "services/live/writer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/guard.h"
#include "base/system.h"
#include "base/values.h"
#include "core/record/cost.h"
#include "core/state/feature.h"
#include "core/state/job.h"

enum {
	/* Gives a tick's length to about 1 in 10,000, in case the process never does better. */
	CALIBRATION_NS = 300000,
	CALIBRATION_TRIES = 100000,
};

#define LONG_RUN_NS UINT64_C(60000000000)

static struct profi_setting setting =
	PROFI_SETTING("live", "PROF_LIVE", "", profi_check_path,
		      "a folder for a profile that is readable during the run, and after any death",
		      .is_fixed_at_start = true, .path = PROFI_PLAIN_PATH);

struct profi_live profi_live;

static bool is_working(void)
{
	return profi_live.file.root && !profi_live.error;
}

static void show_clock(struct profi_live_root *root)
{
	PROF_IMPL_STORE(root->ns_per_tick, prof_impl_bits(profi_registry.clock.ns_per_tick));
	PROF_IMPL_STORE(root->pause_ticks, profi_registry.pause_ticks);
	PROF_IMPL_STORE(root->pause_depth, profi_registry.pause_depth);
	PROF_IMPL_STORE(root->paused_ticks, profi_registry.paused_ticks);
}

/* One that left for a fork is still there, and comes back before it records again. */
static bool is_in_file(const struct profi_log *log)
{
	return log->arena.is_shared || PROFI_LOAD(log->arena.newest_chunk)->offset;
}

static void show_problem_kinds(struct profi_live_root *root)
{
	for (int kind = 0; kind < PROFI_MAX_PROBLEM_KINDS && *profi_registry.problem_keys[kind];
	     kind++) {
		if (!*root->problem_keys[kind])
			memcpy(root->problem_keys[kind], profi_registry.problem_keys[kind],
			       PROFI_PROBLEM_KEY_SIZE);
		PROF_IMPL_STORE(root->nameless_problems[kind],
				profi_registry.nameless_problems[kind]);
	}
	profi_live.shown_edits = profi_registry.edits;
}

/* Each list's new items are in the file before its head is. */
static void show_lists(struct profi_live_root *root)
{
	const struct profi_registry *registry = &profi_registry;
	struct profi_log *main_log = registry->main_log;

	PROF_IMPL_STORE(root->events, registry->events.by_id);
	PROF_IMPL_STORE(root->event_count, registry->events.count);
	PROF_IMPL_STORE(root->absent_log, main_log && !is_in_file(main_log) ? main_log : NULL);
	PROF_IMPL_STORE(root->logs, registry->logs);
	if (profi_live.shown_edits != registry->edits)
		show_problem_kinds(root);
	PROF_IMPL_STORE(root->problems, registry->problems);
	PROF_IMPL_STORE(root->metadata, registry->metadata);
	PROF_IMPL_STORE(root->levels, registry->levels);
}

static void tell_error(void)
{
	PROFI_GUARDED();

	profi_live.is_error_told = true;
	profi_problem(PROFI_LIVE_FAILED, profi_live.folder->text, NULL, 0,
		      "the live file cannot %s: %s; prof goes on in ordinary memory",
		      profi_live.file.root ? "grow" : "be made", strerror(-profi_live.error));
}

static void show_retired(void)
{
	PROF_IMPL_STORE(profi_live.file.root->retired, profi_live.retired);
	PROF_IMPL_STORE(profi_live.file.root->generation, profi_live.file.root->generation + 2);
}

static void show_registry(void)
{
	struct profi_live_root *root = profi_live.file.root;
	bool has_forked = profi_live_end_forks();

	if (profi_live.error && !profi_live.is_error_told)
		tell_error();
	if (!root || profi_live.forks)
		return;
	if (root->resets != profi_registry.resets) {
		PROF_IMPL_STORE(root->generation, root->generation + 1);
		PROF_IMPL_STORE(root->retired, NULL);
		PROF_IMPL_STORE(root->begin_ticks, profi_registry.begin_ticks);
		PROF_IMPL_STORE(root->resets, profi_registry.resets);
		PROF_IMPL_STORE(root->generation, root->generation + 1);
	}
	PROF_IMPL_STORE(root->rank, profi_registry.rank);
	PROF_IMPL_STORE(root->ranks, PROFI_LOAD(profi_job.ranks));
	show_clock(root);
	if (!profi_live.error)
		show_lists(root);
	if (has_forked && !profi_live.error)
		show_retired();
	if (has_forked)
		profi_live_set_flag(PROFI_LIVE_IS_FORKING, false);
}

static void unlock(void)
{
	if (profi_live.is_on)
		show_registry();
}

static void retire(const struct profi_profile *earlier, const struct profi_profile *latest,
		   uint64_t thread_number)
{
	if (!is_working())
		return;
	profi_live.retired = NULL;
	/* Only a reset empties the record, and that is shown all at once. */
	if (!latest && !earlier->runs.count)
		return;
	profi_live.retired = profi_live_retire(earlier, latest, thread_number);
	if (!profi_live.retired)
		profi_live_stop(-ENOMEM);
	else if (is_working() && !profi_live.forks)
		show_retired();
}

/* The rate from the start would put a hang of hours out by seconds. */
static void heartbeat(void)
{
	struct profi_live_root *root = PROFI_LOAD(profi_live.file.root);
	const struct profi_clock *clock = &profi_registry.clock;

	if (!root)
		return;
	PROF_IMPL_STORE(root->heard_ticks, profi_now());
	if (profi_monotonic_ns() - clock->origin_ns > LONG_RUN_NS)
		PROF_IMPL_STORE(root->ns_per_tick, prof_impl_bits(profi_clock_measure(clock)));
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

	for (int i = 0; i < CALIBRATION_TRIES && clock->is_hardware; i++)
		if (profi_monotonic_ns() - clock->origin_ns >= CALIBRATION_NS)
			break;
	profi_clock_ns_per_tick(clock);
	profi_measure_overhead();
	clock_gettime(CLOCK_REALTIME, &now);
	root->start_date_ns = (uint64_t)now.tv_sec * 1000000000U + (uint64_t)now.tv_nsec;
	root->boot = profi_live_boot();
	memcpy(root->run_id, profi_live.run_id, sizeof root->run_id);
	root->pid = (uint32_t)profi_registry.pid;
	root->is_hardware = clock->is_hardware;
	root->origin_ticks = clock->origin_ticks;
	root->origin_ns = clock->origin_ns;
	root->pair_ticks = prof_impl_bits(profi_registry.pair_ticks);
	root->count_ticks = prof_impl_bits(profi_registry.count_ticks);
	root->resets = profi_registry.resets;
	root->begin_ticks = profi_registry.begin_ticks;
	root->heard_ticks = profi_now();
	root->about = describe_process();
}

static int create_numbered(uint32_t number)
{
	char name[64];

	(void)snprintf(name, sizeof name, "%08" PRIx32 "%08" PRIx32 "-%" PRIu32 "-%" PRIu32 ".live",
		       profi_live.run_id[0], profi_live.run_id[1], profi_registry.rank, number);
	return profi_live_create(&profi_live.file, profi_live.folder->text, name);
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
	profi_live_share(&profi_registry.arena);
	profi_live_share(&profi_registry.wall_arena);
	profi_live_share(&log->arena);
	fill_root(profi_live.file.root);
	profi_live_set_flag(PROFI_LIVE_IS_FORKED, is_child);
	if (!profi_live.error)
		show_registry();
	error = profi_live.error ? profi_live.error : profi_live_reveal(&profi_live.file);
	if (error)
		profi_live_discard(&profi_live.file);
	return error;
}

static void share_log(struct profi_log *log)
{
	PROFI_GUARDED();

	if (!profi_live.is_on || profi_live_is_forking())
		return;
	if (profi_live.is_due) {
		profi_live.is_due = false;
		profi_live.error = make_file(log);
	} else if (profi_live.file.root) {
		profi_live_share(&log->arena);
	}
}

/* Not in leave_parent, as the core may go on to make a log for the child. */
static void reset(void)
{
	profi_live.is_due = profi_live.folder && !profi_live.file.root && !profi_live.error;
}

static void catch_up(struct profi_log *log)
{
	if (!profi_live.is_on || log->arena.is_shared)
		return;
	profi_lock();
	if (log == profi_own_log() && (!profi_live.is_due || !profi_live.forks))
		share_log(log);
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

static void start(void)
{
	const char *folder = profi_setting_text(&setting);

	if (!*folder)
		return;
	profi_live.folder = absolute(folder);
	if (!profi_live.folder) {
		profi_problem_no_memory(folder);
		return;
	}
	memcpy(profi_live.run_id, profi_registry.run_id, sizeof profi_live.run_id);
	profi_live.shown_edits = UINT64_MAX;
	profi_live.is_due = true;
	PROF_IMPL_STORE(profi_live.is_on, true);
	share_log(profi_registry.main_log);
}

static void finish(void)
{
	if (!profi_live.is_on)
		return;
	profi_lock();
	profi_clock_ns_per_tick(&profi_registry.clock);
	heartbeat();
	show_registry();
	profi_live_set_flag(PROFI_LIVE_HAS_ENDED, true);
	profi_unlock();
}

static const struct profi_observer observer = {
	.load = profi_live_watch_forks,
	.heartbeat = heartbeat,
	.finish = finish,
	.start = start,
	.leave_parent = profi_live_leave_parent,
	.reset = reset,
	.unlock = unlock,
	.new_log = share_log,
	.retire = retire,
	.catch_up = catch_up,
	.take_chunk = profi_live_take_chunk,
	.share_chunk = profi_live_share_chunk,
	.keep_chunk = profi_live_keep_chunk,
};

const struct profi_feature profi_live_feature = {
	.settings = PROFI_SETTINGS(&setting),
	.observer = &observer,
};
