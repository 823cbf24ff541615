/* SPDX-License-Identifier: MIT */
/*
 * An event that one log has to itself costs nothing here. Once it is shared, its calls go into the
 * histories of their path, row and event, and each node adds up how much of its time was there
 * already. Those sums merge like any other, and the wall time is the summed time less them.
 *
 * A call of a stretch or more goes in as it is, and so does a shorter one if the thread can afford
 * it. The others wait until they add up to a stretch, and then go in as if spread evenly since the
 * last. Of such pieces the history keeps the densest, which is the longest thread's, and the doubt.
 */
#include "core/record/wall.h"

#include <sched.h>

#include "base/guard.h"
#include "core/log/changes.h"
#include "core/log/floats.h"
#include "core/state/observer.h"
#include "core/state/problems.h"

enum {
	STRETCH_NS = 50000,
	SAVED_STRETCHES = 8, /* how far a thread may run ahead of its share, as in a burst */
	TOLERANCE = 256, /* a call that adds less than this part of itself is not worth the wall */
	TRIES = 2000,    /* for a wall, which is held for some hundreds of nanoseconds */
	FINAL_ROUNDS = 8,
};

static struct profi_place *known_place(const struct profi_node *node)
{
	return profi_place_at(PROFI_LOAD(node->place));
}

struct profi_place *profi_place_of(struct profi_node *node)
{
	/* From the root down, and not by recursion, for which a thread's stack may be too small. */
	while (!PROFI_LOAD(node->place)) {
		struct profi_node *at = node;
		struct profi_place *place;

		while (at->event && profi_caller(at)->event && !PROFI_LOAD(profi_caller(at)->place))
			at = profi_caller(at);
		place = (at->is_folded ? profi_place_folded : profi_place_get)(
			at->event && profi_caller(at)->event ? known_place(profi_caller(at)) : NULL,
			at->event, profi_stage_of(at->stage)->name);
		if (!place)
			return NULL;
		PROF_IMPL_STORE(at->place, place->id);
	}
	return known_place(node);
}

/* With the lock. The calls that the node has finished so far overlapped nothing. */
static void share(struct profi_arena *arena, struct profi_node *node, const struct profi_name *name)
{
	struct profi_sharing *sharing =
		profi_extras(node)->sharing ? NULL : profi_arena_take(arena, sizeof *sharing);
	struct profi_place *place = sharing ? profi_place_of(node) : NULL;

	for (enum profi_level_of_wall level = 0; place && level < PROFI_WALL_LEVELS; level++) {
		sharing->walls[level] = profi_place_wall(place, level);
		place = sharing->walls[level] ? place : NULL;
	}
	if (place)
		sharing->told_ticks = PROFI_LOAD(node->head.total_ticks);
	if (place && profi_node_share(arena, node, sharing)) {
		profi_count_edit(node);
		PROF_IMPL_STORE(node->head.due_ticks, 0);
	} else if (!profi_extras(node)->sharing) {
		profi_problem(PROFI_OUT_OF_MEMORY, name->text, NULL, 0,
			      "its wall time may count threads twice, for want of memory");
	}
}

/* With the lock. The log may be one that a fork has left behind, and its arena is not this
 * thread's. */
static void share_first_log(const struct profi_name *name, bool is_stage)
{
	const struct profi_log *log = profi_registry.logs;

	while (log && log != name->first_log)
		log = log->next;
	if (!log)
		return;
	if (is_stage && profi_find_stage_log(log, name))
		share(&profi_registry.wall_arena, &profi_find_stage_log(log, name)->root, name);
	for (struct profi_node *node = is_stage ? NULL : profi_newest_node_of(log, name); node;
	     node = node->same_event)
		share(&profi_registry.wall_arena, node, name);
}

static struct profi_name *name_of(const struct profi_node *node)
{
	return node->event ? node->event : (struct profi_name *)profi_stage_of(node->stage)->name;
}

static void share_name(struct profi_log *log, struct profi_node *node)
{
	PROFI_GUARDED();
	struct profi_name *name = name_of(node);

	/* So that they are not lent, and then copied. */
	profi_node_need_extras(&log->arena, node);
	profi_lock();
	if (!profi_registry.stretch_ticks) {
		/* A copy, so that this does not settle the rate that reports and traces use. */
		struct profi_clock clock = profi_registry.clock;

		profi_registry.stretch_ticks =
			1 + profi_whole(STRETCH_NS / profi_clock_ns_per_tick(&clock));
	}
	if (!__atomic_exchange_n(&name->is_shared, true, __ATOMIC_SEQ_CST))
		share_first_log(name, !node->event);
	share(&log->arena, node, name);
	profi_unlock();
}

static void claim(struct profi_name *name, struct profi_log *log)
{
	PROFI_GUARDED();

	profi_lock();
	if (!name->first_log)
		PROF_IMPL_STORE(name->first_log, log);
	profi_unlock();
}

/* A log that passes to another thread stays the first, since the two never ran together. */
void profi_wall_watch(struct profi_log *log, struct profi_node *node)
{
	struct profi_name *name = name_of(node);

	/* This also orders it: either the name is seen to be shared, or its sharer sees the node.
	 */
	(void)__atomic_exchange_n(&node->is_timed, true, __ATOMIC_SEQ_CST);
	if (!PROFI_LOAD(name->first_log))
		claim(name, log);
	if (PROFI_LOAD(name->first_log) != log ||
	    __atomic_load_n(&name->is_shared, __ATOMIC_SEQ_CST))
		share_name(log, node);
}

void profi_wall_watch_overlapping(struct profi_log *log, struct profi_node *node)
{
	if (!node->is_timed)
		profi_wall_watch(log, node);
	if (!PROFI_LOAD(profi_extras(node)->sharing))
		share_name(log, node);
	if (PROFI_LOAD(profi_extras(node)->sharing))
		PROF_IMPL_STORE(profi_extras(node)->sharing->may_overlap, true);
}

struct profi_piece profi_wall_untold(const struct profi_sharing *sharing, uint64_t total_ticks,
				     uint64_t end)
{
	uint64_t ticks = profi_since(total_ticks, sharing->told_ticks),
		 from = profi_since(end, ticks);

	if (ticks && ticks == sharing->refused_ticks)
		return (struct profi_piece){sharing->since_ticks, sharing->since_ticks + ticks,
					    ticks};
	return (struct profi_piece){
		sharing->since_ticks ? profi_min(sharing->since_ticks, from) : from, end, ticks};
}

/* Most threads of a team find their call covered, and so only read what they all share. */
static bool is_covered(const struct profi_wall *wall, struct profi_piece call)
{
	uint64_t slack = call.ticks / TOLERANCE;

	return call.to <= PROFI_LOAD(wall->full_to) + slack &&
	       call.from + slack >= PROFI_LOAD(wall->full_from);
}

/* The start first, which is_covered() reads last: it never pairs a new end with an old start. */
static void note_covered(struct profi_wall *wall, struct profi_piece call)
{
	if (call.to < wall->full_from || !call.ticks)
		return;
	if (call.from > wall->full_to || call.from < wall->full_from)
		PROF_IMPL_STORE(wall->full_from, call.from);
	PROF_IMPL_STORE(wall->full_to, profi_max(wall->full_to, call.to));
}

/* Most rows have one path, and most events one row. Their histories are then the same. */
static bool has_one_source(struct profi_wall *wall, const struct profi_wall *source)
{
	if (wall->source != source)
		wall->source = wall->source ? wall : source;
	return wall->source == source;
}

/* False if the walls are busy. No thread ever waits for them, so the calls stay untold. */
static bool tell(struct profi_node *node, struct profi_piece call, unsigned tries)
{
	struct profi_sharing *sharing = profi_extras(node)->sharing;
	struct profi_piece earlier =
		profi_wall_untold(sharing, node->head.total_ticks - call.ticks, call.from);
	struct profi_wall **walls = sharing->walls;
	struct profi_overlap added = {call.ticks, 0};
	bool is_news = earlier.ticks || !is_covered(walls[PROFI_WALL_OF_PATH], call);

	if (is_news && !profi_wall_take(walls[PROFI_WALL_OF_EVENT], call.to, tries)) {
		/* Those that kept it busy may have covered the call. */
		if (earlier.ticks || !is_covered(walls[PROFI_WALL_OF_PATH], call))
			return false;
		is_news = false;
	}
	for (enum profi_level_of_wall level = 0; level < PROFI_WALL_LEVELS; level++) {
		struct profi_overlap *sum = &sharing->overlaps[level];

		if (is_news && level && has_one_source(walls[level], walls[level - 1])) {
			walls[level]->history = walls[level - 1]->history;
		} else if (is_news) {
			added = (struct profi_overlap){0};
			profi_history_add(&walls[level]->history, earlier, &added);
			profi_history_add(&walls[level]->history, call, &added);
		}
		PROF_IMPL_STORE(sum->ticks, sum->ticks + added.ticks);
		PROF_IMPL_STORE(sum->doubt, sum->doubt + added.doubt);
	}
	if (is_news) {
		note_covered(walls[PROFI_WALL_OF_PATH], call);
		profi_wall_give(walls[PROFI_WALL_OF_EVENT]);
	}
	PROF_IMPL_STORE(sharing->told_ticks, node->head.total_ticks);
	PROF_IMPL_STORE(sharing->since_ticks, call.to);
	PROF_IMPL_STORE(sharing->refused_ticks, 0);
	return true;
}

/* Each telling is charged a stretch. True while the thread is not far ahead of the clock. */
static bool pay(uint64_t *paid_ticks, uint64_t now)
{
	uint64_t stretch = profi_registry.stretch_ticks;
	bool can_afford = *paid_ticks < now + SAVED_STRETCHES * stretch;

	if (can_afford)
		*paid_ticks = profi_max(*paid_ticks, now) + stretch;
	return can_afford;
}

void profi_wall_tell(struct profi_log *log, struct profi_node *node, uint64_t ticks, uint64_t now)
{
	struct profi_sharing *sharing = PROFI_LOAD(profi_extras(node)->sharing);
	uint64_t stretch = profi_registry.stretch_ticks, start = profi_since(now, ticks);
	bool is_told = tell(node, (struct profi_piece){start, now, ticks},
			    ticks < stretch / 4 ? 1 : TRIES);
	bool is_only_untold = !is_told && node->head.total_ticks - sharing->told_ticks == ticks;

	/* It is told later, but where it lay. */
	PROF_IMPL_STORE(sharing->refused_ticks, is_only_untold ? ticks : 0);
	if (!sharing->since_ticks || is_only_untold)
		PROF_IMPL_STORE(sharing->since_ticks, start);
	if (is_told && pay(&log->calls_paid_ticks, now)) {
		PROF_IMPL_STORE(node->head.due_ticks, node->head.total_ticks);
	} else {
		PROF_IMPL_STORE(node->head.due_ticks, node->head.total_ticks + stretch);
		if (!sharing->is_listed) {
			sharing->next_listed = log->listed;
			log->listed = node;
		}
		sharing->is_listed = true;
	}
	if (node->event && !profi_below(node)->parent && log != profi_registry.main_log)
		PROFI_TELL(works_alone, (log));
}

void profi_wall_settle(struct profi_log *log, bool is_final)
{
	PROFI_HOLD_FLOATS();
	const struct profi_piece end = {log->head.stop_ticks, log->head.stop_ticks, 0};

	for (int rounds = 0; log->listed && (is_final || pay(&log->settling_paid_ticks, end.to));) {
		struct profi_node *node = log->listed;

		if (profi_extras(node)->sharing->told_ticks != node->head.total_ticks &&
		    !tell(node, end, is_final ? TRIES : 1)) {
			if (!is_final || ++rounds == FINAL_ROUNDS)
				return;
			sched_yield();
			continue;
		}
		/* Its next call tells, and so dates the calls that follow. */
		PROF_IMPL_STORE(node->head.due_ticks, node->head.total_ticks);
		profi_extras(node)->sharing->is_listed = false;
		log->listed = profi_extras(node)->sharing->next_listed;
		profi_touch(log, node);
	}
}
