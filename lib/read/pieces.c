/* SPDX-License-Identifier: MIT */
#include "read/pieces.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "profile/pack.h"
#include "profile/programs.h"

/* Without programs, its ranks reach at least from the first to the last that it names. */
static void find_ranks(struct profi_piece *piece, const struct profi_profile *profile)
{
	uint64_t first = UINT64_MAX, last = 0;
	union profi_value rank;

	PROFI_EACH_ITEM (const struct profi_metadata, entry, profile->metadata)
		first = profi_min(first, entry->rank);
	PROFI_EACH_ITEM (const struct profi_row, row, profile->rows) {
		if (profi_row_value(row, PROFI_BUSIEST_RANK, &rank)) {
			first = profi_min(first, rank.count);
			last = profi_max(last, rank.count);
		}
	}
	PROFI_EACH_ITEM (const struct profi_program, program, profile->programs)
		if (program->range_count)
			last = profi_max(last, program->ranges[program->range_count - 1].last);
	piece->first_rank = first == UINT64_MAX ? 0 : first;
	piece->last_rank = profi_max(last, piece->first_rank + profi_max(piece->run.ranks, 1) - 1);
}

static uint64_t program_of(const struct profi_profile *profile)
{
	const struct profi_program *program = profile->programs.items;
	const char *file = profile->programs.count == 1 ? profi_text(profile, program->file) : NULL;

	return file ? profi_hash_bytes(file, strlen(file)) | 1 : 0;
}

/* Packed, a thousand inputs take little memory. */
int profi_pieces_add(struct profi_pieces *all, const struct profi_profile *profile,
		     const struct profi_listed_input *input)
{
	const struct profi_run *runs = profile->runs.items, least = profi_profile_summary(profile);
	struct profi_piece *items =
		reallocarray(all->items, all->count + profile->runs.count, sizeof *items);
	int error = 0;

	if (!items)
		return -ENOMEM;
	all->items = items;
	for (uint32_t i = 0; i < profile->runs.count && !error; i++) {
		struct profi_piece *piece = &items[all->count++];

		*piece = (struct profi_piece){
			.run = runs[i],
			.last_rank = UINT64_MAX,
			.lists_ranks = profile->programs.count,
			.program = program_of(profile),
			.path = input->path,
			.may_be_copy = input->may_be_copy,
			.is_filtered = profi_profile_has_problem(profile, "filtered")};
		if (profile->runs.count == 1)
			find_ranks(piece, profile);
		else
			piece->run.start_date_ns = 0;
		if (profile->runs.count == 1)
			error = profi_programs_list_ranks(&piece->held, profile);
		if (!error && memcmp(runs[i].id, least.id, sizeof least.id) == 0)
			error = profi_profile_pack(profile, &piece->packed, &piece->size);
	}
	return error;
}

static void free_piece(struct profi_piece *piece)
{
	free(piece->packed);
	free(piece->held.ranges);
}

void profi_pieces_free(struct profi_pieces *all)
{
	for (size_t i = 0; i < all->count; i++)
		free_piece(&all->items[i]);
	free(all->items);
}

static int compare_runs(const struct profi_piece *a, const struct profi_piece *b)
{
	int order = memcmp(a->run.id, b->run.id, sizeof a->run.id);

	return order ? order : profi_compare(a->turn, b->turn);
}

static int by_start(const void *left, const void *right)
{
	const struct profi_piece *a = left, *b = right;
	int order = profi_compare(a->run.start_date_ns, b->run.start_date_ns);

	return order ? order : strcmp(a->path, b->path);
}

static int by_run_and_rank(const void *left, const void *right)
{
	const struct profi_piece *a = left, *b = right;
	int order = compare_runs(a, b);

	if (!order)
		order = profi_compare(a->first_rank, b->first_rank);
	return order ? order : by_start(a, b);
}

size_t profi_pieces_of_run(const struct profi_piece *pieces, size_t count)
{
	size_t end = 1;

	while (end < count && !compare_runs(pieces, &pieces[end]))
		end++;
	return end;
}

size_t profi_pieces_of_ranks(const struct profi_piece *pieces, size_t count)
{
	uint64_t last_rank = pieces->last_rank;
	size_t end = 1;

	for (; end < count && !compare_runs(pieces, &pieces[end]) &&
	       pieces[end].first_rank <= last_rank;
	     end++)
		last_rank = profi_max(last_rank, pieces[end].last_rank);
	return end;
}

static bool share_a_rank(const struct profi_piece *a, const struct profi_piece *b)
{
	const struct profi_rank_range *of_a = a->held.ranges, *of_b = b->held.ranges;

	if (!of_a || !of_b)
		return a->first_rank <= b->last_rank && b->first_rank <= a->last_rank;
	for (uint32_t i = 0, j = 0; i < a->held.range_count && j < b->held.range_count;) {
		if (of_a[i].first <= of_b[j].last && of_b[j].first <= of_a[i].last)
			return true;
		if (of_a[i].last < of_b[j].last)
			i++;
		else
			j++;
	}
	return false;
}

bool profi_pieces_share_ranks(const struct profi_piece *pieces, size_t count)
{
	for (const struct profi_piece *b = pieces; b < pieces + count; b++)
		for (const struct profi_piece *a = pieces; a < b; a++)
			if (share_a_rank(a, b))
				return true;
	return false;
}

static bool has_gaps(const struct profi_piece *piece)
{
	return piece->run.ranks <= piece->last_rank - piece->first_rank;
}

static bool have_same_ranks(const struct profi_piece *a, const struct profi_piece *b)
{
	return a->first_rank == b->first_rank && a->last_rank == b->last_rank && !has_gaps(a) &&
	       !has_gaps(b);
}

static bool overlap_in_time(const struct profi_piece *a, const struct profi_piece *b)
{
	return a->run.start_date_ns <= b->run.end_date_ns &&
	       b->run.start_date_ns <= a->run.end_date_ns;
}

static bool programs_differ(const struct profi_piece *a, const struct profi_piece *b)
{
	return a->program && b->program && a->program != b->program;
}

/* In doubt they do. */
static bool may_share_a_process(const struct profi_piece *a, const struct profi_piece *b)
{
	if (!share_a_rank(a, b))
		return false;
	if (!a->run.start_date_ns || !b->run.start_date_ns)
		return true;
	if (!overlap_in_time(a, b) && a->run.start_date_ns != b->run.start_date_ns)
		return false;
	if (!a->run.pid || !b->run.pid || a->run.pid == b->run.pid)
		return true;
	return !have_same_ranks(a, b) && !a->run.is_forked && !b->run.is_forked &&
	       !programs_differ(a, b);
}

/* Runs that came merged have lost their own figures. */
static uint64_t ranks_kept_apart(const struct profi_piece *piece)
{
	return piece->last_rank == UINT64_MAX ? 0 : piece->run.ranks;
}

/* The inputs that tell least come first, and the pieces of each stay together. */
static int by_worth(const void *left, const void *right)
{
	const struct profi_piece *a = left, *b = right;
	int order = b->is_filtered - a->is_filtered;

	if (!order)
		order = profi_compare(ranks_kept_apart(a), ranks_kept_apart(b));
	return order ? order : strcmp(a->path, b->path);
}

static bool is_held_elsewhere(const struct profi_pieces *all, const struct profi_piece *piece)
{
	for (const struct profi_piece *other = all->items; other < all->items + all->count; other++)
		if (!other->is_dropped && !compare_runs(piece, other) &&
		    strcmp(piece->path, other->path) != 0 && may_share_a_process(piece, other))
			return true;
	return false;
}

void profi_pieces_drop_copies(struct profi_pieces *all)
{
	struct profi_piece *items = all->items;
	size_t kept = 0;

	qsort(items, all->count, sizeof *items, by_worth);
	for (size_t first = 0, end; first < all->count; first = end) {
		bool is_copy = items[first].may_be_copy;

		for (end = first; end < all->count && items[end].path == items[first].path; end++)
			is_copy = is_copy && is_held_elsewhere(all, &items[end]);
		for (size_t i = first; i < end; i++)
			items[i].is_dropped = is_copy;
	}
	for (size_t i = 0; i < all->count; i++) {
		if (items[i].is_dropped)
			free_piece(&items[i]);
		else
			items[kept++] = items[i];
	}
	all->count = kept;
}

static void refuse(const struct profi_piece *a, const struct profi_piece *b,
		   const struct profi_read_options *options)
{
	bool has_several_runs = a->last_rank == UINT64_MAX || b->last_rank == UINT64_MAX;

	if (strcmp(a->path, b->path) == 0)
		options->complain("%s: it is given twice", profi_show(a->path).text);
	else
		options->complain("%s: it holds the same run as %s, %s; give only one of them",
				  profi_show(b->path).text, profi_show(a->path).text,
				  has_several_runs ? "and one has it merged with other runs"
						   : "and their ranks overlap");
}

static bool are_distinct(const struct profi_piece *pieces, size_t count,
			 const struct profi_read_options *options)
{
	for (const struct profi_piece *b = pieces; b < pieces + count; b++) {
		for (const struct profi_piece *a = pieces; a < b; a++) {
			if (may_share_a_process(a, b)) {
				refuse(a, b, options);
				return false;
			}
		}
	}
	return true;
}

/*
 * A new turn begins when a program starts again, on a rank where all of the last turn has ended.
 * The dates of several ranks may overlap even so, as one can be ahead of another.
 */
static uint32_t turn_of(const struct profi_piece *piece, const struct profi_piece *earliest)
{
	bool is_repeat = false, has_company = false;
	uint32_t turn = 0;

	for (const struct profi_piece *other = earliest; other < piece; other++)
		if (share_a_rank(other, piece) && other->turn > turn)
			turn = other->turn;
	for (const struct profi_piece *other = earliest; other < piece; other++) {
		if (other->turn != turn || other->run.is_forked || !share_a_rank(other, piece))
			continue;
		is_repeat |= !programs_differ(other, piece);
		has_company |=
			overlap_in_time(other, piece) &&
			(other->first_rank == other->last_rank || !have_same_ranks(other, piece));
	}
	return turn + (is_repeat && !has_company && !piece->run.is_forked);
}

bool profi_pieces_sort(struct profi_pieces *all, const struct profi_read_options *options)
{
	qsort(all->items, all->count, sizeof *all->items, by_run_and_rank);
	for (size_t first = 0, count; first < all->count; first += count) {
		struct profi_piece *pieces = &all->items[first];

		count = profi_pieces_of_ranks(pieces, all->count - first);
		if (!are_distinct(pieces, count, options))
			return false;
		qsort(pieces, count, sizeof *pieces, by_start);
		for (size_t i = 0; i < count; i++)
			pieces[i].turn = turn_of(&pieces[i], pieces);
	}
	qsort(all->items, all->count, sizeof *all->items, by_run_and_rank);
	return true;
}
