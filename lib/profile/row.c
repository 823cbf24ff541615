/* SPDX-License-Identifier: MIT */
/* One row of figures: reading it, and adding another to it. */
#include <errno.h>
#include <math.h>
#include <prof.h>
#include <string.h>

#include "base/heap.h"
#include "profile/profile.h"

#define LEAST_EXCESS 0.05 /* of the wall time */
#define LEAST_CALLS_FOR_CHANCE 10

static unsigned place_of(const struct profi_row *row)
{
	switch (row->kind) {
	case PROFI_ROW_EVENT:
		return PROFI_IN_EVENT;
	case PROFI_ROW_STAGE:
		return PROFI_IN_STAGE;
	default:
		return PROFI_IN_TOTALS;
	}
}

static uint64_t quantile_ns(const struct profi_row *row, unsigned percent)
{
	uint64_t ns = profi_histogram_quantile(&row->durations_ns, percent);

	if (ns < row->values[PROFI_MIN].count)
		return row->values[PROFI_MIN].count;
	return ns > row->values[PROFI_MAX].count ? row->values[PROFI_MAX].count : ns;
}

static union profi_value derive(const struct profi_row *row, const struct profi_metric *metric)
{
	const union profi_value *values = row->values;
	uint64_t ranks = profi_max(values[PROFI_RANKS].count, 1);

	switch (metric->rule) {
	case PROFI_RULE_QUANTILE:
		return (union profi_value){quantile_ns(row, metric->argument)};
	case PROFI_RULE_RANK_MEAN:
		if (values[PROFI_RUNS_MEAN].count)
			return values[PROFI_RUNS_MEAN];
		return (union profi_value){(values[metric->argument].count + ranks / 2) / ranks};
	case PROFI_RULE_IMBALANCE:
		if (values[PROFI_RUNS_MEAN].count)
			return (union profi_value){.real = (double)values[PROFI_WALL].count /
							   (double)values[PROFI_RUNS_MEAN].count};
		return (union profi_value){.real = (double)values[PROFI_WALL].count *
						   (double)ranks /
						   (double)values[metric->argument].count};
	default:
		return values[metric->argument];
	}
}

/* Whether the busiest rank is ahead by more than chance, or than matters. */
static bool has_slowest_rank(const struct profi_row *row)
{
	const union profi_value *values = row->values;
	double ranks = (double)values[PROFI_RANKS].count;
	double calls = (double)values[PROFI_CALLS].count / ranks;
	double excess =
		(double)values[PROFI_MAX_WORK].count - (double)values[PROFI_WORK].count / ranks;

	if (values[PROFI_BUSIEST_RANK].count == PROFI_RANK_VARIES)
		return false;
	if (row->flags & PROFI_LACKS_WORK)
		return true;
	if (values[PROFI_RANKS].count == 1)
		return values[PROFI_MAX_WORK].count || !values[PROFI_MPI_TIME].count;
	if (calls >= LEAST_CALLS_FOR_CHANCE && !values[PROFI_MPI_TIME].count &&
	    excess < 2e9 * values[PROFI_STDDEV].real * profi_sqrt(calls))
		return false;
	return excess > LEAST_EXCESS * (double)values[PROFI_WALL].count;
}

static bool is_lacking(const struct profi_row *row, enum profi_metric_id id)
{
	switch (id) {
	case PROFI_WALL:
		return row->flags & PROFI_LACKS_WALL;
	case PROFI_MPI_WAIT:
		return row->flags & PROFI_LACKS_WAIT;
	case PROFI_WORK:
	case PROFI_MAX_WORK:
		return row->flags & PROFI_LACKS_WORK;
	case PROFI_BUSIEST_RANK:
		return row->values[id].count == PROFI_RANK_VARIES;
	default:
		return id == PROFI_SLOWEST_RANK && !has_slowest_rank(row);
	}
}

bool profi_row_work_out(const struct profi_row *row, enum profi_metric_id id,
			union profi_value *value)
{
	const struct profi_metric *metric = &profi_metrics[id];

	value->count = 0;
	if (metric->needs != PROFI_NOTHING &&
	    (!row->values[metric->needs].count || !(metric->places & place_of(row))))
		return false;
	if (is_lacking(row, id))
		return false;
	*value = id < PROFI_STORED_METRICS ? row->values[id] : derive(row, metric);
	return true;
}

int profi_row_merge(struct profi_row *into, const struct profi_row *from)
{
	into->flags |= from->flags;
	profi_values_merge(into->values, from->values, PROFI_STORED_METRICS);
	if (profi_course_merge(&into->course, from->course) ||
	    profi_spread_merge(&into->spread, from->spread))
		return -ENOMEM;
	return profi_histogram_merge(&into->durations_ns, &from->durations_ns);
}

int profi_row_absorb(struct profi_row *into, struct profi_row *from)
{
	int error;

	if (!into->durations_ns.buckets) {
		into->durations_ns = from->durations_ns;
		from->durations_ns = (struct profi_histogram){0};
	}
	error = profi_row_merge(into, from);
	profi_row_free(from);
	return error;
}

void profi_row_seal_run(struct profi_row *row)
{
	row->values[PROFI_RUNS_MEAN] = derive(row, &profi_metrics[PROFI_MEAN_RANK]);
}

int profi_row_append(struct profi_row *into, const struct profi_row *from)
{
	struct profi_row sealed = *from;

	profi_row_seal_run(&sealed);
	into->flags |= from->flags;
	profi_values_append(into->values, sealed.values, PROFI_STORED_METRICS);
	if (profi_course_merge(&into->course, from->course))
		return -ENOMEM;
	return profi_histogram_merge(&into->durations_ns, &from->durations_ns);
}

void profi_row_seal_thread(struct profi_row *row)
{
	row->values[PROFI_THREADS].count = 1;
	row->values[PROFI_MAX_THREAD] = row->values[PROFI_TIME];
	row->values[PROFI_MIN_THREAD] = row->values[PROFI_TIME];
}

void profi_seal_wall(union profi_value *values, uint32_t *flags)
{
	uint64_t time = values[PROFI_TIME].count, overlap = values[PROFI_OVERLAP_TIME].count;
	uint64_t most = profi_since(time, profi_since(overlap, values[PROFI_OVERLAP_DOUBT].count));
	uint64_t wall = *flags & PROFI_LACKS_WALL ? 0 : profi_since(time, overlap);

	if (!(*flags & PROFI_MAY_OVERLAP))
		wall = profi_max(wall, values[PROFI_MAX_THREAD].count);
	if (!(*flags & PROFI_LACKS_WALL) && profi_since(most, wall) > wall / 10)
		*flags |= PROF_INFO_BOUNDED;
	*flags &= ~PROFI_MAY_OVERLAP;
	values[PROFI_WALL].count = values[PROFI_RANK_TIME].count = wall;
	values[PROFI_OVERLAP_TIME].count = values[PROFI_OVERLAP_DOUBT].count = 0;
}

void profi_row_seal_rank(struct profi_row *row, uint32_t rank)
{
	profi_seal_wall(row->values, &row->flags);
	row->values[PROFI_RANKS].count = 1;
	row->values[PROFI_BUSIEST_RANK].count = rank;
	row->values[PROFI_MIN_RANK] = row->values[PROFI_WALL];
	row->values[PROFI_WORK].count =
		profi_since(row->values[PROFI_WALL].count, row->values[PROFI_MPI_TIME].count);
	row->values[PROFI_MAX_WORK] = row->values[PROFI_WORK];
	if (row->values[PROFI_MPI_TIME].count)
		row->flags |= PROFI_LACKS_WAIT;
}

void profi_row_to_info(const struct profi_row *row, struct prof_perf_info *info, size_t size)
{
	struct prof_perf_info whole = {.flags = row->flags & ~PROFI_LACKS_ANY};

	for (enum profi_metric_id id = 0; id < PROFI_METRIC_COUNT; id++) {
		union profi_value value;
		bool defined;

		if (!profi_metrics[id].info_offset)
			continue;
		defined = profi_row_value(row, id, &value);
		if (profi_metrics[id].unit != PROFI_UNIT_COUNT ||
		    profi_metrics[id].places & PROFI_REAL_IN_INFO)
			value.real = defined ? profi_value_real(id, value) : (double)NAN;
		memcpy((char *)&whole + profi_metrics[id].info_offset, &value, sizeof value);
	}
	memset(info, 0, size);
	memcpy(info, &whole, size < sizeof whole ? size : sizeof whole);
}

void profi_row_free(struct profi_row *row)
{
	profi_histogram_free(&row->durations_ns);
	profi_free(row->course);
	profi_free(row->spread);
	row->course = NULL;
	row->spread = NULL;
}

bool profi_row_has_work(const struct profi_row *row)
{
	/* A real 0 has no bit set, so one test serves every unit. */
	for (int id = 0; id < PROFI_STORED_METRICS; id++)
		if (profi_metrics[id].places & PROFI_IN_TOTALS && row->values[id].count)
			return true;
	return false;
}
