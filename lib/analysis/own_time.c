/* SPDX-License-Identifier: MIT */
/* It is not measured, but follows from the wall times of a path and its children. */
#include "analysis/own_time.h"

#include "base/heap.h"

/* A stage or a path. */
struct frame {
	uint64_t width, own;
	double scale; /* by which its children are narrowed */

	/* Of its children. */
	uint64_t widths, widest, time;
	uint64_t packed; /* the sum of their widths, had their threads kept in step */
	bool has_workers;
};

/* Scales a time by part over whole, but never up. */
static uint64_t shrunk(uint64_t ns, uint64_t part, uint64_t whole)
{
	return part < whole ? profi_whole((double)ns * ((double)part / (double)whole) + 0.5) : ns;
}

/*
 * The wall time that no child covers, but never more than the self time: a span has none. Threads
 * that are out of step always have one of them in a child, so they get at least their mean.
 */
static uint64_t own_of(const struct frame *frame, const union profi_value *values, uint64_t wall)
{
	uint64_t time = values[PROFI_TIME].count, self = values[PROFI_SELF].count;
	uint64_t filtered = profi_since(profi_since(time, self), frame->time);
	uint64_t uncovered = profi_since(wall, profi_max(frame->widest, frame->packed) + filtered);

	if (time > wall)
		return profi_max(profi_min(uncovered, self), shrunk(self, wall, time));
	return frame->has_workers ? profi_min(uncovered, self) : self;
}

/* A frame is as wide as its wall time, or as a child that outlasts it. */
static void size_frame(struct frame *frame, const union profi_value *values, uint32_t flags)
{
	uint64_t wall = profi_wall_sum_ns(values, flags), room;

	frame->own = own_of(frame, values, wall);
	room = wall ? profi_since(profi_max(wall, frame->widest), frame->own) : frame->widths;
	frame->width = frame->own + profi_min(frame->widths, room);
	frame->scale = frame->widths > room ? (double)room / (double)frame->widths : 1;
}

static void add_child(struct frame *parent, const struct frame *child,
		      const struct profi_path *path)
{
	const union profi_value *values = path->values;
	uint64_t wall = profi_wall_sum_ns(values, path->flags);

	parent->widths += child->width;
	parent->widest = profi_max(parent->widest, child->width);
	parent->time += values[PROFI_TIME].count;
	parent->packed += profi_max(
		shrunk(child->width, values[PROFI_MAX_THREAD].count, values[PROFI_WALL].count),
		shrunk(child->width, wall, values[PROFI_TIME].count));
	parent->has_workers |= (path->flags & PROFI_PATH_WORKERS) != 0;
}

/* One for each path, by position. NULL for want of memory. */
static struct frame *size_paths(const struct profi_profile *profile)
{
	const struct profi_path *paths = profile->paths.items;
	struct frame *frames = profi_calloc((size_t)profile->paths.count + 1, sizeof *frames);

	for (uint32_t i = profile->paths.count; frames && i--;) {
		size_frame(&frames[i], paths[i].values, paths[i].flags);
		if (paths[i].parent != PROFI_NONE)
			add_child(&frames[paths[i].parent], &frames[i], &paths[i]);
	}
	return frames;
}

struct sums {
	uint64_t own, self, wall;
};

/* Paths may overlap each other, and some may have been filtered out. */
static uint64_t own_of_row(const struct profi_row *row, struct sums paths)
{
	uint64_t wall = profi_wall_sum_ns(row->values, row->flags);

	return shrunk(paths.own, wall, paths.wall) +
	       shrunk(profi_since(row->values[PROFI_SELF].count, paths.self), wall,
		      row->values[PROFI_TIME].count);
}

uint64_t *profi_own_walls_ns(const struct profi_profile *profile)
{
	const struct profi_path *paths = profile->paths.items;
	const struct profi_row *rows = profile->rows.items;
	size_t count = (size_t)profile->rows.count + 1;
	struct frame *frames = size_paths(profile);
	struct sums *sums = frames ? profi_calloc(count, sizeof *sums) : NULL;
	uint64_t *own = sums ? profi_calloc(count, sizeof *own) : NULL;

	for (uint32_t i = 0; own && i < profile->paths.count; i++) {
		const struct profi_row *row =
			profi_profile_event(profile, paths[i].stage, paths[i].name);

		if (!row)
			continue;
		sums[row - rows].own += frames[i].own;
		sums[row - rows].self += paths[i].values[PROFI_SELF].count;
		sums[row - rows].wall += profi_wall_sum_ns(paths[i].values, paths[i].flags);
	}
	for (uint32_t i = 0; own && i < profile->rows.count; i++)
		own[i] = own_of_row(&rows[i], sums[i]);
	profi_free(frames);
	profi_free(sums);
	return own;
}

uint64_t profi_own_wall_ns(const struct profi_order *order, const struct profi_row *row)
{
	const struct profi_row *rows = order->profile->rows.items;
	const struct profi_row *event =
		order->own_walls_ns ? profi_profile_event(order->profile, row->stage, row->name)
				    : NULL;

	return event ? order->own_walls_ns[event - rows] : own_of_row(row, (struct sums){0});
}

/* Each root is taken for another thread's, since a stage's self time ignores those. */
static void lay_out_stage(const struct profi_order *order, uint32_t s, struct frame *frames,
			  uint64_t *own)
{
	const struct profi_stage_view *stage = &order->stages[s];
	struct frame top = {.has_workers = true};

	for (uint32_t i = stage->first_node; i < stage->end_node; i++)
		if (order->nodes[i].parent == PROFI_NONE)
			add_child(&top, &frames[order->nodes[i].path], profi_order_path(order, i));
	size_frame(&top, stage->total->values, stage->total->flags);
	own[order->profile->paths.count + s] = top.own;
	for (uint32_t i = stage->first_node; i < stage->end_node; i++) {
		uint32_t above = profi_order_path(order, i)->parent;
		double scale = above == PROFI_NONE ? top.scale : frames[above].scale;
		struct frame *frame = &frames[order->nodes[i].path];

		frame->scale *= scale;
		own[i] = scale < 1 ? profi_whole((double)frame->own * scale + 0.5) : frame->own;
	}
}

uint64_t *profi_flame_own_ns(const struct profi_order *order)
{
	size_t nodes = order->profile->paths.count;
	uint64_t *own = profi_calloc(nodes + order->stage_count + 1, sizeof *own);
	struct frame *frames;

	if (own && !order->goes_by_wall) {
		for (uint32_t i = 0; i < nodes; i++)
			own[i] = profi_order_path(order, i)->values[PROFI_SELF].count;
		for (uint32_t i = 0; i < order->stage_count; i++)
			own[nodes + i] = order->stages[i].total->values[PROFI_SELF].count;
		return own;
	}
	frames = own ? size_paths(order->profile) : NULL;
	if (!frames) {
		profi_free(own);
		return NULL;
	}
	for (uint32_t i = 0; i < order->stage_count; i++)
		lay_out_stage(order, i, frames, own);
	profi_free(frames);
	return own;
}
