/* SPDX-License-Identifier: MIT */
/* The report as a page, which holds the whole profile. */
#include <errno.h>

#include "analysis/efficiency.h"
#include "analysis/own_time.h"
#include "base/heap.h"
#include "report/html/page.h"
#include "report/writer.h"

extern const struct profi_page profi_report_page;

static void put_number(struct profi_sink *sink, const char *before, double number)
{
	profi_put(sink, before);
	if (!profi_put_real(sink, number))
		profi_put(sink, "null");
}

static void put_times(struct profi_sink *sink, const struct profi_times *times,
		      struct profi_efficiency efficiency)
{
	put_number(sink, "{\"whole_s\": ", times->whole_ns / 1e9);
	put_number(sink, ", \"mpi_s\": ", times->mpi_ns / 1e9);
	put_number(sink, ", \"offered_s\": ", efficiency.ranks * efficiency.time_ns / 1e9);
	profi_put(sink, times->mpi_may_be_less ? ", \"mpiMayBeLess\": true}" : "}");
}

/* Opens an element of an array with the figures that events and paths have in common. */
static void put_shared(struct profi_sink *sink, const struct profi_order *order, bool is_first,
		       uint32_t name, const union profi_value *values, uint32_t flags)
{
	profi_put(sink, is_first ? "[" : ",\n[");
	profi_put_seconds(sink, profi_wall_sum_ns(values, flags));
	put_number(sink, ",",
		   profi_thread_imbalance(order, profi_text(order->profile, name), values, flags));
	profi_put_char(sink, ',');
}

static void put_rows(struct profi_sink *sink, const struct profi_order *order,
		     const uint64_t *flame_ns)
{
	profi_put(sink, ",\n\"events\": [");
	for (uint32_t i = 0; i < order->event_count; i++) {
		const struct profi_row *row = profi_order_event(order, i);

		put_shared(sink, order, i == 0, row->name, row->values, row->flags);
		profi_put_seconds(sink, profi_own_wall_ns(order, row));
		put_number(sink, ",", profi_event_mpi_share(order, i));
		profi_put_char(sink, ']');
	}
	profi_put(sink, "],\n\"tree\": [");
	for (uint32_t i = 0; i < order->profile->paths.count; i++) {
		const struct profi_path *path = profi_order_path(order, i);

		put_shared(sink, order, i == 0, path->name, path->values, path->flags);
		profi_put_seconds(sink, flame_ns[i]);
		profi_put_char(sink, ']');
	}
	profi_put(sink, "],\n\"stages\": [");
	for (uint32_t i = 0; i < order->stage_count; i++) {
		profi_put(sink, i ? ",\n[" : "[");
		put_times(sink, &order->stages[i].times,
			  profi_stage_efficiency(order, &order->stages[i]));
		profi_put_char(sink, ',');
		profi_put_seconds(sink, flame_ns[order->profile->paths.count + i]);
		profi_put_char(sink, ']');
	}
	profi_put_char(sink, ']');
}

/* What follows from the profile, so that the page agrees with the other formats. See profile.js. */
static int write_analysis(struct profi_sink *sink, const void *data)
{
	const struct profi_order *order = data;
	uint64_t *flame_ns = profi_flame_own_ns(order);

	if (!flame_ns)
		return -ENOMEM;
	profi_put(sink, order->goes_by_wall ? "{\"goesByWall\": true, " : "{");
	profi_put(sink, "\"times\": ");
	put_times(sink, &order->times, profi_run_efficiency(order));
	put_rows(sink, order, flame_ns);
	profi_put(sink, "}\n");
	profi_free(flame_ns);
	return 0;
}

static int write_profile(struct profi_sink *sink, const void *order)
{
	return profi_write_json(sink, order);
}

int profi_write_html(struct profi_sink *sink, const struct profi_order *order)
{
	int error;

	profi_page_begin(sink, &profi_report_page, "Profile");
	error = profi_page_put_data(sink, "profile-data", write_profile, order);
	if (!error)
		error = profi_page_put_data(sink, "analysis-data", write_analysis, order);
	if (!error)
		profi_page_end(sink, &profi_report_page);
	return error;
}
