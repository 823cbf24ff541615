/* SPDX-License-Identifier: MIT */
/* From a live file's image to its process's profile and stacks. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/phrase.h"
#include "core/snapshot/snapshot.h"
#include "core/snapshot/unfinished.h"
#include "profile/by_rank.h"
#include "read/live/gather.h"
#include "read/live/reader.h"

/* Far beyond any counter; the rate is damaged. */
#define SHORTEST_TICK_NS 1e-4
#define LONGEST_TICK_NS 1e7

/* On the writer's machine the clocks have run on, and give the rate more exactly than it knew. */
static bool read_same_clock(const struct profi_gathered *gathered, struct profi_view *view)
{
	const struct profi_live_root *root = &gathered->root;
	uint64_t ticks = profi_since(gathered->now_ticks, root->origin_ticks);
	double rate;

	if (!root->boot || root->boot != profi_live_boot())
		return false;
	if (!root->is_hardware) {
		view->now_ticks = gathered->now_ns;
		return true;
	}
	/* If they disagree, the machine has slept, or the writer is in a time namespace. */
	rate = (double)profi_since(gathered->now_ns, root->origin_ns) / (double)profi_max(ticks, 1);
	if (rate < 0.99 * view->ns_per_tick || rate > 1.01 * view->ns_per_tick)
		return false;
	view->now_ticks = gathered->now_ticks;
	view->ns_per_tick = rate;
	return true;
}

static struct profi_view view_of(struct profi_gathered *gathered,
				 struct profi_live_process *process)
{
	const struct profi_live_root *root = &gathered->root;
	struct profi_view view = {&gathered->rebuilt.registry,
				  profi_max(gathered->rebuilt.latest_ticks,
					    profi_max(root->heard_ticks, root->begin_ticks)),
				  prof_impl_real(root->ns_per_tick), NULL, PROFI_WALL_OF_ROW};

	if (!(view.ns_per_tick > SHORTEST_TICK_NS && view.ns_per_tick < LONGEST_TICK_NS)) {
		gathered->rebuilt.image->is_damaged = true;
		view.ns_per_tick = 1;
	}
	if (process->state == PROFI_LIVE_RUNNING)
		process->is_lower_bound = !read_same_clock(gathered, &view);
	else
		process->is_lower_bound = process->state == PROFI_LIVE_DIED;
	return view;
}

static int add_about(struct profi_profile *profile, const struct profi_profile *about,
		     uint32_t rank)
{
	PROFI_EACH_ITEM (const struct profi_metadata, entry, about->metadata) {
		const char *key = profi_text(about, entry->key);

		if (!profi_profile_find_metadata(profile, key) &&
		    profi_profile_add_metadata(profile, key, profi_text(about, entry->value), rank))
			return -ENOMEM;
	}
	return 0;
}

static const char *keep_text(struct profi_profile *profile, const char *text)
{
	return profi_text(profile, profi_strings_get(&profile->strings, text));
}

static int list_frames(struct profi_live_thread *thread, const struct profi_log *log,
		       const struct profi_view *view, struct profi_profile *profile)
{
	uint32_t depth = 0;

	for (const struct profi_node *node = profi_top(log); node->event; node = profi_below(node))
		depth += node->head.start_ticks != 0;
	*thread = (struct profi_live_thread){
		log->thread_number, keep_text(profile, profi_stage_of(log->head.stage)->name->text),
		calloc((size_t)depth + 1, sizeof *thread->frames), depth,
		keep_text(profile, profi_awaited(log).text)};
	if (!thread->stage || !thread->frames || !thread->awaited)
		return -ENOMEM;
	for (const struct profi_node *node = profi_top(log); depth; node = profi_below(node)) {
		if (!node->head.start_ticks)
			continue;
		thread->frames[--depth] = (struct profi_live_frame){
			keep_text(profile, node->event->text), profi_open_ns(view, log, node)};
		if (!thread->frames[depth].name)
			return -ENOMEM;
	}
	return 0;
}

static int by_number(const void *left, const void *right)
{
	const struct profi_live_thread *a = left, *b = right;

	return profi_compare(a->number, b->number);
}

static int list_threads(struct profi_live_process *process, const struct profi_view *view)
{
	size_t count = 1;
	int error = 0;

	for (const struct profi_log *log = view->registry->logs; log; log = log->next)
		count++;
	process->threads = calloc(count, sizeof *process->threads);
	if (!process->threads)
		return -ENOMEM;
	for (const struct profi_log *log = view->registry->logs; log && !error; log = log->next)
		if (!log->exited)
			error = list_frames(&process->threads[process->thread_count++], log, view,
					    &process->profile);
	qsort(process->threads, process->thread_count, sizeof *process->threads, by_number);
	return error;
}

static void mark_torn(struct profi_profile *profile)
{
	PROFI_EACH_ITEM (struct profi_row, row, profile->rows)
		row->flags |= PROF_INFO_TORN;
	PROFI_EACH_ITEM (struct profi_path, path, profile->paths)
		path->flags |= PROF_INFO_TORN;
}

static int note_unfinished(struct profi_live_process *process, const struct profi_view *view)
{
	const struct profi_unfinished unfinished = {
		process->rank, process->pid,
		process->state == PROFI_LIVE_RUNNING ? "is still running" : "died",
		process->is_lower_bound};

	return profi_note_unfinished(view, &unfinished, &process->profile);
}

static int note_damage(struct profi_live_process *process, bool has_stopped)
{
	const struct profi_phrase message = profi_phrase_of(
		"the live file of rank %" PRIu32 " (pid %" PRIu32 ") %s, so figures are missing",
		process->rank, process->pid, has_stopped ? "could not grow" : "is damaged");

	return profi_profile_add_problem(&process->profile, PROFI_LIVE_FAILED, "", message.text, 1);
}

/* The file has those of exited threads only. */
static void forget_details(struct profi_profile *profile)
{
	PROFI_EACH_ITEM (struct profi_row, row, profile->rows) {
		free(row->course);
		row->course = NULL;
	}
	PROFI_EACH_ITEM (struct profi_path, path, profile->paths)
		profi_path_free(path);
}

static int fill(struct profi_live_process *process, struct profi_gathered *gathered)
{
	struct profi_profile *profile = &process->profile;
	struct profi_view view = view_of(gathered, process);
	bool has_stopped = gathered->root.flags & PROFI_LIVE_HAS_STOPPED;
	/* What is torn may look damaged, and is marked anyway. */
	bool is_damaged =
		has_stopped || (gathered->rebuilt.image->is_damaged && !gathered->is_torn);

	*profile = gathered->profile;
	gathered->profile = (struct profi_profile){0};
	/* Exited threads of a fork's child go by its own id, but it is part of its parent's run. */
	if (profi_profile_join_runs(profile, process->run_id) ||
	    profi_snapshot_view(&view, PROFI_SNAPSHOT_WHOLE, profile))
		return -ENOMEM;
	if (process->is_forked && !is_damaged && profi_profile_is_idle(profile)) {
		profi_profile_free(profile);
		return 0;
	}
	forget_details(profile);
	if (is_damaged || gathered->is_torn)
		mark_torn(profile);
	if (add_about(profile, &gathered->about, process->rank) || list_threads(process, &view) ||
	    profi_profile_seal_part(profile, process->rank, process->ranks) ||
	    (is_damaged && note_damage(process, has_stopped)))
		return -ENOMEM;
	return process->state == PROFI_LIVE_ENDED ? 0 : note_unfinished(process, &view);
}

int profi_live_describe(struct profi_image *image, struct profi_live_process *process)
{
	struct profi_gathered gathered;
	const struct profi_live_root *root = &gathered.root;
	int error = profi_live_gather(&gathered, image);

	*process = (struct profi_live_process){
		.run_id = {root->run_id[0], root->run_id[1], root->run_id[2]},
		.start_date_ns = root->start_date_ns,
		.pid = root->pid,
		.rank = root->rank,
		.ranks = root->ranks,
		.is_forked = root->flags & PROFI_LIVE_IS_FORKED,
		.state = image->may_change ? PROFI_LIVE_RUNNING : PROFI_LIVE_DIED};
	if (root->flags & PROFI_LIVE_HAS_ENDED)
		process->state = PROFI_LIVE_ENDED;
	if (!error)
		error = fill(process, &gathered);
	profi_gathered_free(&gathered);
	return error;
}

void profi_live_process_free(struct profi_live_process *process)
{
	for (uint32_t i = 0; i < process->thread_count; i++)
		free(process->threads[i].frames);
	free(process->threads);
	profi_profile_free(&process->profile);
	*process = (struct profi_live_process){0};
}
