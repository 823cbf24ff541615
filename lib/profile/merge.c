/* SPDX-License-Identifier: MIT */
/* The one merge. Threads and ranks differ from runs only in how a few figures combine. */
#include <errno.h>
#include <string.h>

#include "base/heap.h"
#include "profile/programs.h"
#include "profile/series.h"
#include "profile/spots.h"

struct rules {
	int (*row)(struct profi_row *into, const struct profi_row *from);
	void (*values)(union profi_value *into, const union profi_value *from, size_t count);
	int (*programs)(struct profi_profile *into, const struct profi_profile *from);
	bool keeps_ranks; /* those of different runs are not the same ranks */
};

static int merge_class(struct profi_profile *into, struct profi_row *row, const char *class_name)
{
	const char *present = profi_text(into, row->class_name);

	if (!class_name || (present && strcmp(present, class_name) <= 0))
		return 0;
	row->class_name = profi_strings_get(&into->strings, class_name);
	return row->class_name == PROFI_NONE ? -ENOMEM : 0;
}

static int merge_rows(struct profi_profile *into, const struct profi_profile *from,
		      struct rules rules)
{
	PROFI_EACH_ITEM (const struct profi_row, part, from->rows) {
		struct profi_row *row =
			profi_profile_row(into, part->kind, profi_text(from, part->stage),
					  profi_text(from, part->name));

		if (!row || rules.row(row, part) ||
		    merge_class(into, row, profi_text(from, part->class_name)))
			return -ENOMEM;
	}
	return 0;
}

static int merge_paths(struct profi_profile *into, const struct profi_profile *from,
		       struct rules rules)
{
	const struct profi_path *paths = from->paths.items;
	uint32_t *positions = profi_calloc((size_t)from->paths.count + 1, sizeof *positions);
	int error = positions ? 0 : -ENOMEM;

	for (uint32_t i = 0; i < from->paths.count && !error; i++) {
		uint32_t parent = paths[i].parent;
		struct profi_path *path = profi_profile_path(
			into, profi_text(from, paths[i].stage), profi_text(from, paths[i].name),
			parent == PROFI_NONE ? PROFI_NONE : positions[parent]);

		if (!path) {
			error = -ENOMEM;
			break;
		}
		positions[i] = (uint32_t)(path - (struct profi_path *)into->paths.items);
		path->flags |= paths[i].flags;
		rules.values(path->values, paths[i].values, PROFI_TREE_METRICS);
		if (rules.keeps_ranks &&
		    (profi_spread_merge(&path->spread, paths[i].spread) ||
		     profi_wait_samples_merge(&path->samples, paths[i].samples)))
			error = -ENOMEM;
	}
	profi_free(positions);
	return error;
}

static int merge_problems(struct profi_profile *into, const struct profi_profile *from)
{
	PROFI_EACH_ITEM (const struct profi_problem, problem, from->problems)
		if (profi_profile_add_problem(into, profi_text(from, problem->kind),
					      profi_text(from, problem->name),
					      profi_text(from, problem->message), problem->count))
			return -ENOMEM;
	return 0;
}

static int merge_metadata(struct profi_profile *into, const struct profi_profile *from)
{
	PROFI_EACH_ITEM (const struct profi_metadata, entry, from->metadata)
		if (profi_profile_add_metadata(into, profi_text(from, entry->key),
					       profi_text(from, entry->value), entry->rank))
			return -ENOMEM;
	return 0;
}

static void merge_processes(struct profi_run *run, const struct profi_run *part)
{
	run->job_ranks = profi_max(run->job_ranks, part->job_ranks);
	if (part->start_date_ns &&
	    (!run->start_date_ns || part->start_date_ns < run->start_date_ns))
		run->start_date_ns = part->start_date_ns;
	run->end_date_ns = profi_max(run->end_date_ns, part->end_date_ns);
	run->pid = run->is_forked || part->is_forked ? 0 : (uint32_t)profi_min(run->pid, part->pid);
	run->is_forked &= part->is_forked;
}

static int merge_runs(struct profi_profile *into, const struct profi_profile *from)
{
	PROFI_EACH_ITEM (const struct profi_run, part, from->runs) {
		uint32_t before = into->runs.count;
		struct profi_run *run = profi_profile_run(into, part->id);

		if (!run)
			return -ENOMEM;
		if (into->runs.count != before) {
			*run = *part;
			continue;
		}
		merge_processes(run, part);
		run->ranks += part->ranks;
		run->threads += part->threads;
		run->elapsed_ns = profi_max(run->elapsed_ns, part->elapsed_ns);
		run->paused_ns = profi_max(run->paused_ns, part->paused_ns);
		run->overhead_ns = profi_max(run->overhead_ns, part->overhead_ns);
	}
	return 0;
}

static int merge_peers(struct profi_profile *into, const struct profi_profile *from)
{
	PROFI_EACH_ITEM (const struct profi_peer, peer, from->peers)
		if (profi_profile_add_peer(into, peer->from, peer->to, peer->messages, peer->bytes))
			return -ENOMEM;
	return profi_profile_cap_peers(into);
}

static int merge_counters(struct profi_profile *into, const struct profi_profile *from)
{
	PROFI_EACH_ITEM (const struct profi_counter_name, listed, from->counter_names)
		if (profi_profile_list_counter(into, profi_text(from, listed->name)))
			return -ENOMEM;
	PROFI_EACH_ITEM (const struct profi_counter, item, from->counters)
		if (profi_profile_add_counter(into, profi_text(from, item->stage),
					      profi_text(from, item->name),
					      profi_text(from, item->counter), item->sum))
			return -ENOMEM;
	return 0;
}

static int merge_peaks(struct profi_profile *into, const struct profi_profile *from)
{
	PROFI_EACH_ITEM (const struct profi_peak, peak, from->peaks)
		if (profi_profile_add_peak(into, profi_text(from, peak->name), peak->bytes))
			return -ENOMEM;
	return 0;
}

static int merge_spread(struct profi_profile *into, const struct profi_profile *from)
{
	struct profi_spread *copy = NULL;
	int error = profi_spread_merge(&copy, from->spread);

	for (uint32_t i = 0; copy && i < copy->count; i++) {
		const char *host =
			copy->bins[i].ranks ? profi_text(from, copy->bins[i].host) : NULL;

		copy->bins[i].host = host ? profi_strings_get(&into->strings, host) : PROFI_NONE;
	}
	if (!error)
		error = profi_spread_merge(&into->spread, copy);
	profi_free(copy);
	return error;
}

static void forget_ranks(struct profi_profile *profile)
{
	PROFI_EACH_ITEM (struct profi_row, row, profile->rows) {
		profi_free(row->spread);
		row->spread = NULL;
	}
	PROFI_EACH_ITEM (struct profi_path, path, profile->paths)
		profi_path_free(path);
	profi_free(profile->spread);
	profile->spread = NULL;
}

static int combine(struct profi_profile *into, const struct profi_profile *from, struct rules rules)
{
	if (rules.programs(into, from) || merge_runs(into, from) || merge_problems(into, from) ||
	    merge_metadata(into, from) || merge_rows(into, from, rules) ||
	    merge_paths(into, from, rules) ||
	    profi_histogram_merge(&into->message_bytes, &from->message_bytes) ||
	    merge_peers(into, from) || merge_counters(into, from) || merge_peaks(into, from) ||
	    profi_spots_merge(into, from, !rules.keeps_ranks) ||
	    profi_series_merge(into, from, NULL) || (rules.keeps_ranks && merge_spread(into, from)))
		return -ENOMEM;
	return 0;
}

int profi_profile_merge(struct profi_profile *into, const struct profi_profile *from)
{
	const struct rules rules = {profi_row_merge, profi_values_merge, profi_programs_merge,
				    true};
	struct profi_profile renamed = {0};
	bool has_failed;

	if (!profi_programs_differ(into, from))
		return combine(into, from, rules);
	has_failed = combine(&renamed, from, rules) || profi_programs_merge(&renamed, into) ||
		     combine(into, &renamed, rules);
	profi_profile_free(&renamed);
	return has_failed ? -ENOMEM : 0;
}

int profi_profile_append(struct profi_profile *into, const struct profi_profile *from)
{
	if (!into->runs.count)
		return profi_profile_merge(into, from);
	if (into->runs.count == 1) {
		PROFI_EACH_ITEM (struct profi_row, row, into->rows)
			profi_row_seal_run(row);
		forget_ranks(into);
	}
	return combine(into, from,
		       (struct rules){profi_row_append, profi_values_append, profi_programs_append,
				      false});
}

int profi_profile_absorb(struct profi_profile *into, struct profi_profile *from)
{
	int error;

	if (from->rows.count > into->rows.count) {
		struct profi_profile smaller = *into;

		*into = *from;
		*from = smaller;
	}
	error = profi_profile_merge(into, from);
	profi_profile_free(from);
	return error;
}
