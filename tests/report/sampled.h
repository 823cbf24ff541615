/* SPDX-License-Identifier: MIT */
/* A profile with hot spots, at 200 samples a second. */
#ifndef TESTS_REPORT_SAMPLED_H
#define TESTS_REPORT_SAMPLED_H

#include "profile/spots.h"
#include "report/profiles.h"

static inline struct profi_named_spot named_spot(const char *event, const char *function,
						 const char *library, uint64_t samples)
{
	const uint64_t ns = samples * 5 * MS;

	return (struct profi_named_spot){
		"main", event, function, library,
		.figures = {samples, ns, 0, 1, ns, 1, ns, ns, .line_count = samples}};
}

static inline void add_spot(struct profi_profile *profile, const char *event, const char *function,
			    const char *library, uint64_t samples)
{
	const struct profi_named_spot spot = named_spot(event, function, library, samples);

	assert_int_equal(profi_profile_add_spot(profile, PROFI_HOT_SPOT, &spot, false), 0);
}

static inline struct profi_profile *sampled_profile(void)
{
	struct profi_profile *p = new_profile(4 * SECOND, 1);
	struct profi_named_spot spots[] = {named_spot(NULL, "grid::smooth(int)", "app", 300),
					   named_spot(NULL, NULL, "libblas.so", 111),
					   named_spot(NULL, PROFI_NOT_RUNNING, NULL, 180)};

	add_stage(p, "main", 0, .ns = 4 * SECOND, .self_ns = 3 * SECOND);
	add_calls(p, "main", ROOT, "solve", .ns = SECOND);
	spots[0].file = "grid.cpp";
	spots[0].figures.line = 12;
	spots[1].figures.offset = 0x1a2b;
	spots[2].figures.count = spots[2].figures.line_count = 0;
	for (size_t i = 0; i < LENGTH(spots); i++)
		assert_int_equal(profi_profile_add_spot(p, PROFI_HOT_SPOT, &spots[i], false), 0);
	add_spot(p, NULL, "rare", "app", 9);
	add_spot(p, "solve", "dot", "app", 200);
	return p;
}

#endif
