/* SPDX-License-Identifier: MIT */
/*
 * Making an event's samples add up to its self time, which was measured. What they fall short by is
 * time off the processor or in the kernel, but partly chance too. The samples that other events
 * have too many tell how much is chance, and that part goes back to the event's functions.
 */
#include <errno.h>
#include <string.h>

#include "base/heap.h"
#include "base/phrase.h"
#include "core/state/problems.h"
#include "services/hotspots/collect.h"
#include "services/hotspots/tallies.h"
#include "services/hotspots/threads.h"

/* What has come between two samples may be missed altogether. */
#define LEAST_PERIODS 2

/* Of one row of the profile. */
struct balance {
	double sampled_ns, samples;
	double missing_ns; /* negative for too many samples */
	double chance_ns;  /* how much of it may be */
	double scale;
};

static struct profi_spot_part part_of(const struct profi_sample_tally *tally)
{
	const struct profi_sample_key *key = &tally->key;

	return (struct profi_spot_part){.named = {key->code, tally->ns, .function = NULL},
					.stage = key->stage,
					.event = key->event,
					.label = key->code.file   ? NULL
						 : key->is_paused ? PROFI_WHILE_PAUSED
								  : PROFI_SAMPLES_LOST,
					.thread = key->thread,
					.count = tally->samples,
					.is_timed = key->is_timed};
}

static int note_failures(struct profi_profile *profile, uint64_t failures, int error)
{
	const struct profi_phrase message = profi_phrase_of(
		"a thread could have neither a perf event nor a timer (%s), so its time counts as "
		"not running",
		strerror(-error));

	return failures ? profi_profile_add_problem(profile, PROFI_UNSAMPLED, "hotspots",
						    message.text, failures)
			: 0;
}

/* Nothing is allocated under the lock, since the program's malloc may come to a STOP. */
static struct profi_spot_part *take_parts(struct profi_profile *profile, size_t *count)
{
	struct profi_sample_tally *tallies = NULL;
	struct profi_spot_part *parts;
	uint64_t failures;
	int error;

	for (size_t room = 0;; room = 2 * *count) {
		profi_free(tallies);
		tallies = profi_calloc(room + 1, sizeof *tallies);
		if (!tallies)
			return NULL;
		failures = profi_sampling_hold(&error);
		*count = profi_tallies_copy(tallies, room);
		profi_sampling_release();
		if (*count <= room)
			break;
	}
	parts = note_failures(profile, failures, error) ? NULL
							: profi_calloc(*count + 1, sizeof *parts);
	for (size_t i = 0; parts && i < *count; i++)
		parts[i] = part_of(&tallies[i]);
	profi_free(tallies);
	return parts;
}

static struct balance *balance_of(const struct profi_profile *profile, struct balance *balances,
				  const struct profi_spot_part *part)
{
	const struct profi_row *row =
		profi_profile_find_row(profile, part->event ? PROFI_ROW_EVENT : PROFI_ROW_STAGE,
				       part->stage->text, part->event ? part->event->text : NULL);

	return row && part->is_timed ? &balances[row - (struct profi_row *)profile->rows.items]
				     : NULL;
}

/*
 * An estimated event's samples have gone to the one around it. A runtime's waits are recorded after
 * the fact, and so have none of their own.
 */
static bool has_time_to_explain(const struct profi_profile *profile, const struct profi_row *row,
				const struct balance *balance)
{
	const char *name = profi_text(profile, row->name);

	return row->kind != PROFI_ROW_OUTSIDE && !(row->flags & PROF_INFO_ESTIMATED) &&
	       (balance->samples > 0 || !name || strncmp(name, "omp ", strlen("omp ")) != 0);
}

/* Gives the part of each row's chance_ns that is taken to be chance. */
static double weigh(const struct profi_profile *profile, struct balance *balances, double period_ns)
{
	const struct profi_row *rows = profile->rows.items;
	double surplus_ns = 0, chance_ns = 0;

	for (uint32_t i = 0; i < profile->rows.count; i++) {
		struct balance *it = &balances[i];

		if (has_time_to_explain(profile, &rows[i], it))
			it->missing_ns = (double)rows[i].values[PROFI_SELF].count - it->sampled_ns;
		if (it->missing_ns < 0) {
			surplus_ns -= it->missing_ns;
			continue;
		}
		it->chance_ns = 2 * profi_sqrt(it->samples + 1) * period_ns;
		if (it->chance_ns > it->missing_ns)
			it->chance_ns = it->missing_ns;
		chance_ns += it->chance_ns;
	}
	return surplus_ns < chance_ns ? surplus_ns / chance_ns : 1;
}

static int add_not_running(struct profi_profile *profile, const struct profi_row *row, double ns)
{
	uint64_t whole = profi_whole(ns);
	const struct profi_named_spot spot = {
		profi_text(profile, row->stage), profi_text(profile, row->name), PROFI_NOT_RUNNING,
		.figures = {.ns = whole, .ranks = 1, .min_rank_ns = whole, .max_rank_ns = whole}};

	return profi_profile_add_spot(profile, PROFI_HOT_SPOT, &spot, false);
}

static int settle_rows(struct profi_profile *profile, struct balance *balances)
{
	const struct profi_row *rows = profile->rows.items;
	double period_ns = (double)profi_sampling_period_ns();
	double chance = weigh(profile, balances, period_ns);
	int error = 0;

	for (uint32_t i = 0; i < profile->rows.count && !error; i++) {
		struct balance *it = &balances[i];
		double idle_ns = it->missing_ns - chance * it->chance_ns;

		if (idle_ns < LEAST_PERIODS * period_ns)
			idle_ns = 0;
		else
			error = add_not_running(profile, &rows[i], idle_ns);
		it->scale =
			it->sampled_ns > 0 ? 1 + (it->missing_ns - idle_ns) / it->sampled_ns : 1;
	}
	return error;
}

static int make_parts_add_up(struct profi_profile *profile, struct profi_spot_part *parts,
			     size_t count)
{
	struct balance *balances = profi_calloc((size_t)profile->rows.count + 1, sizeof *balances);
	struct balance *balance;
	int error;

	if (!balances)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++) {
		if ((balance = balance_of(profile, balances, &parts[i]))) {
			balance->sampled_ns += (double)parts[i].named.weight;
			balance->samples += (double)parts[i].count;
		}
	}
	error = settle_rows(profile, balances);
	for (size_t i = 0; i < count; i++)
		if ((balance = balance_of(profile, balances, &parts[i])))
			parts[i].named.weight =
				profi_whole((double)parts[i].named.weight * balance->scale + 0.5);
	profi_free(balances);
	return error;
}

int profi_hot_spots_collect(struct profi_profile *profile)
{
	size_t count = 0;
	struct profi_spot_part *parts = take_parts(profile, &count);
	int error = parts ? make_parts_add_up(profile, parts, count) : -ENOMEM;

	if (!error)
		error = profi_spots_add(profile, PROFI_HOT_SPOT, parts, count);
	profi_free(parts);
	return error;
}
