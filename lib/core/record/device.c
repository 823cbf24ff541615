/* SPDX-License-Identifier: MIT */
#include "core/record/device.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "core/log/changes.h"
#include "core/state/observer.h"

/* No command runs for a month; such a figure comes from a timestamp that was never set. */
#define LONGEST_NS (UINT64_C(30) * 86400 * 1000000000)

/* After an overlap the open calls are not the innermost one's ancestors, so the ticket lists them.
 */
static bool list_nodes(struct profi_ticket *ticket)
{
	const struct profi_log *log = ticket->log;
	size_t count = 2;

	for (const struct profi_node *node = profi_top(log); node->event; node = profi_below(node))
		count++;
	ticket->nodes = calloc(count, sizeof(struct profi_node *));
	if (!ticket->nodes)
		return false;
	count = 0;
	if (ticket->own)
		ticket->nodes[count++] = ticket->own;
	for (struct profi_node *node = profi_top(log); node->event; node = profi_below(node))
		ticket->nodes[count++] = node;
	return true;
}

/* The ticket's nodes in turn, and then NULL. */
static struct profi_node *next_node(const struct profi_ticket *ticket,
				    const struct profi_node *previous, size_t position)
{
	struct profi_node *node = previous ? previous->parent : ticket->innermost;

	if (ticket->nodes)
		return ticket->nodes[position];
	return node->event ? node : NULL;
}

#define FOR_EACH_NODE(node, ticket) \
	size_t position = 0;        \
	for (struct profi_node * (node) = NULL; ((node) = next_node(ticket, node, position++));)

static bool make_sums(const struct profi_ticket *ticket)
{
	struct profi_arena *arena = &ticket->log->arena;
	struct profi_stage_log *stage = ticket->stage;

	FOR_EACH_NODE (node, ticket) {
		profi_touch(ticket->log, node);
		if (!PROFI_NEED(arena, node, device))
			return false;
	}
	if (!stage->device)
		PROF_IMPL_STORE(stage->device, profi_arena_take(arena, sizeof *stage->device));
	return stage->device && PROFI_NEED(arena, &stage->root, device);
}

int profi_device_open(struct prof_impl_log *self, prof_event_t event, struct profi_ticket *ticket)
{
	const struct profi_log *log = profi_log_of(self);
	int error = profi_ticket_open(self, event, ticket);

	if (error)
		return error;
	ticket->opened_ns = profi_observers.hear_calls ? profi_monotonic_ns() : 0;
	if ((log->has_overlapped && !list_nodes(ticket)) || !make_sums(ticket)) {
		profi_problem_no_memory(ticket->event->text);
		profi_ticket_close(ticket);
		return -ENOMEM;
	}
	return 0;
}

static void add_sums(struct profi_device_sums *sums, const struct profi_device_sums *amounts)
{
	/* prof_zero_flops may have come between a charge and its refund. */
	double flops = sums->flops + amounts->flops > 0 ? sums->flops + amounts->flops : 0;

	prof_impl_add(&sums->sequence, 1);
	prof_impl_add(&sums->calls, amounts->calls);
	prof_impl_add(&sums->ns, amounts->ns);
	prof_impl_add(&sums->queued_ns, amounts->queued_ns);
	prof_impl_add(&sums->bytes, amounts->bytes);
	prof_impl_add(&sums->transfer_ns, amounts->transfer_ns);
	__atomic_store(&sums->flops, &flops, __ATOMIC_RELEASE);
	PROF_IMPL_STORE(sums->sequence, sums->sequence + 1);
}

/* A refund is the same sum in modular arithmetic. */
static void apply(const struct profi_ticket *ticket, const struct profi_device_work *work,
		  bool is_refund)
{
	uint64_t sign = is_refund ? UINT64_MAX : 1, ns = work->end_ns - work->start_ns;
	const struct profi_device_sums amounts = {
		0,
		sign,
		sign * ns,
		sign * profi_since(work->start_ns, work->queued_ns),
		sign * work->bytes,
		work->bytes ? sign * ns : 0,
		is_refund ? -work->flops : work->flops};

	profi_lock();
	/* Work from before a reset or a fork is forgotten with all else. */
	if (ticket->resets == profi_registry.resets) {
		profi_registry.edits++;
		FOR_EACH_NODE (node, ticket) {
			add_sums(profi_extras(node)->device, &amounts);
			profi_count_edit(node);
		}
		profi_count_edit(&ticket->stage->root);
		add_sums(ticket->stage->device, &amounts);
		if (!ticket->innermost->event)
			add_sums(profi_extras(&ticket->stage->root)->device, &amounts);
		PROFI_TELL(device, (ticket, work, is_refund));
	}
	profi_unlock();
}

int profi_device_charge(const struct profi_ticket *ticket, const struct profi_device_work *work)
{
	struct profi_device_work checked = *work;
	uint64_t flops = prof_impl_bits(work->flops);

	if (!ticket->log)
		return -EINVAL;
	if (work->end_ns < work->start_ns || work->end_ns - work->start_ns > LONGEST_NS) {
		profi_problem(PROFI_DEVICE_BAD_TIME, ticket->event->text, NULL, 0,
			      "device work began at %" PRIu64 " ns and ended at %" PRIu64
			      " ns; it is dropped",
			      work->start_ns, work->end_ns);
		return -ERANGE;
	}
	if (flops >= PROF_IMPL_FLOPS_END && flops != prof_impl_bits(-0.0)) {
		profi_problem(PROFI_BAD_FLOPS, ticket->event->text, NULL, 0,
			      "%g is not a number of flops, and is ignored", work->flops);
		checked.flops = 0;
	}
	apply(ticket, &checked, false);
	return 0;
}

void profi_device_refund(const struct profi_ticket *ticket, const struct profi_device_work *work)
{
	struct profi_device_work checked = *work;

	if (prof_impl_bits(work->flops) >= PROF_IMPL_FLOPS_END)
		checked.flops = 0;
	if (ticket->log)
		apply(ticket, &checked, true);
}

void profi_device_to_values(const struct profi_device_sums *sums, union profi_value *values)
{
	if (!sums)
		return;
	values[PROFI_DEVICE_CALLS].count += sums->calls;
	values[PROFI_DEVICE_TIME].count += sums->ns;
	values[PROFI_DEVICE_QUEUED].count += sums->queued_ns;
	values[PROFI_DEVICE_BYTES].count += sums->bytes;
	values[PROFI_DEVICE_TRANSFER].count += sums->transfer_ns;
	values[PROFI_DEVICE_FLOPS].real += sums->flops;
}
