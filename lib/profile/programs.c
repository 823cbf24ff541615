/* SPDX-License-Identifier: MIT */
#include "profile/programs.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/heap.h"
#include "profile/spots.h"

struct profi_program *profi_profile_program(struct profi_profile *profile, const char *file,
					    uint32_t fingerprint)
{
	const uint32_t key[3] = {profi_strings_get(&profile->strings, file), fingerprint};
	uint32_t before = profile->programs.count;
	struct profi_program *program =
		key[0] == PROFI_NONE ? NULL
				     : profi_table_get(&profile->programs, sizeof *program, key);

	if (program && profile->programs.count != before)
		program->name = program->file;
	return program;
}

int profi_program_add_ranks(struct profi_program *program, struct profi_rank_range range)
{
	size_t count = program->range_count, end = count, first;
	struct profi_rank_range *ranges = program->ranges;

	/* The room is a power of two. */
	if (!(count & (count - 1)))
		ranges = profi_realloc(ranges, (2 * count + 1) * sizeof *ranges);
	if (!ranges)
		return -ENOMEM;
	while (end && ranges[end - 1].first > (uint64_t)range.last + 1)
		end--;
	for (first = end; first && (uint64_t)ranges[first - 1].last + 1 >= range.first; first--) {
		range.first = (uint32_t)profi_min(range.first, ranges[first - 1].first);
		range.last = (uint32_t)profi_max(range.last, ranges[first - 1].last);
	}
	memmove(ranges + first + 1, ranges + end, (count - end) * sizeof *ranges);
	ranges[first] = range;
	program->ranges = ranges;
	program->range_count = (uint32_t)(count + 1 - (end - first));
	return 0;
}

int profi_profile_add_program(struct profi_profile *profile, const char *file, uint32_t fingerprint,
			      uint32_t rank)
{
	struct profi_program *program = profi_profile_program(profile, file, fingerprint);

	return program ? profi_program_add_ranks(program, (struct profi_rank_range){rank, rank})
		       : -ENOMEM;
}

static bool comes_before(const struct profi_profile *profile, const struct profi_program *a,
			 const struct profi_program *b)
{
	int order = profi_compare(a->range_count ? a->ranges->first : 0,
				  b->range_count ? b->ranges->first : 0);

	if (!order)
		order = strcmp(profi_text(profile, a->file), profi_text(profile, b->file));
	return order ? order < 0 : a->fingerprint < b->fingerprint;
}

const struct profi_program *profi_programs_next(const struct profi_profile *profile,
						const struct profi_program *previous)
{
	const struct profi_program *next = NULL;

	PROFI_EACH_ITEM (const struct profi_program, program, profile->programs)
		if ((!previous || comes_before(profile, previous, program)) &&
		    (!next || comes_before(profile, program, next)))
			next = program;
	return next;
}

uint64_t profi_program_ranks(const struct profi_program *program)
{
	uint64_t ranks = 0;

	for (uint32_t i = 0; i < program->range_count; i++)
		ranks += (uint64_t)program->ranges[i].last - program->ranges[i].first + 1;
	return ranks;
}

/* In a coupled profile. NULL for a stage that was stored without its program. */
static const struct profi_program *owner_of(const struct profi_profile *profile, const char *stage)
{
	PROFI_EACH_ITEM (const struct profi_program, program, profile->programs) {
		const char *name = profi_text(profile, program->name);

		if (strncmp(stage, name, strlen(name)) == 0 && stage[strlen(name)] == '/')
			return program;
	}
	return NULL;
}

uint64_t profi_stage_ranks(const struct profi_profile *profile, const char *stage)
{
	const struct profi_program *owner =
		profi_profile_is_coupled(profile) ? owner_of(profile, stage) : NULL;
	uint64_t all = profi_profile_summary(profile).ranks;

	return owner && owner->range_count ? profi_min(profi_program_ranks(owner), all) : all;
}

uint32_t profi_stage_first_rank(const struct profi_profile *profile, const char *stage)
{
	const struct profi_program *owner =
		profi_profile_is_coupled(profile) ? owner_of(profile, stage) : NULL;

	return owner && owner->range_count ? owner->ranges->first : 0;
}

const char *profi_stage_own_name(const struct profi_profile *profile, const char *stage)
{
	return profi_profile_is_coupled(profile) && owner_of(profile, stage)
		       ? strchr(stage, '/') + 1
		       : stage;
}

bool profi_programs_differ(const struct profi_profile *a, const struct profi_profile *b)
{
	const struct profi_program *of_a = a->programs.items, *of_b = b->programs.items;

	if (!a->programs.count || !b->programs.count)
		return false;
	return profi_profile_is_coupled(a) || profi_profile_is_coupled(b) ||
	       of_a->fingerprint != of_b->fingerprint ||
	       strcmp(profi_text(a, of_a->file), profi_text(b, of_b->file)) != 0;
}

static int add_ranks_of(struct profi_program *program, const struct profi_program *part)
{
	int error = program ? 0 : -ENOMEM;

	for (uint32_t i = 0; i < part->range_count && !error; i++)
		error = profi_program_add_ranks(program, part->ranges[i]);
	return error;
}

int profi_programs_list_ranks(struct profi_program *list, const struct profi_profile *profile)
{
	PROFI_EACH_ITEM (const struct profi_program, program, profile->programs)
		if (add_ranks_of(list, program))
			return -ENOMEM;
	return 0;
}

/* The number among the strings of the three texts joined, or PROFI_NONE without memory. */
static uint32_t joined(struct profi_profile *profile, const char *a, const char *b, const char *c)
{
	char *text = profi_malloc(strlen(a) + strlen(b) + strlen(c) + 1);
	uint32_t id = PROFI_NONE;

	if (text) {
		stpcpy(stpcpy(stpcpy(text, a), b), c);
		id = profi_strings_get(&profile->strings, text);
	}
	profi_free(text);
	return id;
}

static uint32_t name_for(struct profi_profile *profile, const struct profi_program *program)
{
	unsigned namesakes = 0, place = 1;
	char number[16];

	PROFI_EACH_ITEM (const struct profi_program, other, profile->programs) {
		namesakes += other->file == program->file;
		place += other->file == program->file && comes_before(profile, other, program);
	}
	if (namesakes == 1)
		return program->file;
	(void)snprintf(number, sizeof number, "%u", place);
	return joined(profile, profi_text(profile, program->file), "#", number);
}

struct renaming {
	struct profi_profile *profile;
	bool was_coupled; /* otherwise all stages are the first program's, and do not say so yet */
	uint32_t *names;  /* the new ones, by program */
	uint32_t *stages; /* the new ones plus one, by the old one's string; 0 until it is needed */
};

static uint32_t renamed(const struct renaming *renaming, uint32_t stage)
{
	struct profi_profile *profile = renaming->profile;
	const struct profi_program *programs = profile->programs.items;
	const char *text = profi_text(profile, stage);
	const struct profi_program *owner =
		renaming->was_coupled ? owner_of(profile, text) : programs;

	if (!owner)
		return stage;
	if (renaming->was_coupled)
		text += strlen(profi_text(profile, owner->name)) + 1;
	return joined(profile, profi_text(profile, renaming->names[owner - programs]), "/", text);
}

/* Each item begins with its stage. All are looked up before any changes, as that may fail. */
static bool find_stages(const struct renaming *renaming, const struct profi_table *table,
			size_t size)
{
	for (size_t i = 0; i < table->count; i++) {
		uint32_t stage = *(const uint32_t *)((const char *)table->items + i * size);

		if (!renaming->stages[stage])
			renaming->stages[stage] = renamed(renaming, stage) + 1;
		if (!renaming->stages[stage])
			return false;
	}
	return true;
}

static void change_stages(const struct renaming *renaming, struct profi_table *table, size_t size)
{
	for (size_t i = 0; i < table->count; i++) {
		uint32_t *stage = (uint32_t *)((char *)table->items + i * size);

		*stage = renaming->stages[*stage] - 1;
	}
	if (table->count)
		profi_table_keep(table, size, table->count);
}

static bool rename_all(const struct renaming *renaming)
{
	struct profi_profile *profile = renaming->profile;
	struct profi_program *programs = profile->programs.items;
	bool has_news = !renaming->was_coupled;

	for (uint32_t i = 0; i < profile->programs.count; i++) {
		renaming->names[i] = name_for(profile, &programs[i]);
		if (renaming->names[i] == PROFI_NONE)
			return false;
		has_news |= renaming->names[i] != programs[i].name;
	}
	if (!has_news)
		return true;
	if (!find_stages(renaming, &profile->rows, sizeof(struct profi_row)) ||
	    !find_stages(renaming, &profile->paths, sizeof(struct profi_path)) ||
	    !find_stages(renaming, &profile->counters, sizeof(struct profi_counter)) ||
	    !find_stages(renaming, &profile->hot_spots, sizeof(struct profi_spot)) ||
	    !find_stages(renaming, &profile->callers, sizeof(struct profi_spot)))
		return false;
	change_stages(renaming, &profile->rows, sizeof(struct profi_row));
	change_stages(renaming, &profile->paths, sizeof(struct profi_path));
	change_stages(renaming, &profile->counters, sizeof(struct profi_counter));
	change_stages(renaming, &profile->hot_spots, sizeof(struct profi_spot));
	change_stages(renaming, &profile->callers, sizeof(struct profi_spot));
	for (uint32_t i = 0; i < profile->programs.count; i++)
		programs[i].name = renaming->names[i];
	return true;
}

static int name_stages(struct profi_profile *profile, bool was_coupled)
{
	const struct renaming renaming = {
		profile, was_coupled, profi_calloc(profile->programs.count, sizeof(uint32_t)),
		profi_calloc(profile->strings.table.count, sizeof(uint32_t))};
	bool is_done = renaming.names && renaming.stages && rename_all(&renaming);

	profi_free(renaming.names);
	profi_free(renaming.stages);
	return is_done ? 0 : -ENOMEM;
}

int profi_programs_merge(struct profi_profile *into, const struct profi_profile *from)
{
	uint32_t before = into->programs.count;

	PROFI_EACH_ITEM (const struct profi_program, part, from->programs) {
		uint32_t name = profi_strings_get(&into->strings, profi_text(from, part->name));
		struct profi_program *program = profi_profile_program(
			into, profi_text(from, part->file), part->fingerprint);

		if (name == PROFI_NONE || add_ranks_of(program, part))
			return -ENOMEM;
		if (!before)
			program->name = name;
	}
	return before && profi_profile_is_coupled(into) ? name_stages(into, before > 1) : 0;
}

static int add_by_name(struct profi_profile *into, const struct profi_profile *from,
		       const struct profi_table *programs)
{
	if (programs->count < 2)
		return 0;
	PROFI_EACH_ITEM (const struct profi_program, part, *programs)
		if (add_ranks_of(profi_profile_program(into, profi_text(from, part->name), 0),
				 part))
			return -ENOMEM;
	return 0;
}

int profi_programs_append(struct profi_profile *into, const struct profi_profile *from)
{
	struct profi_table own = into->programs;
	int error;

	into->programs = (struct profi_table){0};
	error = add_by_name(into, into, &own);
	profi_programs_free(&own);
	return error ? error : add_by_name(into, from, &from->programs);
}
