/* SPDX-License-Identifier: MIT */
/* One file that needs no other: the profile as JSON, and the script and style that show it. */
#include <errno.h>

#include "analysis/own_time.h"
#include "base/heap.h"
#include "report/html/page.h"
#include "report/writer.h"

#define STYLE ((const char *)profi_page_style)
#define SCRIPT ((const char *)profi_page_script)

static void put_head(struct profi_sink *sink)
{
	profi_put(sink,
		  "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
		  "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
		  "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; "
		  "style-src ");
	profi_put(sink, profi_page_style_hash);
	profi_put(sink, "; script-src ");
	profi_put(sink, profi_page_script_hash);
	profi_put(sink,
		  "\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
		  "<title>Profile</title>\n<style>");
	profi_put(sink, STYLE);
	profi_put(sink, "</style>\n<body>\n<p id=\"unread\">This report is still loading, or "
			"JavaScript is off, or the file is not whole.</p>\n");
}

/* Only a "<" can end a script element. JSON has it only in strings, where an escape will do. */
static void put_inert(struct profi_sink *sink, const char *json, size_t length)
{
	const char *end = json + length, *bracket;

	while ((bracket = memchr(json, '<', (size_t)(end - json)))) {
		profi_put_bytes(sink, json, (size_t)(bracket - json));
		profi_put(sink, "\\u003c");
		json = bracket + 1;
	}
	profi_put_bytes(sink, json, (size_t)(end - json));
}

static int put_data(struct profi_sink *sink, const struct profi_order *order, const char *id,
		    int (*write_json)(struct profi_sink *, const struct profi_order *))
{
	struct profi_sink json;
	int error = profi_sink_open(&json, -1);

	if (error)
		return error;
	error = write_json(&json, order);
	if (!json.error)
		json.error = error;
	profi_put(sink, "<script type=\"application/json\" id=\"");
	profi_put(sink, id);
	profi_put(sink, "\">\n");
	if (!json.error)
		put_inert(sink, json.data, json.length);
	profi_put(sink, "</script>\n");
	return profi_sink_close(&json);
}

static void put_number(struct profi_sink *sink, const char *before, double number)
{
	profi_put(sink, before);
	if (!profi_put_real(sink, number))
		profi_put(sink, "null");
}

static void put_times(struct profi_sink *sink, const struct profi_times *times)
{
	put_number(sink, "{\"whole_s\": ", times->whole_ns / 1e9);
	put_number(sink, ", \"mpi_s\": ", times->mpi_ns / 1e9);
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
		put_times(sink, &order->stages[i].times);
		profi_put_char(sink, ',');
		profi_put_seconds(sink, flame_ns[order->profile->paths.count + i]);
		profi_put_char(sink, ']');
	}
	profi_put_char(sink, ']');
}

/* What follows from the profile, so that the page agrees with the other formats. See profile.js. */
static int write_analysis(struct profi_sink *sink, const struct profi_order *order)
{
	uint64_t *flame_ns = profi_flame_own_ns(order);

	if (!flame_ns)
		return -ENOMEM;
	profi_put(sink, order->goes_by_wall ? "{\"goesByWall\": true, " : "{");
	profi_put(sink, "\"times\": ");
	put_times(sink, &order->times);
	put_rows(sink, order, flame_ns);
	profi_put(sink, "}\n");
	profi_free(flame_ns);
	return 0;
}

int profi_write_html(struct profi_sink *sink, const struct profi_order *order)
{
	int error;

	put_head(sink);
	error = put_data(sink, order, "profile-data", profi_write_json);
	if (!error)
		error = put_data(sink, order, "analysis-data", write_analysis);
	if (error)
		return error;
	profi_put(sink, "<script type=\"module\">");
	profi_put(sink, SCRIPT);
	profi_put(sink, "</script>\n</html>\n");
	return 0;
}
