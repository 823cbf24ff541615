/* SPDX-License-Identifier: MIT */
#include "services/trace/lanes.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/heap.h"
#include "services/trace/flows.h"

enum {
	MAX_LANES = 1024
};

static bool has_lane(struct profi_lanes *lanes, uint32_t number)
{
	while (lanes->count <= number && lanes->count < MAX_LANES) {
		struct profi_lane *grown =
			profi_realloc(lanes->lanes, (lanes->count + 1) * sizeof *grown);

		if (!grown)
			return false;
		grown[lanes->count++] = (struct profi_lane){0, INT64_MAX, INT64_MAX};
		lanes->lanes = grown;
	}
	return number < lanes->count;
}

static void put(struct profi_part *part, struct profi_lanes *lanes, uint32_t number,
		struct profi_slice *slice)
{
	struct profi_lane *lane = &lanes->lanes[number];
	char name[sizeof lanes->name + 32];

	if (!lane->track) {
		lane->track =
			!number && lanes->first_track ? lanes->first_track : part->next_track++;
		(void)snprintf(name, sizeof name, "%s, lane %" PRIu32, lanes->name, number + 1);
		profi_trace.exporter->put_track(part, lane->track, number ? name : lanes->name);
		profi_part_keep(part);
	}
	profi_trace.exporter->put_slice(part, lane->track, slice);
	if (profi_part_keep(part))
		profi_flows_add(part, lane->track, slice);
	else
		part->dropped++;
	for (struct profi_slice_message *item; (item = slice->messages); profi_free(item))
		slice->messages = item->next;
}

static void pass_edge(struct profi_lane *lane, int64_t *edge)
{
	lane->edge = *edge;
	lane->shown = *edge = *edge < lane->shown ? *edge : lane->shown - 1;
}

/* Writes the calls that began at or after a moment. */
static void unwind(struct profi_part *part, struct profi_lanes *lanes, int64_t ns)
{
	while (lanes->depth && lanes->stack[lanes->depth - 1].start >= ns) {
		struct profi_slice *slice = &lanes->stack[--lanes->depth];

		pass_edge(lanes->lanes, &slice->start);
		put(part, lanes, 0, slice);
	}
}

static bool has_room_on_stack(struct profi_lanes *lanes)
{
	size_t capacity = 2 * lanes->capacity + 16;
	struct profi_slice *grown;

	if (lanes->depth < lanes->capacity)
		return true;
	grown = profi_realloc(lanes->stack, capacity * sizeof *grown);
	if (grown) {
		lanes->stack = grown;
		lanes->capacity = capacity;
	}
	return grown != NULL;
}

static bool nest(struct profi_part *part, struct profi_lanes *lanes, struct profi_slice *slice)
{
	unwind(part, lanes, slice->end);
	if (!has_lane(lanes, 0) || slice->end > lanes->lanes->edge ||
	    (lanes->depth && slice->start < lanes->stack[lanes->depth - 1].start) ||
	    !has_room_on_stack(lanes))
		return false;
	pass_edge(lanes->lanes, &slice->end);
	lanes->stack[lanes->depth++] = *slice;
	return true;
}

void profi_lanes_add(struct profi_part *part, struct profi_lanes *lanes, struct profi_slice *slice,
		     enum profi_placing placing)
{
	if (placing == PROFI_NESTED && nest(part, lanes, slice))
		return;
	for (uint32_t number = placing != PROFI_APART; has_lane(lanes, number); number++) {
		struct profi_lane *lane = &lanes->lanes[number];

		if (slice->end <= lane->edge) {
			pass_edge(lane, &slice->end);
			pass_edge(lane, &slice->start);
			put(part, lanes, number, slice);
			return;
		}
	}
	part->dropped++;
}

struct profi_slice *profi_lanes_open_at(struct profi_lanes *lanes, int64_t ns)
{
	size_t depth = lanes->depth;

	while (depth && (lanes->stack[depth - 1].start > ns || lanes->stack[depth - 1].category))
		depth--;
	return depth ? &lanes->stack[depth - 1] : NULL;
}

void profi_lanes_close(struct profi_part *part, struct profi_lanes *lanes)
{
	unwind(part, lanes, INT64_MIN);
	profi_free(lanes->lanes);
	profi_free(lanes->stack);
}
