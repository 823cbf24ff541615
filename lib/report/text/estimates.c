/* SPDX-License-Identifier: MIT */
/* The text report's list of the times that were estimated, with their intervals. */
#include "base/escape.h"
#include "base/units.h"
#include "report/text/text.h"

enum {
	MOST_ESTIMATES = 10
};

static void put_estimate(struct profi_paragraph *text, const struct profi_order *order,
			 const struct profi_row *row)
{
	const union profi_value *values = row->values;
	uint64_t calls = values[PROFI_CALLS].count;
	char name[PROFI_PAGE_BYTES];

	profi_clip(name, sizeof name, profi_text(order->profile, row->name), PROFI_NAME_COLUMNS);
	profi_paragraph_add(text, "", "  \"%s\"", name);
	profi_clip(name, sizeof name, profi_text(order->profile, row->stage), PROFI_NAME_COLUMNS);
	if (order->stage_count > 1)
		profi_paragraph_add(text, "", "in stage \"%s\"", name);
	profi_paragraph_add(text, ":", "%s +- %s",
			    profi_figure_time((double)values[PROFI_TIME].count).text,
			    profi_figure_time(values[PROFI_TIME_ERROR].real * 1e9).text);
	profi_paragraph_add(
		text, ",", "from %s of %s calls",
		profi_figure_count(calls - profi_min(calls, values[PROFI_UNTIMED_CALLS].count))
			.text,
		profi_figure_count(calls).text);
	profi_paragraph_end(text);
}

void profi_estimates_put(struct profi_paragraph *text, const struct profi_order *order)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < order->event_count; i++) {
		const struct profi_row *row = profi_order_event(order, i);

		if (!row->values[PROFI_UNTIMED_CALLS].count || ++count > MOST_ESTIMATES)
			continue;
		if (count == 1)
			profi_put(text->sink, "\nEstimated times, with 95% intervals\n");
		put_estimate(text, order, row);
	}
	if (count <= MOST_ESTIMATES)
		return;
	profi_paragraph_add(text, "", "  (%s more; a .json output lists them all)",
			    profi_figure_count(count - MOST_ESTIMATES).text);
	profi_paragraph_end(text);
}
