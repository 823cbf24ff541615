/* SPDX-License-Identifier: MIT */
/* The rows of a study, and each one's figures at each size. */
#include <math.h>
#include <stdlib.h>

#include "analysis/scale/scale.h"
#include "base/sort.h"

#define UNKNOWN ((double)NAN)

const char *const profi_scale_cause_keys[PROFI_SCALE_CAUSES] = {"serial", "imbalance", "waiting",
								"transfer"};

/* One row in one run. */
struct sample {
	bool is_present;
	double wall_ns;
	struct profi_scale_parts parts;
};

/* Finds or adds it. NULL for want of memory. */
static struct profi_scale_row *row_for(struct profi_scale *scale, enum profi_scale_kind kind,
				       const char *stage, const char *name)
{
	const uint32_t key[3] = {profi_strings_get(&scale->strings, stage ? stage : ""),
				 profi_strings_get(&scale->strings, name ? name : ""), kind};
	struct profi_scale_row *row = key[0] == PROFI_NONE || key[1] == PROFI_NONE
					      ? NULL
					      : profi_table_get(&scale->table, sizeof *row, key);

	if (row) {
		row->kind = kind;
		row->stage = stage ? profi_strings_text(&scale->strings, key[0]) : NULL;
		row->name = name ? profi_strings_text(&scale->strings, key[1]) : NULL;
	}
	return row;
}

/* Work on a device has a row that the host never entered. */
static bool is_timed(const struct profi_row *row)
{
	return row->kind == PROFI_ROW_STAGE ||
	       (row->kind == PROFI_ROW_EVENT &&
		(row->values[PROFI_CALLS].count || row->values[PROFI_TIME].count));
}

static bool add_rows_of(struct profi_scale *scale, const struct profi_profile *run)
{
	PROFI_EACH_ITEM (const struct profi_row, row, run->rows) {
		const char *stage = profi_text(run, row->stage), *name = profi_text(run, row->name);

		if (is_timed(row) &&
		    (!row_for(scale, PROFI_SCALE_STAGE, stage, NULL) ||
		     !row_for(scale, name ? PROFI_SCALE_EVENT : PROFI_SCALE_OUTSIDE, stage, name)))
			return false;
	}
	return true;
}

/* A profile into which several runs were merged counts as their mean. */
static double per_run(const struct profi_profile *run, double ns)
{
	return ns / (double)profi_max(run->runs.count, 1);
}

static void add_parts(struct profi_scale_parts *sum, struct profi_scale_parts parts, double weight)
{
	for (int cause = 0; cause < PROFI_SCALE_CAUSES; cause++)
		sum->ns[cause] += weight * parts.ns[cause];
}

static void set_wall(struct sample *sample, double ns)
{
	sample->is_present = true;
	sample->wall_ns = ns;
}

/* Between one row's sample and the next's lie those of the size's other runs. */
static bool sample_run(struct profi_scale *scale, struct profi_scale_size *size,
		       const struct profi_profile *run, struct sample *samples)
{
	const struct profi_row *rows = run->rows.items;
	const double weight = per_run(run, 1);
	struct profi_scale_split split;
	bool is_split = profi_scale_split(&split, run);

	for (uint32_t i = 0; is_split && i < run->rows.count; i++) {
		const char *stage = profi_text(run, rows[i].stage);
		const char *name = profi_text(run, rows[i].name);
		const struct profi_scale_row *own_row, *stage_row;
		struct sample *own, *around;

		if (!is_timed(&rows[i]))
			continue;
		own_row =
			row_for(scale, name ? PROFI_SCALE_EVENT : PROFI_SCALE_OUTSIDE, stage, name);
		stage_row = row_for(scale, PROFI_SCALE_STAGE, stage, NULL);
		is_split = own_row && stage_row;
		if (!is_split)
			break;
		own = &samples[(size_t)(own_row - scale->rows) * size->run_count];
		around = &samples[(size_t)(stage_row - scale->rows) * size->run_count];
		add_parts(&own->parts, split.rows[i].parts, weight);
		set_wall(name ? own : around, weight * (double)rows[i].values[PROFI_WALL].count);
		if (!name)
			set_wall(own, profi_scale_sum(own->parts));
		split.rows[i].parts.ns[PROFI_SCALE_SERIAL] -= split.rows[i].overlap_ns;
		add_parts(&around->parts, split.rows[i].parts, weight);
		add_parts(&samples->parts, split.rows[i].parts, weight);
	}
	set_wall(samples, weight * (double)profi_profile_summary(run).elapsed_ns);
	samples->parts.ns[PROFI_SCALE_WAITING] += weight * split.ended_ns;
	size->lacks_wait |= split.lacks_wait;
	free(split.rows);
	return is_split;
}

static int compare_times(double a, double b)
{
	return (a > b) - (a < b);
}

static int by_wall(const void *left, const void *right)
{
	const struct sample *a = left, *b = right;

	return compare_times(a->wall_ns, b->wall_ns);
}

static int by_caused(const void *left, const void *right)
{
	const struct sample *a = left, *b = right;

	return compare_times(profi_scale_sum(a->parts), profi_scale_sum(b->parts));
}

/*
 * Each row has its own median run, or one run's mishap would pass for the loss of an event. It
 * causes nothing in a run that lacks it.
 */
static void take_medians(struct profi_scale_cell *cell, struct sample *samples, size_t count)
{
	qsort(samples, count, sizeof *samples, by_caused);
	add_parts(&cell->parts, samples[(count - 1) / 2].parts, 0.5);
	add_parts(&cell->parts, samples[count / 2].parts, 0.5);
	for (size_t i = 0; i < count; i++)
		if (samples[i].is_present)
			samples[cell->runs++] = samples[i];
	if (!cell->runs)
		return;
	qsort(samples, cell->runs, sizeof *samples, by_wall);
	cell->wall_ns =
		(samples[(cell->runs - 1) / 2].wall_ns + samples[cell->runs / 2].wall_ns) / 2;
	cell->least_ns = samples[0].wall_ns;
	cell->most_ns = samples[cell->runs - 1].wall_ns;
}

static bool measure_size(struct profi_scale *scale, size_t position)
{
	struct profi_scale_size *size = &scale->sizes[position];
	struct sample *samples = calloc(scale->row_count * size->run_count, sizeof *samples);
	bool is_done = samples;

	for (size_t i = 0; is_done && i < size->run_count; i++)
		is_done = sample_run(scale, size, &size->runs[i].profile, &samples[i]);
	for (size_t i = 0; is_done && i < scale->row_count; i++)
		take_medians(&scale->rows[i].cells[position], &samples[i * size->run_count],
			     size->run_count);
	free(samples);
	return is_done;
}

static int by_loss(const void *left, const void *right)
{
	const struct profi_scale_row *a = left, *b = right;
	int order = profi_compare(profi_min(a->kind, PROFI_SCALE_OUTSIDE),
				  profi_min(b->kind, PROFI_SCALE_OUTSIDE));

	if (!order)
		order = compare_times(b->weight_ns, a->weight_ns);
	if (!order)
		order = profi_compare_texts(a->stage, b->stage);
	return order ? order : profi_compare_texts(a->name, b->name);
}

static void sort_rows(struct profi_scale *scale)
{
	size_t stages = 0;

	for (size_t i = 0; i < scale->row_count; i++) {
		struct profi_scale_row *row = &scale->rows[i];
		double ns = profi_scale_figures_of(scale, row, scale->size_count - 1).lost_ns;

		row->weight_ns = isnan(ns) ? -(double)INFINITY : ns;
		stages += row->kind == PROFI_SCALE_STAGE;
	}
	scale->many_stages = stages > 1;
	qsort(scale->rows, scale->row_count, sizeof *scale->rows, by_loss);
}

bool profi_scale_measure(struct profi_scale *scale)
{
	bool is_done = row_for(scale, PROFI_SCALE_RUN, NULL, NULL);

	for (size_t i = 0; is_done && i < scale->run_count; i++)
		is_done = add_rows_of(scale, &scale->runs[i].profile);
	if (!is_done)
		return false;
	scale->rows = scale->table.items;
	scale->row_count = scale->table.count;
	scale->cells = calloc(scale->row_count * scale->size_count, sizeof *scale->cells);
	if (!scale->cells)
		return false;
	for (size_t i = 0; i < scale->row_count; i++)
		scale->rows[i].cells = &scale->cells[i * scale->size_count];
	for (size_t i = 0; i < scale->size_count; i++)
		if (!measure_size(scale, i))
			return false;
	sort_rows(scale);
	return true;
}

static double growth_of(const struct profi_scale *scale, size_t size)
{
	const struct profi_scale_size *it = &scale->sizes[size];

	return (double)profi_scale_processors(&it->place) /
	       (double)profi_scale_processors(&scale->sizes[it->baseline].place);
}

double profi_scale_ideal(const struct profi_scale *scale, size_t size)
{
	return scale->is_weak ? 1 : 1 / growth_of(scale, size);
}

static double over(double part, double whole)
{
	return part > 0 && whole > 0 ? part / whole : UNKNOWN;
}

struct profi_scale_figures profi_scale_figures_of(const struct profi_scale *scale,
						  const struct profi_scale_row *row, size_t size)
{
	const struct profi_scale_size *at = &scale->sizes[size];
	const struct profi_scale_cell *cell = &row->cells[size], *base = &row->cells[at->baseline];
	const double ideal = profi_scale_ideal(scale, size), growth = growth_of(scale, size);
	const double if_run = cell->runs ? 1 : UNKNOWN, if_repeated = cell->runs > 1 ? 1 : UNKNOWN;
	const double to_efficiency = scale->has_ideal ? 1 / growth : UNKNOWN;
	const double work_ns = base->wall_ns * ideal * growth; /* for the baseline's processors */
	struct profi_scale_figures it = {
		.wall_ns = if_run * cell->wall_ns,
		.least_ns = if_repeated * cell->least_ns,
		.most_ns = if_repeated * cell->most_ns,
		.caused_ns = if_run * profi_scale_sum(cell->parts),
	};

	it.speedup = over(work_ns, it.wall_ns);
	it.least_speedup = over(work_ns, it.most_ns);
	it.most_speedup = over(work_ns, it.least_ns);
	it.efficiency = to_efficiency * it.speedup;
	it.least_efficiency = to_efficiency * it.least_speedup;
	it.most_efficiency = to_efficiency * it.most_speedup;
	for (int cause = 0; cause < PROFI_SCALE_CAUSES; cause++)
		it.losses.ns[cause] =
			if_run * (cell->parts.ns[cause] - ideal * base->parts.ns[cause]);
	it.lost_ns = profi_scale_sum(it.losses);
	if ((at->lacks_wait || scale->sizes[at->baseline].lacks_wait) &&
	    (it.losses.ns[PROFI_SCALE_WAITING] != 0 || it.losses.ns[PROFI_SCALE_TRANSFER] != 0))
		it.losses.ns[PROFI_SCALE_WAITING] = it.losses.ns[PROFI_SCALE_TRANSFER] = UNKNOWN;
	return it;
}

void profi_scale_free(struct profi_scale *scale)
{
	for (size_t i = 0; i < scale->run_count; i++)
		profi_profile_free(&scale->runs[i].profile);
	free(scale->runs);
	free(scale->sizes);
	free(scale->cells);
	profi_table_free(&scale->table);
	profi_strings_free(&scale->strings);
}
