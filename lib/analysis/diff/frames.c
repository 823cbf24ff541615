/* SPDX-License-Identifier: MIT */
/* The call trees of all runs as one, with each frame's time on the two sides. */
#include <prof.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/diff/diff.h"
#include "analysis/own_time.h"
#include "analysis/shares.h"
#include "base/heap.h"

/* A frame in one run. */
struct reading {
	double ns, own_ns, samples;
	bool is_there;
};

struct tally {
	uint32_t key[3]; /* the parent, the name among the comparison's strings, and the kind */
	uint32_t flags;
	struct reading readings[]; /* the old runs', then the new */
};

struct tree {
	struct profi_diff *diff;
	struct profi_table tallies;
	size_t runs;
	bool lacks_wall;

	/* Of the run that is being added. */
	size_t run;
	struct profi_order order;
	double merged_runs, samples_per_ns;
};

static size_t tally_size(const struct tree *tree)
{
	return sizeof(struct tally) + tree->runs * sizeof(struct reading);
}

static struct tally *tally_at(const struct tree *tree, uint32_t i)
{
	return (struct tally *)((char *)tree->tallies.items + i * tally_size(tree));
}

/* Gives the frame's position, or PROFI_NONE for want of memory. */
static uint32_t add(struct tree *tree, uint32_t parent, enum profi_diff_kind kind, const char *name,
		    struct reading reading)
{
	const uint32_t key[3] = {parent, profi_strings_get(&tree->diff->strings, name), kind};
	struct tally *tally = key[1] == PROFI_NONE
				      ? NULL
				      : profi_table_get(&tree->tallies, tally_size(tree), key);
	struct reading *sum;

	if (!tally)
		return PROFI_NONE;
	sum = &tally->readings[tree->run];
	sum->ns += reading.ns / tree->merged_runs;
	sum->own_ns += reading.own_ns / tree->merged_runs;
	sum->samples += reading.samples;
	sum->is_there = true;
	return (uint32_t)((size_t)((char *)tally - (char *)tree->tallies.items) / tally_size(tree));
}

/* As in folded stacks, each path of an event is divided alike among the event's hot spots. */
static bool add_hot_spots(struct tree *tree, uint32_t frame, const struct profi_spot_group *group,
			  double own_ns)
{
	const struct profi_spot *spots = tree->order.spots[PROFI_HOT_SPOT].spots;
	double ranks = (double)profi_max(tree->order.summary.ranks, 1);

	for (uint32_t i = group->first; i < group->end; i++) {
		double ns = own_ns * (double)spots[i].figures.ns / (double)group->ns;
		struct reading reading = {.ns = ns / ranks,
					  .own_ns = ns / ranks,
					  .samples = ns * tree->samples_per_ns};

		if (add(tree, frame, PROFI_DIFF_HOT_SPOT,
			profi_spot_name(tree->order.profile, &spots[i]), reading) == PROFI_NONE)
			return false;
	}
	return true;
}

/* A stage is given as a path that has no name. Its own time is summed over ranks. */
static uint32_t add_timed(struct tree *tree, uint32_t parent, const struct profi_path *path,
			  uint64_t own_ns)
{
	const struct profi_order *order = &tree->order;
	const struct profi_spot_group *group =
		profi_spot_group_of(&order->spots[PROFI_HOT_SPOT], path->stage, path->name);
	bool is_stage = path->name == PROFI_NONE;
	bool is_divided = tree->diff->is_sampled && group && group->ns &&
			  !(path->flags & PROF_INFO_ESTIMATED);
	struct reading reading = {
		.ns = (double)path->values[tree->lacks_wall ? PROFI_MAX_THREAD : PROFI_WALL].count,
		.own_ns = is_divided ? 0
				     : (double)own_ns / (double)profi_max(order->summary.ranks, 1),
	};
	uint32_t frame =
		add(tree, parent, is_stage ? PROFI_DIFF_STAGE : PROFI_DIFF_EVENT,
		    profi_text(order->profile, is_stage ? path->stage : path->name), reading);

	if (frame == PROFI_NONE ||
	    (is_divided && !add_hot_spots(tree, frame, group, (double)own_ns)))
		return PROFI_NONE;
	tally_at(tree, frame)->flags |= path->flags;
	return frame;
}

static bool add_stage(struct tree *tree, uint32_t s, const uint64_t *own_ns,
		      uint32_t *frame_of_node)
{
	const struct profi_order *order = &tree->order;
	const struct profi_stage_view *stage = &order->stages[s];
	struct profi_path whole = {
		.stage = profi_strings_find(&order->profile->strings, stage->name),
		.name = PROFI_NONE,
		.flags = stage->total->flags};
	uint32_t top, last;

	memcpy(whole.values, stage->total->values, sizeof whole.values);
	top = last = add_timed(tree, 0, &whole, own_ns[order->profile->paths.count + s]);
	for (uint32_t i = stage->first_node; last != PROFI_NONE && i < stage->end_node; i++) {
		uint32_t above = order->nodes[i].parent;

		last = frame_of_node[i] =
			add_timed(tree, above == PROFI_NONE ? top : frame_of_node[above],
				  profi_order_path(order, i), own_ns[i]);
	}
	return last != PROFI_NONE;
}

static bool add_ordered_run(struct tree *tree)
{
	const struct profi_order *order = &tree->order;
	uint64_t *own_ns = profi_flame_own_ns(order);
	uint32_t *frame_of_node = calloc(order->profile->paths.count + 1, sizeof *frame_of_node);
	struct reading whole = {.ns = (double)order->summary.elapsed_ns};
	bool added = own_ns && frame_of_node &&
		     add(tree, PROFI_NONE, PROFI_DIFF_RUN, "", whole) != PROFI_NONE;

	for (uint32_t s = 0; added && s < order->stage_count; s++)
		added = add_stage(tree, s, own_ns, frame_of_node);
	free(frame_of_node);
	profi_free(own_ns);
	return added;
}

/* The time in which no code ran has no samples, but is known only as well as if it had. */
static double samples_per_ns(const struct profi_profile *run)
{
	double samples = 0, ns = 0;

	PROFI_EACH_ITEM (const struct profi_spot, spot, run->hot_spots) {
		samples += (double)spot->figures.count;
		ns += spot->figures.count ? (double)spot->figures.ns : 0;
	}
	return ns > 0 ? samples / ns : 0;
}

static bool add_run(struct tree *tree, const struct profi_profile *run)
{
	bool added;

	if (profi_order_build(&tree->order, run))
		return false;
	tree->merged_runs = (double)profi_max(run->runs.count, 1);
	tree->samples_per_ns = samples_per_ns(run);
	added = !profi_shares_find(&tree->order) && add_ordered_run(tree);
	profi_order_free(&tree->order);
	return added;
}

/* The values have room for one of each run, and the scratch space follows them. */
static struct profi_diff_frame frame_of(const struct tree *tree, const struct tally *tally,
					double *values)
{
	const struct profi_diff *diff = tree->diff;
	struct profi_diff_frame frame = {
		.parent = tally->key[0],
		.row = {.name = profi_strings_text(&diff->strings, tally->key[1]),
			.kind = (enum profi_diff_kind)tally->key[2],
			.flags = tally->flags},
	};
	struct profi_diff_figures old, new;
	double samples[2] = {0}, *scratch = values + tree->runs;

	for (size_t i = 0; i < tree->runs; i++) {
		*(i < diff->old.count ? &frame.row.in_old : &frame.row.in_new) |=
			tally->readings[i].is_there;
		samples[i < diff->old.count] += tally->readings[i].samples;
		values[i] = tally->readings[i].ns;
	}
	profi_diff_sort_sides(diff, values, &old, &new);
	frame.row.ns = profi_diff_typical(old, new, scratch);
	frame.row.deviation = profi_diff_deviation(old, new, scratch);
	frame.row.samples = samples[samples[1] > samples[0]];
	for (size_t i = 0; i < tree->runs; i++)
		values[i] = tally->readings[i].own_ns;
	profi_diff_sort_sides(diff, values, &old, &new);
	frame.own_ns = profi_diff_typical(old, new, scratch);
	return frame;
}

static bool lacks_wall(const struct profi_diff *diff)
{
	for (size_t i = 0; i < diff->count; i++)
		if (diff->rows[i].flags & PROFI_LACKS_WALL)
			return true;
	return false;
}

struct profi_diff_frame *profi_diff_frames(struct profi_diff *diff, size_t *count)
{
	struct tree tree = {.diff = diff,
			    .runs = diff->old.count + diff->new.count,
			    .lacks_wall = lacks_wall(diff)};
	double *values =
		calloc(tree.runs + profi_diff_scratch_size(diff->old.count, diff->new.count),
		       sizeof *values);
	struct profi_diff_frame *frames;
	bool added = values != NULL;

	for (; added && tree.run < tree.runs; tree.run++)
		added = add_run(&tree, profi_diff_run(diff, tree.run));
	*count = tree.tallies.count;
	frames = added ? calloc(*count + 1, sizeof *frames) : NULL;
	for (uint32_t i = 0; frames && i < *count; i++) {
		frames[i] = frame_of(&tree, tally_at(&tree, i), values);
		profi_diff_judge_frame(diff, &frames[i].row, &frames[i ? frames[i].parent : 0].row);
	}
	profi_table_free(&tree.tallies);
	free(values);
	return frames;
}
