/* SPDX-License-Identifier: MIT */
/* The rows of a study, and each one's figures at each size. */
#include <math.h>
#include <stdlib.h>

#include "analysis/diff/statistics.h"
#include "analysis/scale/scale.h"
#include "base/sort.h"

#define UNKNOWN ((double)NAN)

const char *const profi_scale_cause_keys[PROFI_SCALE_CAUSES] = {"serial", "imbalance", "waiting",
								"transfer"};

/* The rows' wall times in the runs of one size. */
struct repeats {
	struct profi_scale *scale;
	size_t size;
	double *walls_ns; /* room for all runs, row after row */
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

static double elapsed_ns(const struct profi_profile *run)
{
	return per_run(run, (double)profi_profile_summary(run).elapsed_ns);
}

static double median_of(const double *ascending, size_t count)
{
	return (ascending[(count - 1) / 2] + ascending[count / 2]) / 2;
}

static void add_wall(const struct repeats *repeats, const struct profi_scale_row *row, double ns)
{
	size_t room = repeats->scale->sizes[repeats->size].run_count;

	repeats->walls_ns[(size_t)(row - repeats->scale->rows) * room +
			  row->cells[repeats->size].runs++] = ns;
}

static void add_parts(struct profi_scale_cell *cell, struct profi_scale_parts parts, double weight)
{
	for (int cause = 0; cause < PROFI_SCALE_CAUSES; cause++)
		cell->parts.ns[cause] += weight * parts.ns[cause];
}

static bool add_run(const struct repeats *repeats, const struct profi_profile *run, double weight)
{
	struct profi_scale *scale = repeats->scale;
	struct profi_scale_cell *whole = &scale->rows[0].cells[repeats->size];
	const struct profi_row *rows = run->rows.items;
	struct profi_scale_split split;
	bool is_split = profi_scale_split(&split, run);

	weight = per_run(run, weight);
	for (uint32_t i = 0; is_split && i < run->rows.count; i++) {
		const char *stage = profi_text(run, rows[i].stage);
		const char *name = profi_text(run, rows[i].name);
		double wall_ns = per_run(run, (double)rows[i].values[PROFI_WALL].count);
		const struct profi_scale_row *own, *around;

		if (!is_timed(&rows[i]))
			continue;
		own = row_for(scale, name ? PROFI_SCALE_EVENT : PROFI_SCALE_OUTSIDE, stage, name);
		around = row_for(scale, PROFI_SCALE_STAGE, stage, NULL);
		is_split = own && around;
		if (!is_split)
			break;
		add_wall(repeats, name ? own : around, wall_ns);
		if (!name)
			add_wall(repeats, own, per_run(run, profi_scale_sum(split.rows[i].parts)));
		add_parts(&own->cells[repeats->size], split.rows[i].parts, weight);
		split.rows[i].parts.ns[PROFI_SCALE_SERIAL] -= split.rows[i].overlap_ns;
		add_parts(&around->cells[repeats->size], split.rows[i].parts, weight);
		add_parts(whole, split.rows[i].parts, weight);
	}
	add_wall(repeats, scale->rows, elapsed_ns(run));
	whole->parts.ns[PROFI_SCALE_WAITING] += weight * split.ended_ns;
	scale->sizes[repeats->size].lacks_wait |= split.lacks_wait;
	free(split.rows);
	return is_split;
}

/* Medians would not add up, so parts are those of the run with the median time, or the two. */
static double weight_of(const struct profi_scale_size *size, size_t run)
{
	double own_ns = elapsed_ns(&size->runs[run].profile);
	size_t faster = 0;

	for (size_t i = 0; i < size->run_count; i++) {
		double ns = elapsed_ns(&size->runs[i].profile);

		faster += ns < own_ns || (ns == own_ns && i < run);
	}
	return 0.5 * (faster == (size->run_count - 1) / 2) + 0.5 * (faster == size->run_count / 2);
}

static bool measure_size(struct profi_scale *scale, size_t position)
{
	const struct profi_scale_size *size = &scale->sizes[position];
	const struct repeats repeats = {scale, position,
					calloc(scale->row_count * size->run_count, sizeof(double))};
	bool is_done = repeats.walls_ns;

	for (size_t i = 0; is_done && i < size->run_count; i++)
		is_done = add_run(&repeats, &size->runs[i].profile, weight_of(size, i));
	for (size_t i = 0; is_done && i < scale->row_count; i++) {
		struct profi_scale_cell *cell = &scale->rows[i].cells[position];
		double *walls_ns = &repeats.walls_ns[i * size->run_count];

		if (!cell->runs)
			continue;
		profi_diff_sort(walls_ns, cell->runs);
		cell->wall_ns = median_of(walls_ns, cell->runs);
		cell->least_ns = walls_ns[0];
		cell->most_ns = walls_ns[cell->runs - 1];
	}
	free(repeats.walls_ns);
	return is_done;
}

static int by_loss(const void *left, const void *right)
{
	const struct profi_scale_row *a = left, *b = right;
	int order = profi_compare(profi_min(a->kind, PROFI_SCALE_OUTSIDE),
				  profi_min(b->kind, PROFI_SCALE_OUTSIDE));

	if (!order)
		order = (a->weight_ns < b->weight_ns) - (a->weight_ns > b->weight_ns);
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
