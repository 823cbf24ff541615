/* SPDX-License-Identifier: MIT */
#include "read/live/rebuild.h"

#include <sched.h>
#include <string.h>

#include "read/live/version_1.h"

enum {
	ATTEMPTS = 1024,
	ATTEMPTS_PER_YIELD = 256,
	MAX_WINDOW = 2048,
	BUCKET_END = 1 << 14, /* of positive doubles */
};

#define GET(record, field) PROFI_IMAGE_GET(rebuilt->image, record, PROFI_AT_##field)
#define OFFSET(field) rebuilt->image->fields[PROFI_AT_##field].offset
#define SIZE(record) rebuilt->image->fields[PROFI_AT_##record##_itself].size
#define RECORD(record, address) profi_image_record(rebuilt->image, PROFI_RECORD_##record, address)
#define DECODE(record, from, to) profi_image_decode(rebuilt->image, PROFI_RECORD_##record, from, to)

struct copy {
	uint32_t key[3];
	void *copy;
	const struct profi_log *log; /* a stage or a node is found only within its own */
};

static void *damaged(struct profi_rebuilt *rebuilt)
{
	rebuilt->image->is_damaged = true;
	return NULL;
}

void *profi_rebuilt_take(struct profi_rebuilt *rebuilt, size_t size)
{
	void *block;

	if (size > rebuilt->budget)
		return damaged(rebuilt);
	rebuilt->budget -= size;
	block = profi_arena_take(&rebuilt->registry.arena, size);
	rebuilt->lacks_memory |= !block;
	return block;
}

void profi_rebuilt_free(struct profi_rebuilt *rebuilt)
{
	profi_arena_free(&rebuilt->registry.arena);
	profi_table_free(&rebuilt->copies);
}

static void *recall(const struct profi_rebuilt *rebuilt, enum profi_live_record record,
		    uint64_t address, const struct profi_log *log)
{
	const uint32_t key[3] = {(uint32_t)address, (uint32_t)(address >> 32), record};
	const struct copy *found = profi_table_find(&rebuilt->copies, sizeof *found, key);

	return found && found->log == log ? found->copy : NULL;
}

/* False if the address has come before: the list runs in a circle. */
static bool remember(struct profi_rebuilt *rebuilt, enum profi_live_record record, uint64_t address,
		     const struct profi_log *log, void *copy)
{
	const uint32_t key[3] = {(uint32_t)address, (uint32_t)(address >> 32), record};
	struct copy *entry = profi_table_get(&rebuilt->copies, sizeof *entry, key);

	rebuilt->lacks_memory |= !entry;
	if (!entry || entry->copy)
		return damaged(rebuilt);
	entry->copy = copy;
	entry->log = log;
	return true;
}

struct profi_name *profi_rebuild_text(struct profi_rebuilt *rebuilt, uint64_t address)
{
	size_t length = profi_min(PROFI_MAX_NAME_LENGTH, rebuilt->budget);
	const char *text = profi_image_text(rebuilt->image, address, &length);
	struct profi_name *name =
		text ? profi_rebuilt_take(rebuilt, sizeof *name + length + 1) : NULL;

	if (name)
		memcpy(name->text, text, length);
	else if (text)
		rebuilt->budget = 0;
	return name;
}

static struct profi_name *bare_name(struct profi_rebuilt *rebuilt, uint64_t address)
{
	struct profi_name *name = recall(rebuilt, PROFI_RECORD_name, address, NULL);
	const char *record = name ? NULL : RECORD(name, address);

	if (!record)
		return name;
	name = profi_rebuild_text(rebuilt, address + OFFSET(name_text));
	if (!name || !remember(rebuilt, PROFI_RECORD_name, address, NULL, name))
		return NULL;
	DECODE(name, record, name);
	if (name->length != strlen(name->text))
		damaged(rebuilt);
	return name;
}

struct profi_name *profi_rebuild_name(struct profi_rebuilt *rebuilt, uint64_t address)
{
	struct profi_name *name = bare_name(rebuilt, address);
	const char *record = RECORD(name, address);

	if (!name || !record)
		return damaged(rebuilt);
	name->class_name = bare_name(rebuilt, GET(record, name_class));
	return name;
}

/* Flops are never negative or anywhere near the largest double. */
static void check_flops(struct profi_rebuilt *rebuilt, void *flops)
{
	uint64_t bits;

	memcpy(&bits, flops, sizeof bits);
	if (bits >= prof_impl_bits(1e120)) {
		memset(flops, 0, sizeof bits);
		damaged(rebuilt);
	}
}

/* A record, or NULL, and the room for its copy. */
struct part {
	enum profi_live_record kind;
	const char *record;
	uint64_t words[PROFI_LIVE_MAX_SPAN / sizeof(uint64_t)];
};

/*
 * Grabs records between two updates of the first one's sequence. False if it never saw such a
 * moment: the writer is too quick, or died in the middle.
 */
static bool grab(const struct profi_image *image, enum profi_live_field_id sequence,
		 struct part *parts, size_t count)
{
	for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
		uint64_t before = PROFI_IMAGE_GET(image, parts->record, sequence);

		for (struct part *part = parts; part < parts + count; part++)
			if (part->record)
				profi_image_grab(image, part->kind, part->record, part->words);
		if (before % 2 == 0 && before == PROFI_IMAGE_GET(image, parts->record, sequence))
			return true;
		if (!image->may_change)
			break;
		if (attempt % ATTEMPTS_PER_YIELD == 0)
			sched_yield();
	}
	return false;
}

static void aim(struct profi_rebuilt *rebuilt, struct part *part, enum profi_live_record kind,
		uint64_t address)
{
	part->kind = kind;
	part->record = profi_image_record(rebuilt->image, kind, address);
}

static void *decoded(struct profi_rebuilt *rebuilt, enum profi_live_record kind, const char *record,
		     size_t size)
{
	void *copy = record ? profi_rebuilt_take(rebuilt, size) : NULL;

	if (copy)
		profi_image_decode(rebuilt->image, kind, record, copy);
	return copy;
}

static void *decoded_part(struct profi_rebuilt *rebuilt, const struct part *part, size_t size)
{
	return decoded(rebuilt, part->kind, part->record ? (const char *)part->words : NULL, size);
}

static struct profi_device_sums *copy_device(struct profi_rebuilt *rebuilt, uint64_t address,
					     struct profi_extras *extras)
{
	struct profi_device_sums *sums;
	struct part part;

	aim(rebuilt, &part, PROFI_RECORD_device, address);
	if (part.record && !grab(rebuilt->image, PROFI_AT_device_sequence, &part, 1))
		extras->is_torn = true;
	sums = decoded_part(rebuilt, &part, sizeof *sums);
	if (sums)
		check_flops(rebuilt, &sums->flops);
	return sums;
}

static struct profi_window *copy_window(struct profi_rebuilt *rebuilt, uint64_t address)
{
	const char *record = RECORD(window, address), *counts;
	struct profi_window shape = {0}, *window;

	if (!record)
		return NULL;
	DECODE(window, record, &shape);
	if (shape.length > MAX_WINDOW || shape.first > BUCKET_END - MAX_WINDOW)
		return damaged(rebuilt);
	counts = profi_image_bytes(rebuilt->image, address + OFFSET(window_counts),
				   shape.length * sizeof(uint64_t));
	window =
		counts ? profi_rebuilt_take(rebuilt, sizeof shape + shape.length * sizeof(uint64_t))
		       : NULL;
	if (!window)
		return NULL;
	*window = shape;
	for (uint32_t i = 0; i < shape.length; i++)
		window->counts[i] = PROFI_LOAD(((const uint64_t *)counts)[i]);
	return window;
}

/* An array whose items are a step apart in the file, and of the given size here. */
static void *copy_array(struct profi_rebuilt *rebuilt, enum profi_live_record kind,
			uint64_t address, uint64_t count, uint64_t step, size_t size)
{
	const char *items = profi_image_bytes(rebuilt->image, address, count * step);
	char *copy = items && count ? profi_rebuilt_take(rebuilt, count * size) : NULL;

	if (copy && (!step || step % sizeof(uint64_t) || step < rebuilt->image->spans[kind]))
		return damaged(rebuilt);
	for (uint64_t i = 0; copy && i < count; i++)
		profi_image_decode(rebuilt->image, kind, items + i * step, copy + i * size);
	return copy;
}

static float height_of(float height)
{
	return height > 0 ? (height < 1 ? height : 1) : 0;
}

/* It is read while it may be changing, which puts out only calls that are open or very short. */
static struct profi_wall *copy_wall(struct profi_rebuilt *rebuilt, uint64_t address)
{
	struct profi_wall *wall = recall(rebuilt, PROFI_RECORD_wall, address, NULL);
	const struct profi_history_step *steps;
	uint32_t count;

	if (wall)
		return wall;
	wall = decoded(rebuilt, PROFI_RECORD_wall, RECORD(wall, address), sizeof *wall);
	if (!wall || !remember(rebuilt, PROFI_RECORD_wall, address, NULL, wall))
		return NULL;
	count = (uint32_t)profi_min(wall->history.count, PROFI_HISTORY_STEPS);
	steps = copy_array(rebuilt, PROFI_RECORD_step, address + OFFSET(wall_steps), count,
			   SIZE(step), sizeof *steps);
	wall->history.count = steps ? count : 0;
	for (uint32_t i = 0; i < wall->history.count; i++)
		wall->history.steps[i] = (struct profi_history_step){
			steps[i].from, height_of(steps[i].least), height_of(steps[i].most)};
	return wall;
}

static struct profi_sharing *copy_sharing(struct profi_rebuilt *rebuilt, const struct part *part)
{
	struct profi_sharing *sharing = decoded_part(rebuilt, part, sizeof *sharing);

	for (unsigned level = 0; sharing && level < PROFI_WALL_LEVELS; level++) {
		sharing->walls[level] =
			copy_wall(rebuilt, PROFI_IMAGE_GET(rebuilt->image, part->record,
							   PROFI_AT_sharing_path_wall + level));
		if (!sharing->walls[level])
			return damaged(rebuilt);
	}
	return sharing;
}

/* The address of a node's work or extras. In version 1, which has no such link, its own. */
static uint64_t part_of(const struct profi_rebuilt *rebuilt, const char *record, uint64_t address,
			enum profi_live_field_id link)
{
	return rebuilt->image->fields[link].size ? PROFI_IMAGE_GET(rebuilt->image, record, link)
						 : address;
}

/* 0 if the node has no extras. */
static uint64_t extra_of(struct profi_rebuilt *rebuilt, uint64_t address,
			 enum profi_live_field_id link)
{
	const char *record = RECORD(node, address);
	const char *extras =
		record ? RECORD(extras, part_of(rebuilt, record, address, PROFI_AT_node_extras))
		       : NULL;

	return extras ? PROFI_IMAGE_GET(rebuilt->image, extras, link) : 0;
}

#define EXTRA(address, name) extra_of(rebuilt, address, PROFI_AT_extras_##name)

enum {
	NODE,
	WORK,
	COUNTS,
	SAMPLING,
	SHARING,
	PARTS
};

/* Those that are under the node's sequence. Gives whether they are others than before. */
static bool aim_at_parts(struct profi_rebuilt *rebuilt, struct part *parts, uint64_t address)
{
	const char *before[PARTS];
	bool is_new = false;

	for (int i = 0; i < PARTS; i++)
		before[i] = parts[i].record;
	aim(rebuilt, &parts[NODE], PROFI_RECORD_node, address);
	aim(rebuilt, &parts[WORK], PROFI_RECORD_work,
	    part_of(rebuilt, parts[NODE].record, address, PROFI_AT_node_work));
	aim(rebuilt, &parts[COUNTS], PROFI_RECORD_counts, EXTRA(address, counts));
	aim(rebuilt, &parts[SAMPLING], PROFI_RECORD_sampling, EXTRA(address, sampling));
	aim(rebuilt, &parts[SHARING], PROFI_RECORD_sharing, EXTRA(address, sharing));
	for (int i = 0; i < PARTS; i++)
		is_new |= before[i] != parts[i].record;
	return is_new;
}

/* The node has its extras already. */
static void copy_figures(struct profi_rebuilt *rebuilt, uint64_t address, struct profi_node *node)
{
	struct profi_extras *extras = node->extras;
	struct part parts[PARTS];
	const char *copy = (const char *)parts[NODE].words;

	for (int i = 0; i < PARTS; i++)
		parts[i].record = NULL;
	/* Again if a part has come meanwhile, which each does once in a node's life. */
	for (int round = 0; round < PARTS && aim_at_parts(rebuilt, parts, address); round++)
		extras->is_torn = !grab(rebuilt->image, PROFI_AT_node_sequence, parts, PARTS);
	DECODE(node, copy, node);
	if (!rebuilt->image->fields[PROFI_AT_node_squares_high].size)
		profi_version_1_convert_squares(&node->head);
	memcpy(node->head.near_counts, copy + OFFSET(node_near_counts),
	       profi_min(rebuilt->image->fields[PROFI_AT_node_near_counts].size, PROF_IMPL_NEAR));
	node->window = copy_window(rebuilt, GET(copy, node_window));
	extras->latest = EXTRA(address, latest);
	node->work = decoded_part(rebuilt, &parts[WORK], sizeof *node->work);
	extras->counts = decoded_part(rebuilt, &parts[COUNTS], sizeof *extras->counts);
	extras->estimate = decoded_part(rebuilt, &parts[SAMPLING], sizeof *extras->estimate);
	extras->sharing = copy_sharing(rebuilt, &parts[SHARING]);
	extras->figures =
		decoded(rebuilt, PROFI_RECORD_figures, RECORD(figures, EXTRA(address, figures)),
			sizeof *extras->figures);
	extras->counters = copy_array(rebuilt, PROFI_RECORD_counter, EXTRA(address, counters),
				      rebuilt->registry.counter_count, SIZE(counter),
				      sizeof *extras->counters);
	extras->device = copy_device(rebuilt, EXTRA(address, device), extras);
	check_flops(rebuilt, &node->head.open_flops);
	if (node->work) {
		check_flops(rebuilt, &node->work->flops.total);
		check_flops(rebuilt, &node->work->credit_flops);
	}
	rebuilt->latest_ticks = profi_max(rebuilt->latest_ticks, node->head.start_ticks);
}

static bool add_extras(struct profi_rebuilt *rebuilt, struct profi_node *node)
{
	node->extras = profi_rebuilt_take(rebuilt, sizeof *node->extras);
	return node->extras != NULL;
}

static void copy_stages(struct profi_rebuilt *rebuilt, struct profi_log *log, uint64_t address)
{
	struct profi_stage_log **link = &log->newest_stage;

	for (const char *record; (record = RECORD(stage, address));
	     address = GET(record, stage_older)) {
		struct profi_stage_log *stage =
			decoded(rebuilt, PROFI_RECORD_stage, record, sizeof *stage);

		if (!stage || !RECORD(node, address + OFFSET(stage_root)) ||
		    !add_extras(rebuilt, &stage->root))
			return;
		stage->name = profi_rebuild_name(rebuilt, GET(record, stage_name));
		if (!stage->name || !remember(rebuilt, PROFI_RECORD_stage, address, log, stage) ||
		    !remember(rebuilt, PROFI_RECORD_node, address + OFFSET(stage_root), log,
			      &stage->root))
			return;
		copy_figures(rebuilt, address + OFFSET(stage_root), &stage->root);
		stage->root.stage = &stage->head;
		stage->device = copy_device(rebuilt, GET(record, stage_device), stage->root.extras);
		check_flops(rebuilt, &stage->head.flops);
		*link = stage;
		link = &stage->older;
	}
}

struct listed_node {
	struct listed_node *newer;
	uint64_t address;
	const char *record;
};

/* From the oldest on, so that a parent is known before its children, and there is no circle. */
static void copy_nodes(struct profi_rebuilt *rebuilt, struct profi_log *log, uint64_t address)
{
	struct listed_node *oldest = NULL, *listed;

	for (const char *record; (record = RECORD(node, address));
	     address = GET(record, node_older)) {
		listed = profi_rebuilt_take(rebuilt, sizeof *listed);
		if (!listed || !remember(rebuilt, PROFI_LIVE_RECORD_COUNT, address, log, listed))
			break;
		*listed = (struct listed_node){oldest, address, record};
		oldest = listed;
	}
	for (listed = oldest; listed; listed = listed->newer) {
		struct profi_node *node = profi_rebuilt_take(rebuilt, sizeof *node);
		struct profi_node *fallback =
			recall(rebuilt, PROFI_RECORD_node, EXTRA(listed->address, fallback), log);

		if (!node || !add_extras(rebuilt, node))
			return;
		node->parent =
			recall(rebuilt, PROFI_RECORD_node, GET(listed->record, node_parent), log);
		node->stage =
			recall(rebuilt, PROFI_RECORD_stage, GET(listed->record, node_stage), log);
		/* A guest has no event, and its parent has one. */
		if (GET(listed->record, node_event))
			node->event = profi_rebuild_name(rebuilt, GET(listed->record, node_event));
		if (!node->parent || !node->stage || (!node->event && !node->parent->event) ||
		    node->parent->head.depth == PROFI_MAX_DEPTH ||
		    !remember(rebuilt, PROFI_RECORD_node, listed->address, log, node)) {
			damaged(rebuilt);
			continue;
		}
		copy_figures(rebuilt, listed->address, node);
		node->extras->fallback = node->is_folded ? NULL : fallback;
		node->head.depth = (uint16_t)(node->parent->head.depth + 1);
		node->older = log->newest_node;
		node->number = node->older ? node->older->number + 1 : 0;
		log->newest_node = node;
	}
}

/* It may be newer than the folded node, and matters only while that is open. */
static void link_marker(struct profi_rebuilt *rebuilt, const struct profi_log *log,
			uint64_t address, struct profi_node *node)
{
	struct profi_node *marker = recall(rebuilt, PROFI_RECORD_node, EXTRA(address, marker), log);

	if (node->is_folded && marker && marker->is_marker && marker->event)
		node->extras->marker = marker;
}

/* The stack is read after the nodes, so calls that are newer than those are passed over. */
static void copy_stack(struct profi_rebuilt *rebuilt, struct profi_log *log, uint64_t address)
{
	struct prof_impl_node **link = &log->head.top;

	for (int steps = 0; steps <= PROFI_MAX_DEPTH && rebuilt->budget; steps++) {
		struct profi_node *node = recall(rebuilt, PROFI_RECORD_node, address, log);
		const char *record = RECORD(node, address);

		if (!record || (node && (!node->event || node->head.below)))
			break;
		if (node) {
			link_marker(rebuilt, log, address, node);
			*link = &node->head;
			link = &node->head.below;
			*link = &node->head; /* marks it as seen */
		}
		address = GET(record, node_below);
		rebuilt->budget--;
	}
	*link = &profi_stage_of(log->head.stage)->root.head;
}

void profi_rebuild_log(struct profi_rebuilt *rebuilt, const char *record, bool has_stopped)
{
	struct profi_log *log = decoded(rebuilt, PROFI_RECORD_log, record, sizeof *log);
	/* In this order, each thing that is named is in a list that is read later. */
	uint64_t stage = GET(record, log_stage);
	uint64_t nodes = GET(record, log_newest_node), stages = GET(record, log_newest_stage);

	/* A log that was out of the file for a fork at the stop has not changed there since. */
	if (has_stopped && GET(record, log_last_mirrored_stage)) {
		nodes = GET(record, log_last_mirrored_node);
		stages = GET(record, log_last_mirrored_stage);
	}
	if (!log)
		return;
	memcpy(&log->partner.group, record + OFFSET(log_partner_group),
	       profi_min(rebuilt->image->fields[PROFI_AT_log_partner_group].size,
			 sizeof log->partner.group));
	copy_stages(rebuilt, log, stages);
	if (!log->newest_stage) {
		damaged(rebuilt);
		return;
	}
	copy_nodes(rebuilt, log, nodes);
	log->head.stage = recall(rebuilt, PROFI_RECORD_stage, stage, log);
	if (!log->head.stage)
		log->head.stage = &log->newest_stage->head;
	copy_stack(rebuilt, log, GET(record, log_top));
	log->tallies.slots =
		copy_array(rebuilt, PROFI_RECORD_tally, GET(record, log_tallies),
			   log->tallies.capacity, SIZE(tally), sizeof *log->tallies.slots);
	if (!log->tallies.slots)
		log->tallies.capacity = 0;
	rebuilt->latest_ticks = profi_max(rebuilt->latest_ticks, log->head.stop_ticks);
	log->next = rebuilt->registry.logs;
	rebuilt->registry.logs = log;
}
