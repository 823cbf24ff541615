/* SPDX-License-Identifier: MIT */
#include "analysis/findings/search.h"

#include <string.h>

#include "profile/programs.h"

#define EXPLAINING_PART 0.8

enum {
	NAME_COLUMNS = 48,
	NAME_BYTES = 128,
};

struct profi_finding *profi_finding_add(struct profi_search *search, const char *kind,
					const struct profi_row *cause, double saves_ns)
{
	struct profi_findings *found = search->found;
	uint32_t at = (uint32_t)profi_min(found->count, PROFI_MOST_FINDINGS - 1);

	found->count = at + 1;
	for (; at && found->items[at - 1].saves_ns < saves_ns; at--)
		found->items[at] = found->items[at - 1];
	found->items[at] = (struct profi_finding){
		kind, cause ? profi_text(search->order->profile, cause->stage) : NULL,
		cause ? profi_text(search->order->profile, cause->name) : NULL, PROFI_NONE,
		.saves_ns = saves_ns < search->run_ns ? saves_ns : search->run_ns};
	return &found->items[at];
}

void profi_finding_say(struct profi_finding *finding, const char *format, ...)
{
	size_t length = strlen(finding->text);
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(finding->text + length, sizeof finding->text - length, format, arguments);
	va_end(arguments);
}

void profi_finding_advise(const struct profi_search *search, struct profi_finding *finding,
			  const char *remedy)
{
	profi_finding_say(
		finding, " %s would save about %s (%s of the run).", remedy,
		profi_figure_time(finding->saves_ns).text,
		profi_figure_share(finding->saves_ns, (double)search->order->summary.elapsed_ns)
			.text);
}

struct profi_phrase profi_row_title(const struct profi_search *search, const struct profi_row *row)
{
	const struct profi_profile *profile = search->order->profile;
	char name[NAME_BYTES], stage[NAME_BYTES];

	profi_clip(stage, sizeof stage, profi_text(profile, row->stage), NAME_COLUMNS);
	if (row->kind != PROFI_ROW_EVENT)
		return profi_phrase_of("stage \"%s\"", stage);
	profi_clip(name, sizeof name, profi_text(profile, row->name), NAME_COLUMNS);
	return search->order->stage_count > 1
		       ? profi_phrase_of("\"%s\" (stage \"%s\")", name, stage)
		       : profi_phrase_of("\"%s\"", name);
}

/* The tree does not say what lies around a stage. */
static bool may_be_inside(const struct profi_profile *profile, const struct profi_row *row,
			  const struct profi_row *outer)
{
	const struct profi_path *paths = profile->paths.items;

	PROFI_EACH_ITEM (const struct profi_path, path, profile->paths)
		for (uint32_t at = path->parent;
		     path->stage == row->stage && path->name == row->name && at != PROFI_NONE;
		     at = paths[at].parent)
			if (paths[at].name == outer->name)
				return true;
	return row->stage != outer->stage || profile->sorting.is_flat;
}

const struct profi_row *profi_innermost(const struct profi_search *search, profi_measure measure,
					const void *arg, double least)
{
	const struct profi_order *order = search->order;
	const struct profi_row *chosen = NULL;
	double most = 0;

	/* Mostly none has enough, and it is much quicker to see that in the order of memory. */
	PROFI_EACH_ITEM (const struct profi_row, row, order->profile->rows)
		if (row->kind == PROFI_ROW_EVENT)
			most = profi_larger(measure(search, row, arg), most);
	if (most <= 0 || most < least)
		return NULL;
	for (uint32_t i = 0; !chosen && i < order->event_count; i++)
		if (measure(search, profi_order_event(order, i), arg) >= most)
			chosen = profi_order_event(order, i);
	for (uint32_t i = 0; chosen && i < order->event_count; i++) {
		const struct profi_row *row = profi_order_event(order, i);

		if (profi_figure_of(row, PROFI_WALL) < profi_figure_of(chosen, PROFI_WALL) &&
		    measure(search, row, arg) >= EXPLAINING_PART * most &&
		    may_be_inside(order->profile, row, chosen))
			chosen = row;
	}
	return chosen;
}

double profi_ranks_of(const struct profi_search *search, const struct profi_row *row)
{
	const struct profi_profile *profile = search->order->profile;

	return (double)profi_max(
		profi_profile_is_coupled(profile)
			? profi_stage_ranks(profile, profi_text(profile, row->stage))
			: search->order->summary.ranks,
		1);
}

bool profi_name_begins(const struct profi_search *search, const struct profi_row *row,
		       const char *start)
{
	return strncmp(profi_text(search->order->profile, row->name), start, strlen(start)) == 0;
}
