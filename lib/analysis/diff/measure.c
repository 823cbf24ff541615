/* SPDX-License-Identifier: MIT */
/* The rows of a comparison, and each one's figures on the two sides. */
#include <stdlib.h>

#include "analysis/diff/diff.h"
#include "analysis/spots.h"

#define REAL_ROUNDING 1e-9 /* sums of flops depend on their order */

enum {
	LEAST_CALLS = 20, /* for one of them to have been left undisturbed */
	RUNS_PER_OUTLIER = 8,
};

/* One row as each run has it: the old runs, then the new. */
struct column {
	const struct profi_diff *diff;
	size_t count;
	const struct profi_row **rows; /* NULL where a run lacks it */
	struct profi_row *totals;
	struct profi_profile *functions; /* an event's row for each, whose calls are its samples */
	double *values;
	double *scratch;
};

static bool add_row(struct profi_diff *diff, enum profi_diff_kind kind, const char *stage,
		    const char *name)
{
	const uint32_t key[3] = {profi_strings_get(&diff->strings, stage),
				 profi_strings_get(&diff->strings, name ? name : ""), kind};
	struct profi_diff_row *row;

	if (key[0] == PROFI_NONE || key[1] == PROFI_NONE)
		return false;
	row = profi_table_get(&diff->table, sizeof *row, key);
	if (!row)
		return false;
	row->kind = kind;
	row->stage = profi_strings_text(&diff->strings, key[0]);
	row->name = name ? profi_strings_text(&diff->strings, key[1]) : NULL;
	return true;
}

static bool has_host_figures(const struct profi_row *row)
{
	return row->values[PROFI_CALLS].count || row->values[PROFI_TIME].count ||
	       !row->values[PROFI_DEVICE_CALLS].count;
}

/* A run's only stage would repeat the run. */
static bool add_rows_of(struct profi_diff *diff, const struct profi_profile *run)
{
	const struct profi_row *rows = run->rows.items;
	bool added = true;

	for (uint32_t i = 0; added && i < run->rows.count; i++) {
		const char *stage = profi_text(run, rows[i].stage);
		const char *name = profi_text(run, rows[i].name);

		if (rows[i].kind == PROFI_ROW_STAGE && diff->many_stages)
			added = add_row(diff, PROFI_DIFF_STAGE, stage, NULL);
		if (rows[i].kind != PROFI_ROW_EVENT)
			continue;
		if (has_host_figures(&rows[i]))
			added = add_row(diff, PROFI_DIFF_EVENT, stage, name);
		if (added && rows[i].values[PROFI_DEVICE_CALLS].count)
			added = add_row(diff, PROFI_DIFF_DEVICE, stage, name);
	}
	return added;
}

/* Not by event or library: a change may move a function to another, or rename the program. */
static bool add_hot_spots_of(struct profi_diff *diff, const struct profi_profile *run,
			     struct profi_profile *functions)
{
	PROFI_EACH_ITEM (const struct profi_spot, spot, run->hot_spots) {
		const char *stage = profi_text(run, spot->stage),
			   *name = profi_spot_name(run, spot);
		struct profi_row *sum = profi_profile_row(functions, PROFI_ROW_EVENT, stage, name);

		if (!sum)
			return false;
		sum->values[PROFI_CALLS].count += spot->figures.count;
		sum->values[PROFI_TIME].count += spot->figures.ns;
		if (sum->values[PROFI_CALLS].count >= PROFI_LEAST_SAMPLES &&
		    !add_row(diff, PROFI_DIFF_HOT_SPOT, stage, name))
			return false;
	}
	return true;
}

static bool are_all_sampled(const struct column *column)
{
	for (size_t i = 0; i < column->count; i++)
		if (!profi_diff_run(column->diff, i)->hot_spots.count)
			return false;
	return true;
}

static void sum_stages(struct profi_diff *diff, const struct profi_profile *run,
		       struct profi_row *total)
{
	uint32_t main_stage = profi_strings_find(&run->strings, "main");

	PROFI_EACH_ITEM (const struct profi_row, row, run->rows) {
		diff->many_stages |= row->stage != main_stage;
		if (row->kind == PROFI_ROW_STAGE)
			profi_values_merge(total->values, row->values, PROFI_STORED_METRICS);
	}
}

static const struct profi_row *find_row(const struct column *column,
					const struct profi_diff_row *row, size_t run)
{
	const struct profi_row *found;

	if (row->kind == PROFI_DIFF_RUN)
		return &column->totals[run];
	found = profi_profile_find_row(
		row->kind == PROFI_DIFF_HOT_SPOT ? &column->functions[run]
						 : profi_diff_run(column->diff, run),
		row->name ? PROFI_ROW_EVENT : PROFI_ROW_STAGE, row->stage, row->name);
	if (found && row->kind == PROFI_DIFF_DEVICE && !found->values[PROFI_DEVICE_CALLS].count)
		return NULL;
	return found;
}

static double runs_in(const struct profi_profile *run)
{
	return (double)profi_max(run->runs.count, 1);
}

/*
 * What the program waits for: the wall time, and a rank's part of the devices' time. If one run
 * lacks the wall time, all go by the longest thread, so that like is compared with like.
 */
static double time_of(const struct profi_profile *run, const struct profi_row *row,
		      const struct profi_diff_row *compared)
{
	double ranks = (double)profi_max(row->values[PROFI_RANKS].count, 1);

	if (compared->kind == PROFI_DIFF_RUN)
		return (double)profi_profile_summary(run).elapsed_ns;
	if (compared->kind == PROFI_DIFF_HOT_SPOT)
		return (double)row->values[PROFI_TIME].count /
		       (double)profi_max(profi_profile_summary(run).ranks, 1);
	if (compared->kind == PROFI_DIFF_DEVICE)
		return (double)row->values[PROFI_DEVICE_TIME].count / ranks;
	return (double)row
		->values[compared->flags & PROFI_LACKS_WALL ? PROFI_MAX_THREAD : PROFI_WALL]
		.count;
}

void profi_diff_sort_sides(const struct profi_diff *diff, double *values,
			   struct profi_diff_figures *old, struct profi_diff_figures *new)
{
	*old = (struct profi_diff_figures){values, diff->old.count};
	*new = (struct profi_diff_figures){values + old->count, diff->new.count};
	profi_diff_sort(old->values, old->count);
	profi_diff_sort(new->values, new->count);
}

static double slowest_of(struct profi_diff_figures side)
{
	return side.values[side.count - 1 - side.count / RUNS_PER_OUTLIER];
}

static void measure_time(const struct column *column, struct profi_diff_row *row)
{
	struct profi_diff_figures old, new;

	for (size_t i = 0; i < column->count; i++) {
		const struct profi_row *found = column->rows[i];
		const struct profi_profile *run = profi_diff_run(column->diff, i);

		column->values[i] = found ? time_of(run, found, row) / runs_in(run) : 0;
	}
	profi_diff_sort_sides(column->diff, column->values, &old, &new);
	row->ns = profi_diff_typical(old, new, column->scratch);
	row->least_ns = (struct profi_diff_pair){old.values[0], new.values[0]};
	row->most_ns = (struct profi_diff_pair){slowest_of(old), slowest_of(new)};
	row->deviation = profi_diff_deviation(old, new, column->scratch);
}

static double quickest_call(const struct profi_row *row)
{
	return (double)row->values[PROFI_MIN].count;
}

static double middle_call(const struct profi_row *row)
{
	return profi_diff_middle_mean(&row->durations_ns);
}

/* False if a run has too few calls. */
static bool fill_at_pace(const struct column *column, double (*call_ns)(const struct profi_row *))
{
	for (size_t i = 0; i < column->count; i++) {
		const struct profi_row *found = column->rows[i];

		if (!found || found->values[PROFI_CALLS].count < LEAST_CALLS)
			return false;
		column->values[i] = call_ns(found) * (double)found->values[PROFI_CALLS].count /
				    runs_in(profi_diff_run(column->diff, i));
	}
	return true;
}

static void measure_paced(const struct column *column, struct profi_diff_paced *paced)
{
	struct profi_diff_figures old, new;

	if (!fill_at_pace(column, quickest_call))
		return;
	profi_diff_sort_sides(column->diff, column->values, &old, &new);
	paced->typical = profi_diff_typical(old, new, column->scratch);
	paced->least = (struct profi_diff_pair){old.values[0], new.values[0]};
	paced->deviation = profi_diff_deviation(old, new, column->scratch);
	fill_at_pace(column, middle_call);
	profi_diff_sort_sides(column->diff, column->values, &old, &new);
	paced->most = (struct profi_diff_pair){slowest_of(old), slowest_of(new)};
}

static bool is_work(enum profi_metric_id id, enum profi_diff_kind kind)
{
	const struct profi_metric *metric = &profi_metrics[id];
	bool on_device =
		id == PROFI_DEVICE_CALLS || id == PROFI_DEVICE_FLOPS || id == PROFI_DEVICE_BYTES;

	if (id == PROFI_CALLS)
		return kind == PROFI_DIFF_EVENT;
	if (!(metric->places & PROFI_IN_TOTALS) ||
	    (metric->unit != PROFI_UNIT_COUNT && metric->unit != PROFI_UNIT_REAL))
		return false;
	return kind == PROFI_DIFF_RUN || kind == PROFI_DIFF_STAGE ||
	       on_device == (kind == PROFI_DIFF_DEVICE);
}

static bool lies_below(struct profi_diff_figures low, struct profi_diff_figures high)
{
	return low.values[low.count - 1] * (1 + REAL_ROUNDING) < high.values[0];
}

/* Counts vary too, as those of a polling loop do. One has changed if no runs' ranges overlap. */
static void measure_work(const struct column *column, struct profi_diff_row *row,
			 enum profi_metric_id id)
{
	struct profi_diff_figures old, new;

	for (size_t i = 0; i < column->count; i++) {
		const struct profi_row *found = column->rows[i];

		column->values[i] = found ? profi_value_real(id, found->values[id]) : 0;
		column->values[i] /= runs_in(profi_diff_run(column->diff, i));
	}
	profi_diff_sort_sides(column->diff, column->values, &old, &new);
	if (id == profi_diff_calls_metric(row))
		row->calls = profi_diff_typical(old, new, column->scratch);
	if (!lies_below(old, new) && !lies_below(new, old))
		return;
	row->work[id] = profi_diff_typical(old, new, column->scratch);
	row->work_changed = !column->diff->sizes_differ;
}

static void measure_row(const struct column *column, struct profi_diff_row *row)
{
	uint64_t calls[2] = {0};

	for (size_t i = 0; i < column->count; i++) {
		column->rows[i] = find_row(column, row, i);
		if (!column->rows[i])
			continue;
		calls[i < column->diff->old.count] += column->rows[i]->values[PROFI_CALLS].count;
		row->flags |= column->rows[i]->flags;
		*(i < column->diff->old.count ? &row->in_old : &row->in_new) = true;
	}
	measure_time(column, row);
	if (row->kind == PROFI_DIFF_HOT_SPOT) {
		row->samples = (double)profi_max(calls[0], calls[1]);
		return;
	}
	if (row->kind == PROFI_DIFF_EVENT)
		measure_paced(column, &row->paced);
	for (enum profi_metric_id id = 0; id < PROFI_STORED_METRICS; id++) {
		if (is_work(id, row->kind))
			measure_work(column, row, id);
	}
}

static bool measure_rows(struct profi_diff *diff, const struct column *column)
{
	bool added = add_row(diff, PROFI_DIFF_RUN, "", NULL);

	diff->is_sampled = are_all_sampled(column);
	profi_diff_measure_sizes(diff);
	for (size_t i = 0; i < column->count; i++)
		sum_stages(diff, profi_diff_run(diff, i), &column->totals[i]);
	for (size_t i = 0; added && i < column->count; i++)
		added = add_rows_of(diff, profi_diff_run(diff, i));
	for (size_t i = 0; added && diff->is_sampled && i < column->count; i++)
		added = add_hot_spots_of(diff, profi_diff_run(diff, i), &column->functions[i]);
	if (!added)
		return false;
	diff->rows = diff->table.items;
	diff->count = diff->table.count;
	for (size_t i = 0; i < diff->count; i++)
		measure_row(column, &diff->rows[i]);
	return true;
}

bool profi_diff_measure(struct profi_diff *diff)
{
	size_t count = diff->old.count + diff->new.count;
	struct column column = {
		.diff = diff,
		.count = count,
		.rows = calloc(count, sizeof(const struct profi_row *)),
		.totals = calloc(count, sizeof *column.totals),
		.functions = calloc(count, sizeof *column.functions),
		.values = calloc(count, sizeof *column.values),
		.scratch = calloc(profi_diff_scratch_size(diff->old.count, diff->new.count),
				  sizeof *column.scratch),
	};
	bool done = column.rows && column.totals && column.functions && column.values &&
		    column.scratch && measure_rows(diff, &column);

	for (size_t i = 0; column.functions && i < count; i++)
		profi_profile_free(&column.functions[i]);
	free(column.functions);
	free(column.rows);
	free(column.totals);
	free(column.values);
	free(column.scratch);
	return done;
}
