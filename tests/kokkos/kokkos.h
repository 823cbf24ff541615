/* SPDX-License-Identifier: MIT */
/* Where the Kokkos tool and the tests' Kokkos are. */
#ifndef TESTS_KOKKOS_KOKKOS_H
#define TESTS_KOKKOS_KOKKOS_H

#include "support/json_details.h"

#define KOKKOS_TOOL BUILD_DIR "/prof/libprof-kokkos.so"
#define WITH_KOKKOS_TOOL "KOKKOS_PROFILE_LIBRARY=" KOKKOS_TOOL
#define KERNELS BUILD_DIR "/tests/kokkos/libkernels.so"
#define KOKKOS_PROGRAMS "'" SOURCE_DIR "/tests/kokkos/programs'/"

static inline uint64_t peak_of(const json_t *profile, const char *name)
{
	for (size_t i = 0; i < length_of(profile, "peaks"); i++) {
		const json_t *peak = json_array_get(member(profile, "peaks"), i);

		if (strcmp(text_of(peak, "name"), name) == 0)
			return count_of(peak, "bytes");
	}
	fail_with("there is no peak named %s", name);
}

#endif
