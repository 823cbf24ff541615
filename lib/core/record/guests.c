/* SPDX-License-Identifier: MIT */
#include "core/record/guests.h"

#include <errno.h>

#include "core/log/changes.h"
#include "core/log/floats.h"
#include "core/record/cost.h"
#include "core/record/counts.h"
#include "core/record/sync.h"
#include "core/record/tree.h"
#include "core/record/visits.h"
#include "core/record/wall.h"
#include "core/state/observer.h"
#include "core/state/problems.h"

static const struct profi_node *lesser(const struct profi_node *node,
				       const struct profi_node *least, prof_event_t after)
{
	return node->event->id > after && (!least || node->event->id < least->event->id) ? node
											 : least;
}

/* Among the events that get the thread's work, the one with the next id. NULL after the last. */
static const struct profi_node *next_by_id(const struct profi_log *log, prof_event_t after)
{
	const struct profi_node *least = NULL, *node;

	for (node = profi_top(log); node->event; node = profi_below(node))
		least = lesser(node, least, after);
	for (node = log->guest ? log->guest->parent : node; node->event; node = node->parent)
		least = lesser(node, least, after);
	return least;
}

/* Only the rows will get the work, so all orders of the same events can be one place. */
static struct profi_place *folded_place(const struct profi_log *log)
{
	struct profi_place *place = NULL;

	for (const struct profi_node *node = next_by_id(log, 0); node;
	     node = place ? next_by_id(log, node->event->id) : NULL)
		place = profi_place_folded(place, node->event, profi_stage_of(node->stage)->name);
	return place;
}

struct profi_place *profi_place_now(struct profi_log *log)
{
	struct profi_node *top = profi_top(log);
	struct profi_place *place = NULL;
	/* Others follow the main thread's stage by themselves, even if it changes meanwhile. */
	bool gives_stage = log != profi_registry.main_log &&
			   (log->stage_stack.depth || (log->place && !log->place->event));

	if (top->is_folded)
		place = folded_place(log);
	else if (top->parent)
		place = profi_place_of(top->event ? top : top->parent);
	return gives_stage ? profi_place_get(place, NULL, profi_stage_wanted(log)) : place;
}

static struct profi_node *add_child(struct profi_log *log, struct profi_node *parent,
				    const struct profi_place *place)
{
	struct profi_stage_log *stage = profi_stage_log(log, place->stage);

	if (stage)
		return profi_tree_child(log, parent ? parent : &stage->root, &stage->head,
					place->event, place->is_folded);
	profi_problem_no_memory(place->event->text);
	return NULL;
}

static struct profi_node *add_guest(struct profi_log *log, const struct profi_place *place)
{
	struct profi_node *node = NULL;

	for (uint32_t depth = 1; depth <= place->depth; depth++) {
		const struct profi_place *at = place;

		while (at->depth > depth)
			at = at->parent;
		node = add_child(log, node, at);
		if (!node)
			return NULL;
	}
	return node ? profi_tree_child(log, node, node->stage, NULL, node->is_folded) : NULL;
}

static bool is_at(const void *guest, const void *place)
{
	return ((const struct profi_node *)guest)->place == ((const struct profi_place *)place)->id;
}

static uint32_t hash_of(const void *guest)
{
	return profi_hash_id(((const struct profi_node *)guest)->place);
}

/* NULL, and a problem, if none. */
static struct profi_node *guest_at(struct profi_log *log, const struct profi_place *place)
{
	struct profi_node *guest =
		profi_index_find(&log->guests, profi_hash_id(place->id), is_at, place);

	if (guest)
		return guest;
	if (!profi_index_make_room(&log->guests, &log->arena, hash_of)) {
		profi_problem_no_memory(place->event->text);
		return NULL;
	}
	guest = add_guest(log, place);
	if (guest) {
		guest->place = place->id;
		profi_index_add(&log->guests, hash_of(guest), guest);
	}
	return guest;
}

struct profi_node *profi_place_node(struct profi_log *log, const struct profi_place *place)
{
	struct profi_node *guest = place->parent ? guest_at(log, place->parent) : NULL;

	return place->parent && !guest ? NULL : add_child(log, guest, place);
}

/* No event is twice on a path, so each gets the work once. */
void profi_place_credit(struct profi_log *log, double flops, uint64_t bytes)
{
	PROFI_HOLD_FLOATS();

	for (struct profi_node *node = log->guest->parent; node->event; node = node->parent) {
		struct profi_work *work = profi_node_need_work(&log->arena, node);
		uint32_t zeroings = work ? PROFI_LOAD(work->zeroings_asked) : 0;

		if (!work)
			continue;
		if (work->credit_zeroings != zeroings) {
			PROF_IMPL_STORE(work->credit_flops, 0);
			PROF_IMPL_STORE(work->credit_zeroings, zeroings);
		}
		prof_impl_add_real(&work->credit_flops, flops);
		prof_impl_add(&work->bytes, bytes);
		PROF_IMPL_STORE(work->has_credit, true);
		profi_touch(log, node);
	}
}

static void credit_work(struct profi_log *log, struct profi_node *guest)
{
	for (struct profi_node *node = guest->parent; node->event; node = node->parent)
		if (guest->head.key & PROFI_KEY_COUNTS)
			profi_counts_share(log, node, guest);
	profi_place_credit(log, prof_impl_real(guest->head.open_flops), guest->head.open_bytes);
	guest->head.key = PROFI_KEY_NO_CALL;
	PROF_IMPL_STORE(guest->head.open_flops, 0);
	PROF_IMPL_STORE(guest->head.open_bytes, 0);
	for (unsigned id = 0; profi_extras(guest)->counts && id < PROFI_COUNT_KINDS; id++)
		PROF_IMPL_STORE(profi_extras(guest)->counts->open[id], 0);
}

static void tell_of_visit(struct profi_log *log, bool begins)
{
	if (PROFI_LOAD(profi_registry.counter_count))
		PROFI_TELL(visits_place, (log, begins));
}

static void leave(struct profi_log *log, struct profi_node *guest)
{
	struct prof_impl_node *root = &profi_stage_of(log->head.stage)->root.head;

	tell_of_visit(log, false);
	if (guest->head.key != PROFI_KEY_NO_CALL)
		credit_work(log, guest);
	prof_impl_add(&root->child_ticks, guest->head.child_ticks);
	PROF_IMPL_STORE(guest->head.child_ticks, 0);
	PROF_IMPL_STORE(log->head.top, root);
	log->guest = NULL;
}

static int go(struct profi_log *log, const struct profi_place *place)
{
	const struct profi_place *call = place && !place->event ? place->parent : place;
	struct profi_node *guest;

	profi_log_sync(log);
	if (log->listed)
		profi_wall_settle(log, false);
	if (profi_top(log)->event)
		return -EBUSY;
	profi_before_leaving(log);
	if (log->guest)
		leave(log, log->guest);
	log->place = place;
	if (profi_stage_of(log->head.stage)->name != profi_stage_wanted(log))
		profi_stage_settle(log);
	if (!call)
		return 0;
	guest = guest_at(log, call);
	if (!guest)
		return -ENOMEM;
	log->guest = guest;
	profi_touch(log, guest);
	PROF_IMPL_STORE(log->head.top, &guest->head);
	tell_of_visit(log, true);
	return 0;
}

int profi_place_go(struct profi_log *log, const struct profi_place *place)
{
	uint64_t begun = profi_stretch_begin(log);
	int error = go(log, place);

	profi_stretch_end(log, begun);
	return error;
}

void profi_mark_partial(void)
{
	struct profi_node *node = profi_top(profi_registry.main_log);

	if (!node->event || PROFI_LOAD(node->is_partial))
		return;
	profi_lock();
	/* Bounded, since the owner may be moving its frames. */
	for (int steps = 0; node->event && steps < PROFI_MAX_DEPTH; steps++) {
		PROF_IMPL_STORE(node->is_partial, true);
		profi_count_edit(node);
		node = node->is_folded ? profi_below(node) : profi_caller(node);
	}
	profi_registry.edits++;
	profi_unlock();
}
