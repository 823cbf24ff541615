/* SPDX-License-Identifier: MIT */
/* How prof run loads the OpenMP tool. */
#include "core/state/feature.h"

const struct profi_feature profi_ompt_feature = {
	.run = {.runtime = "OpenMP",
		.file = "libprof-ompt.so",
		.separators = ":",
		.variables = {"OMP_TOOL_LIBRARIES"},
		.runs_one_tool = true},
};
