/* SPDX-License-Identifier: MIT */
#include "analysis/scale/accounts.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/efficiency.h"
#include "analysis/own_time.h"
#include "analysis/shares.h"
#include "base/heap.h"

#define WHOLE 0.98 /* of its own wall time, for a frame that no sibling has narrowed */

struct books {
	const struct profi_order *order;
	struct profi_scale_account *accounts;
	const struct profi_row *stage; /* that is being worked on */
};

static struct profi_scale_account *account_of(const struct books *books,
					      const struct profi_row *row)
{
	return &books->accounts[row - (const struct profi_row *)books->order->profile->rows.items];
}

/* NULL for the paths that are not listed apart. */
static const struct profi_row *row_of_node(const struct profi_order *order, uint32_t node)
{
	const struct profi_path *path = profi_order_path(order, node);

	return profi_profile_event(order->profile, path->stage, path->name);
}

static const struct profi_row *caller_of(const struct books *books, uint32_t node)
{
	uint32_t parent = books->order->nodes[node].parent;
	const struct profi_row *row =
		parent == PROFI_NONE ? NULL : row_of_node(books->order, parent);

	return row ? row : books->stage;
}

bool profi_scale_name_begins(const struct profi_profile *run, const struct profi_row *row,
			     const char *prefix)
{
	return strncmp(profi_text(run, row->name), prefix, strlen(prefix)) == 0;
}

/* Threads only wait in these, for the work of the region around them. */
static bool is_team_wait(const struct profi_profile *run, const struct profi_row *row)
{
	return profi_scale_name_begins(run, row, "omp wait barrier") ||
	       profi_scale_name_begins(run, row, "omp wait task") ||
	       profi_scale_name_begins(run, row, "omp imbalance");
}

/* Where threads took each other's place, the main one counts only if it must have taken part. */
uint64_t profi_scale_width(const struct profi_profile *run, const struct profi_row *row)
{
	const union profi_value *values = row->values;
	uint64_t threads =
		profi_rounded_ratio(values[PROFI_THREADS].count, values[PROFI_RANKS].count);
	const char *text = threads > 1 ? profi_profile_find_metadata(run, "threads_at_once") : NULL;
	uint64_t at_once = text ? strtoull(text, NULL, 10) : 0;

	if (at_once < 2 || threads < at_once)
		return profi_max(threads, 1);
	return at_once - (profi_rounded_ratio(values[PROFI_TIME].count,
					      values[PROFI_RANK_TIME].count) < at_once);
}

static double per_thread(const struct profi_order *order, const struct profi_row *row,
			 enum profi_metric_id id)
{
	return profi_figure_of(row, id) / (double)profi_scale_width(order->profile, row);
}

/* This and the next include nested events. */
static double lead_in(const struct profi_row *row, double ranks)
{
	return profi_larger(0, profi_figure_of(row, PROFI_MAX_WORK) * ranks -
				       profi_figure_of(row, PROFI_WORK));
}

static double idle_in(const struct profi_order *order, const struct profi_row *row)
{
	const struct profi_team_times team =
		profi_team_times(row->values, profi_figure_of(row, PROFI_WORK));
	const char *name = profi_text(order->profile, row->name);

	if (team.offered_ns > 0)
		return team.time_ns * (1 - profi_part_of(team.work_ns, team.offered_ns));
	if (!name || profi_thread_imbalance(order, name, row->values, row->flags) == 0)
		return 0;
	return profi_figure_of(row, PROFI_RANK_TIME) - per_thread(order, row, PROFI_TIME);
}

static void open_account(const struct books *books, const struct profi_row *row, double ranks)
{
	*account_of(books, row) = (struct profi_scale_account){
		.own_ns = books->order->goes_by_wall ? 0 : profi_figure_of(row, PROFI_SELF),
		.lead_ns = lead_in(row, ranks),
		.idle_ns = idle_in(books->order, row),
		.ranks = ranks,
	};
}

/* A barrier's caller answers for it, in place of the region whose idle time holds it. */
static void hand_over_barrier(const struct books *books, uint32_t node, double ns)
{
	const struct profi_order *order = books->order;

	account_of(books, caller_of(books, node))->idle_ns += ns;
	account_of(books, caller_of(books, node))->barrier_ns += ns;
	for (; node != PROFI_NONE; node = order->nodes[node].parent) {
		if (caller_of(books, node)->values[PROFI_TEAM_TIME].count) {
			account_of(books, caller_of(books, node))->idle_ns -= ns;
			return;
		}
	}
}

/* Takes what a path has out of its caller's account, which so never answers for its children. */
static void settle_node(const struct books *books, uint32_t node, double frame_ns)
{
	const struct profi_order *order = books->order;
	const struct profi_row *row = row_of_node(order, node);
	struct profi_scale_account *caller = account_of(books, caller_of(books, node));
	double share =
		row ? profi_part_of((double)profi_order_path(order, node)->values[PROFI_TIME].count,
				    profi_figure_of(row, PROFI_TIME))
		    : 0;

	if (row && !is_team_wait(order->profile, row)) {
		account_of(books, row)->own_ns += frame_ns;
		caller->lead_ns -= share * lead_in(row, caller->ranks);
		caller->idle_ns -= share * idle_in(order, row);
		return;
	}
	caller->own_ns += frame_ns;
	if (row && order->goes_by_wall)
		hand_over_barrier(books, node, share * per_thread(order, row, PROFI_SELF));
}

/*
 * A flame graph narrows alike all that ran side by side, which would feign losses. Such an event
 * gets its mean thread's time and its longest thread's lead, and its caller the difference.
 */
static void resize(const struct books *books, uint32_t node)
{
	const struct profi_order *order = books->order;
	const struct profi_row *row = row_of_node(order, node);
	struct profi_scale_account *account, *caller = account_of(books, caller_of(books, node));
	double wall_ns, idle_ns, ns;

	if (!row || is_team_wait(order->profile, row))
		return;
	account = account_of(books, row);
	wall_ns = (double)profi_own_wall_ns(order, row);
	if (account->is_resized || account->own_ns >= WHOLE * wall_ns)
		return;
	idle_ns =
		profi_clamped(account->idle_ns, profi_figure_of(row, PROFI_MAX_THREAD) *
								profi_figure_of(row, PROFI_RANKS) -
							per_thread(order, row, PROFI_TIME));
	ns = profi_smaller(wall_ns, per_thread(order, row, PROFI_SELF) + idle_ns) +
	     account->barrier_ns;
	if (!caller->is_resized) {
		caller->own_ns += account->own_ns - ns;
		caller->idle_ns +=
			profi_larger(0, account->idle_ns - idle_ns - account->barrier_ns);
	}
	account->own_ns = ns;
	account->idle_ns = profi_smaller(account->idle_ns, idle_ns + account->barrier_ns);
	account->is_resized = true;
}

static void fill_stage(const struct books *books, const struct profi_stage_view *view,
		       const uint64_t *frames_ns)
{
	const struct profi_order *order = books->order;
	double rest_ns = (double)profi_wall_sum_ns(books->stage->values, books->stage->flags);

	open_account(books, books->stage, (double)view->ranks);
	for (uint32_t i = view->first_event; i < view->end_event; i++)
		open_account(books, profi_order_event(order, i), (double)view->ranks);
	for (uint32_t i = view->first_node; i < view->end_node; i++)
		settle_node(books, i, order->goes_by_wall ? (double)frames_ns[i] : 0);
	for (uint32_t i = view->first_node; order->goes_by_wall && i < view->end_node; i++)
		resize(books, i);
	for (uint32_t i = view->first_event; i < view->end_event; i++) {
		struct profi_scale_account *account =
			account_of(books, profi_order_event(order, i));

		account->own_ns = profi_larger(0, account->own_ns);
		rest_ns -= account->own_ns;
	}
	account_of(books, books->stage)->own_ns = profi_larger(0, rest_ns);
	account_of(books, books->stage)->overlap_ns = profi_larger(0, -rest_ns);
}

struct profi_scale_account *profi_scale_accounts(const struct profi_order *order)
{
	uint64_t *frames_ns = profi_flame_own_ns(order);
	struct books books = {order, NULL, NULL};

	if (frames_ns)
		books.accounts =
			calloc((size_t)order->profile->rows.count + 1, sizeof *books.accounts);
	for (uint32_t i = 0; books.accounts && i < order->stage_count; i++) {
		books.stage = profi_profile_find_row(order->profile, PROFI_ROW_STAGE,
						     order->stages[i].name, NULL);
		if (books.stage)
			fill_stage(&books, &order->stages[i], frames_ns);
	}
	profi_free(frames_ns);
	return books.accounts;
}
