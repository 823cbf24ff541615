/* SPDX-License-Identifier: MIT */
/*
 * What a recording can give. Every reader refuses the rest, so that whatever one accepts can be
 * written in any form and read again.
 */
#ifndef PROFI_VALIDITY_H
#define PROFI_VALIDITY_H

#include "profile/series.h"

/* A real that has overflowed, or is no number since, is valid: it is written as null. */
static inline bool profi_value_is_valid(enum profi_metric_id id, union profi_value value)
{
	enum profi_unit unit = profi_metrics[id].unit;

	return unit == PROFI_UNIT_COUNT || unit == PROFI_UNIT_NS || id == PROFI_MEMORY_GROWTH ||
	       !(value.real < 0);
}

/* For a row or a path that was stored without a wall time. */
static inline void profi_stand_in_for_wall(union profi_value *values, uint32_t *flags)
{
	values[PROFI_WALL] = values[PROFI_MAX_THREAD];
	*flags |= PROFI_LACKS_WALL;
}

static inline bool profi_samples_are_valid(uint64_t samples, const struct profi_axis *axis)
{
	return samples ? axis->first_ns <= axis->last_ns : !axis->last_ns;
}

#endif
