/* SPDX-License-Identifier: MIT */
#include "profile/spots.h"

#include <errno.h>

#include "base/hash.h"

struct profi_named_spot profi_spot_named(const struct profi_profile *profile,
					 const struct profi_spot *spot)
{
	return (struct profi_named_spot){
		profi_text(profile, spot->stage),    profi_text(profile, spot->event),
		profi_text(profile, spot->function), profi_text(profile, spot->library),
		profi_text(profile, spot->file),     spot->figures};
}

/* Static functions of different files may have one name. */
static bool is_same(enum profi_spot_kind kind, const struct profi_spot *a,
		    const struct profi_spot *b)
{
	return a->function == b->function && a->library == b->library && a->file == b->file &&
	       (kind == PROFI_HOT_SPOT ||
		(a->figures.line == b->figures.line && a->figures.offset == b->figures.offset));
}

/* The rest only keeps the order of a merge from mattering. */
static bool has_busier_line(const struct profi_spot_figures *a, const struct profi_spot_figures *b)
{
	if (a->line_count != b->line_count)
		return a->line_count > b->line_count;
	return a->line != b->line ? a->line < b->line : a->offset < b->offset;
}

static void add_figures(struct profi_spot_figures *sum, const struct profi_spot_figures *part,
			bool is_of_another_run)
{
	sum->count += part->count;
	sum->ns += part->ns;
	sum->bytes += part->bytes;
	if (is_of_another_run) {
		sum->threads = profi_max(sum->threads, part->threads);
		sum->ranks = profi_max(sum->ranks, part->ranks);
		sum->max_thread_ns += part->max_thread_ns;
		sum->min_rank_ns += part->min_rank_ns;
		sum->max_rank_ns += part->max_rank_ns;
	} else {
		sum->threads += part->threads;
		sum->ranks += part->ranks;
		sum->max_thread_ns = profi_max(sum->max_thread_ns, part->max_thread_ns);
		sum->min_rank_ns = profi_min(sum->min_rank_ns, part->min_rank_ns);
		sum->max_rank_ns = profi_max(sum->max_rank_ns, part->max_rank_ns);
	}
}

static bool intern_names(struct profi_profile *profile, const struct profi_named_spot *named,
			 struct profi_spot *spot)
{
	return profi_profile_intern(profile, named->stage, &spot->stage) &&
	       profi_profile_intern(profile, named->event, &spot->event) &&
	       profi_profile_intern(profile, named->function, &spot->function) &&
	       profi_profile_intern(profile, named->library, &spot->library) &&
	       profi_profile_intern(profile, named->file, &spot->file);
}

int profi_profile_add_spot(struct profi_profile *profile, enum profi_spot_kind kind,
			   const struct profi_named_spot *spot, bool is_of_another_run)
{
	struct profi_table *table = (struct profi_table *)profi_spots_of(profile, kind);
	struct profi_spot part = {.figures = spot->figures}, *sum;
	uint32_t before = table->count;

	if (!intern_names(profile, spot, &part))
		return -ENOMEM;
	part.hash = (uint32_t)profi_hash_mix(
		(uint64_t)part.function << 32 | part.library,
		kind == PROFI_CALLER ? part.figures.line + part.figures.offset : 0);
	while ((sum = profi_table_get(table, sizeof part,
				      (uint32_t[]){part.stage, part.event, part.hash})) &&
	       table->count == before && !is_same(kind, sum, &part))
		part.hash++;
	if (!sum)
		return -ENOMEM;
	if (table->count != before) {
		*sum = part;
		return 0;
	}
	add_figures(&sum->figures, &part.figures, is_of_another_run);
	if (has_busier_line(&part.figures, &sum->figures)) {
		sum->figures.line = part.figures.line;
		sum->figures.offset = part.figures.offset;
		sum->figures.line_count = part.figures.line_count;
	}
	return 0;
}

int profi_spots_merge(struct profi_profile *into, const struct profi_profile *from,
		      bool is_another_run)
{
	for (enum profi_spot_kind kind = 0; kind < PROFI_SPOT_KINDS; kind++) {
		PROFI_EACH_ITEM (const struct profi_spot, spot, *profi_spots_of(from, kind)) {
			const struct profi_named_spot named = profi_spot_named(from, spot);

			if (profi_profile_add_spot(into, kind, &named, is_another_run))
				return -ENOMEM;
		}
	}
	return 0;
}
