/* SPDX-License-Identifier: MIT */
/* How prof run loads the Kokkos tool. */
#include "core/state/feature.h"

const struct profi_feature profi_kokkos_feature = {
	.run = {.runtime = "Kokkos",
		.file = "libprof-kokkos.so",
		.separators = ";",
		.variables = {"KOKKOS_TOOLS_LIBS", "KOKKOS_PROFILE_LIBRARY"},
		.runs_one_tool = true},
};
