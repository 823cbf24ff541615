/* SPDX-License-Identifier: MIT */
/* The members that say why a run is slow. Each writes nothing where there is nothing to say. */
#ifndef PROFI_JSON_PARALLEL_H
#define PROFI_JSON_PARALLEL_H

#include "analysis/efficiency.h"
#include "base/sink.h"

void profi_json_put_efficiency(struct profi_sink *sink, const char *before,
			       struct profi_efficiency it);
void profi_json_put_course(struct profi_sink *sink, const struct profi_course *course);
void profi_json_put_samples(struct profi_sink *sink, const struct profi_wait_samples *samples);

/* It has hosts only if the profile is given. */
void profi_json_put_spread(struct profi_sink *sink, const char *before,
			   const struct profi_profile *profile, const struct profi_spread *spread);

/* In spots.c. */
void profi_json_put_spots(struct profi_sink *sink, const struct profi_order *order);

/* The array is always there. 0 or -ENOMEM. */
int profi_json_put_findings(struct profi_sink *sink, const struct profi_order *order);

#endif
