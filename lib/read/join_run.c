/* SPDX-License-Identifier: MIT */
#include "read/join_run.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "profile/by_rank.h"
#include "profile/pack.h"
#include "profile/programs.h"
#include "profile/ranges.h"
#include "profile/same_rank.h"
#include "profile/track.h"

#define NO_INPUT "no input holds "

/* An earlier merge may have missed ranks that this one brings. A job's own names its last call. */
static void forget_missing_ranks(struct profi_profile *part, bool is_whole)
{
	struct profi_problem *problems = part->problems.items;
	uint32_t kept = 0;

	if (!part->programs.count || !part->problems.count)
		return;
	for (uint32_t i = 0; i < part->problems.count; i++) {
		const char *message = profi_text(part, problems[i].message);
		bool is_outdated = strncmp(message, NO_INPUT, strlen(NO_INPUT)) == 0 ||
				   (is_whole && *profi_text(part, problems[i].name));

		if (!is_outdated ||
		    strcmp(profi_text(part, problems[i].kind), PROFI_RANK_MISSING) != 0)
			problems[kept++] = problems[i];
	}
	profi_table_keep(&part->problems, sizeof *problems, kept);
}

static int unpack(struct profi_profile *part, const struct profi_piece *piece)
{
	int error = piece->packed ? profi_profile_unpack(part, piece->packed, piece->size) : 0;

	if (part->runs.count == 1)
		forget_missing_ranks(part, false);
	return error;
}

static int merge_same_ranks(struct profi_profile *into, const struct profi_piece *pieces,
			    size_t count)
{
	struct profi_profile *parts = calloc(count, sizeof *parts);
	const struct profi_profile **list = calloc(count, sizeof(void *));
	int error = parts && list ? 0 : -ENOMEM;

	for (size_t i = 0; i < count && !error; i++) {
		list[i] = &parts[i];
		error = unpack(&parts[i], &pieces[i]);
	}
	if (!error)
		error = profi_same_rank_merge(into, list, count);
	for (size_t i = 0; parts && i < count; i++)
		profi_profile_free(&parts[i]);
	free(parts);
	free((void *)list);
	return error;
}

/* Later turns count on from the id that they share. */
static void number_turn(struct profi_profile *profile, uint32_t turn)
{
	PROFI_EACH_ITEM (struct profi_run, run, profile->runs)
		run->id[2] += turn;
	PROFI_EACH_ITEM (struct profi_series, series, profile->series)
		series->run_id[2] += turn;
	profi_table_keep(&profile->runs, sizeof(struct profi_run), profile->runs.count);
	if (profile->series.count)
		profi_table_keep(&profile->series, sizeof(struct profi_series),
				 profile->series.count);
}

/* Collects the ranks that the run's programs had, and those of the pieces that list none. */
static int list_ranks(struct profi_program *held, const struct profi_profile *run,
		      const struct profi_piece *pieces, size_t count)
{
	int error = profi_programs_list_ranks(held, run);

	for (size_t i = 0; i < count && !error; i++)
		if (!pieces[i].lists_ranks)
			error = profi_program_add_ranks(
				held, (struct profi_rank_range){(uint32_t)pieces[i].first_rank,
								(uint32_t)pieces[i].last_rank});
	return error;
}

static struct profi_ranges gaps_of(const struct profi_program *held, uint64_t job_ranks)
{
	struct profi_ranges missing = {0};
	uint64_t next = 0;

	for (uint32_t i = 0; i < held->range_count; i++) {
		if (held->ranges[i].first > next)
			profi_ranges_add(&missing, next, held->ranges[i].first - 1);
		next = (uint64_t)held->ranges[i].last + 1;
	}
	if (job_ranks > next)
		profi_ranges_add(&missing, next, job_ranks - 1);
	return missing;
}

static int note_missing_ranks(struct profi_profile *run, const struct profi_piece *pieces,
			      size_t count, const struct profi_read_options *options)
{
	struct profi_program held = {0};
	struct profi_ranges missing = {0};
	struct profi_phrase message;
	int error;

	if (run->runs.count != 1 || (count < 2 && !run->programs.count) ||
	    profi_profile_has_problem(run, PROFI_RANK_MISSING))
		return 0;
	error = list_ranks(&held, run, pieces, count);
	/* If it has more, some came from a profile that did not list them. */
	if (profi_program_ranks(&held) >= profi_profile_summary(run).ranks)
		missing = gaps_of(&held, profi_profile_summary(run).job_ranks);
	free(held.ranges);
	if (error || !missing.count)
		return error;
	message = profi_phrase_of(NO_INPUT "%s", profi_ranges_text(&missing, "rank").text);
	options->complain("warning: %s of the run of %s", message.text,
			  profi_show(pieces->path).text);
	/* Without programs, a later merge that brings the first ranks could not take it back. */
	if (!run->programs.count && missing.count == pieces->first_rank)
		return 0;
	return profi_profile_add_problem(run, PROFI_RANK_MISSING, "", message.text, missing.count);
}

int profi_note_missing_ranks(struct profi_profile *run, const char *path,
			     const struct profi_read_options *options)
{
	return note_missing_ranks(run, &(struct profi_piece){.lists_ranks = true, .path = path}, 1,
				  options);
}

int profi_join_run(struct profi_profile *run, const struct profi_piece *pieces, size_t count,
		   const struct profi_read_options *options)
{
	int error = 0;

	for (size_t first = 0, same; first < count && !error; first += same) {
		struct profi_profile part = {0};

		same = profi_pieces_of_ranks(&pieces[first], count - first);
		if (!profi_pieces_share_ranks(&pieces[first], same))
			same = 1;
		error = same > 1 ? merge_same_ranks(&part, &pieces[first], same)
				 : unpack(&part, &pieces[first]);
		if (!error)
			error = profi_profile_absorb(run, &part);
		profi_profile_free(&part);
	}
	if (count > 1 && profi_profile_summary(run).ranks == profi_profile_summary(run).job_ranks)
		forget_missing_ranks(run, true);
	if (!error && count > 1)
		error = profi_profile_settle(run);
	if (!error && pieces->turn)
		number_turn(run, pieces->turn);
	return error ? error : note_missing_ranks(run, pieces, count, options);
}
