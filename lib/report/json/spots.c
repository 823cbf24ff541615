/* SPDX-License-Identifier: MIT */
/* Hot spots, and the callers of MPI. */
#include "report/json/parallel.h"
#include "report/json/values.h"

static void put_optional_text(struct profi_sink *sink, const char *key, const char *text)
{
	if (text) {
		profi_json_put_text(sink, ", ", key, text);
		return;
	}
	put_key(sink, ", ", key);
	profi_put(sink, "null");
}

static void put_spot(struct profi_sink *sink, enum profi_spot_kind kind,
		     const struct profi_named_spot *spot)
{
	const struct profi_spot_figures *figures = &spot->figures;

	profi_json_put_text(sink, "{", "stage", spot->stage);
	put_optional_text(sink, "event", spot->event);
	put_optional_text(sink, "function", spot->function);
	put_optional_text(sink, "file", spot->file);
	if (figures->line)
		put_count(sink, "line", figures->line);
	else
		profi_put(sink, ", \"line\": null");
	put_optional_text(sink, "library", spot->library);
	if (figures->offset)
		put_count(sink, "offset", figures->offset);
	put_count(sink, kind == PROFI_HOT_SPOT ? "samples" : "calls", figures->count);
	put_seconds(sink, "time_s", figures->ns);
	put_count(sink, kind == PROFI_HOT_SPOT ? "line_samples" : "bytes",
		  kind == PROFI_HOT_SPOT ? figures->line_count : figures->bytes);
	put_count(sink, "threads", figures->threads);
	put_seconds(sink, "max_thread_s", figures->max_thread_ns);
	put_count(sink, "ranks", figures->ranks);
	put_seconds(sink, "min_rank_s", figures->min_rank_ns);
	put_seconds(sink, "max_rank_s", figures->max_rank_ns);
	profi_put_char(sink, '}');
}

void profi_json_put_spots(struct profi_sink *sink, const struct profi_order *order)
{
	for (enum profi_spot_kind kind = 0; kind < PROFI_SPOT_KINDS; kind++) {
		const uint32_t count = profi_spots_of(order->profile, kind)->count;

		if (!count)
			continue;
		put_key(sink, ",\n ", kind == PROFI_HOT_SPOT ? "hotspots" : "mpi_callers");
		for (uint32_t i = 0; i < count; i++) {
			const struct profi_named_spot spot =
				profi_spot_named(order->profile, &order->spots[kind].spots[i]);

			profi_put(sink, i ? ",\n  " : "[\n  ");
			put_spot(sink, kind, &spot);
		}
		profi_put(sink, "\n ]");
	}
}
