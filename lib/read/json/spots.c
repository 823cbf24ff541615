/* SPDX-License-Identifier: MIT */
/* Hot spots, and the callers of MPI, from JSON. */
#include "profile/spots.h"
#include "read/json/fields.h"

static const char *optional_name(struct profi_json_reader *in, const json_t *object,
				 const char *key)
{
	return profi_member(object, key) ? profi_json_name(in, object, key) : NULL;
}

static void read_spot(struct profi_json_reader *in, const json_t *object, enum profi_spot_kind kind)
{
	struct profi_named_spot spot = {.stage = profi_json_stage(in, object)};
	struct profi_spot_figures *figures = &spot.figures;

	spot.event = optional_name(in, object, "event");
	spot.function = optional_name(in, object, "function");
	spot.library = optional_name(in, object, "library");
	spot.file = optional_name(in, object, "file");
	figures->count = profi_json_count(in, object, kind == PROFI_HOT_SPOT ? "samples" : "calls");
	figures->ns = profi_json_ns(in, object, "time_s");
	figures->bytes = profi_json_count(in, object, "bytes");
	figures->threads = profi_json_count(in, object, "threads");
	figures->max_thread_ns = profi_json_ns(in, object, "max_thread_s");
	figures->ranks = profi_json_count(in, object, "ranks");
	figures->min_rank_ns = profi_json_ns(in, object, "min_rank_s");
	figures->max_rank_ns = profi_json_ns(in, object, "max_rank_s");
	figures->line = profi_json_count(in, object, "line");
	figures->offset = profi_json_count(in, object, "offset");
	figures->line_count = profi_json_count(in, object, "line_samples");
	if (!in->has_failed)
		profi_require_memory(in,
				     profi_profile_add_spot(in->profile, kind, &spot, false) == 0);
}

void profi_json_read_hot_spot(struct profi_json_reader *in, const json_t *object)
{
	read_spot(in, object, PROFI_HOT_SPOT);
}

void profi_json_read_caller(struct profi_json_reader *in, const json_t *object)
{
	read_spot(in, object, PROFI_CALLER);
}
