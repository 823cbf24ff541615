/* SPDX-License-Identifier: MIT */
#include "profile/metrics.h"

#include <prof.h>
#include <string.h>

#define AT(member) offsetof(struct prof_perf_info, member)
#define NOWHERE 0
#define ROW(id, key, unit, rule, argument, needs, places, member) \
	{key, PROFI_UNIT_##unit, PROFI_RULE_##rule, argument, PROFI_##needs, places, member},

const struct profi_metric profi_metrics[PROFI_METRIC_COUNT] = {PROFI_METRICS(ROW)};

enum profi_metric_id profi_metric_of(const char *key)
{
	enum profi_metric_id id = 0;

	while (id < PROFI_METRIC_COUNT && strcmp(profi_metrics[id].key, key) != 0)
		id++;
	return id;
}

double profi_value_real(enum profi_metric_id id, union profi_value value)
{
	switch (profi_metrics[id].unit) {
	case PROFI_UNIT_COUNT:
		return (double)value.count;
	case PROFI_UNIT_NS:
		return (double)value.count / 1e9;
	default:
		return value.real;
	}
}

/* The deviation of two groups of calls together, from each one's size, mean and deviation. */
static double pooled_stddev(enum profi_metric_id id, const union profi_value *a,
			    const union profi_value *b)
{
	enum profi_metric_id sum = (enum profi_metric_id)profi_metrics[id].argument;
	double a_calls = (double)a[PROFI_CALLS].count, b_calls = (double)b[PROFI_CALLS].count;
	double a_share = a_calls / (a_calls + b_calls), b_share = b_calls / (a_calls + b_calls);
	double gap =
		profi_value_real(sum, a[sum]) / a_calls - profi_value_real(sum, b[sum]) / b_calls;

	return profi_sqrt(a_share * a[id].real * a[id].real + b_share * b[id].real * b[id].real +
			  a_share * b_share * gap * gap);
}

static union profi_value merged(enum profi_metric_id id, const union profi_value *a,
				const union profi_value *b)
{
	const struct profi_metric *metric = &profi_metrics[id];

	if (metric->needs != PROFI_NOTHING) {
		if (!b[metric->needs].count)
			return a[id];
		if (!a[metric->needs].count)
			return b[id];
	}
	switch (metric->rule) {
	case PROFI_RULE_MAX:
		return a[id].count >= b[id].count ? a[id] : b[id];
	case PROFI_RULE_HOLDER:
		if (a[metric->argument].count != b[metric->argument].count)
			return a[metric->argument].count > b[metric->argument].count ? a[id]
										     : b[id];
		return a[id].count <= b[id].count ? a[id] : b[id];
	case PROFI_RULE_MIN:
		return a[id].count <= b[id].count ? a[id] : b[id];
	case PROFI_RULE_QUADRATURE:
		if (!a[id].count || !b[id].count)
			return a[id].count ? a[id] : b[id];
		return (union profi_value){
			.real = profi_sqrt(a[id].real * a[id].real + b[id].real * b[id].real)};
	case PROFI_RULE_STDDEV:
		return (union profi_value){.real = pooled_stddev(id, a, b)};
	default:
		if (metric->unit == PROFI_UNIT_REAL)
			return (union profi_value){.real = a[id].real + b[id].real};
		return (union profi_value){.count = a[id].count + b[id].count};
	}
}

void profi_values_merge(union profi_value *into, const union profi_value *from, size_t count)
{
	static const union profi_value nothing[PROFI_STORED_METRICS];

	if (memcmp(into, nothing, count * sizeof *into) == 0) {
		memcpy(into, from, count * sizeof *into);
		return;
	}
	/* Last first: a rule reads only metrics before its own, and needs them unmerged. */
	while (count--)
		into[count] = merged((enum profi_metric_id)count, into, from);
}

static union profi_value appended(enum profi_metric_id id, const union profi_value *a,
				  const union profi_value *b)
{
	switch (id) {
	case PROFI_THREADS:
	case PROFI_RANKS:
		return (union profi_value){profi_max(a[id].count, b[id].count)};
	case PROFI_WALL:
	case PROFI_MAX_WORK:
	case PROFI_MAX_THREAD:
	case PROFI_MIN_THREAD:
	case PROFI_MIN_RANK:
		return (union profi_value){a[id].count + b[id].count};
	case PROFI_BUSIEST_RANK:
		if (a[PROFI_RANKS].count && b[PROFI_RANKS].count && a[id].count != b[id].count)
			return (union profi_value){PROFI_RANK_VARIES};
		return merged(id, a, b);
	default:
		return merged(id, a, b);
	}
}

void profi_values_append(union profi_value *into, const union profi_value *from, size_t count)
{
	while (count--)
		into[count] = appended((enum profi_metric_id)count, into, from);
}
