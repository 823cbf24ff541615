/* SPDX-License-Identifier: MIT */
/* How prof run loads the NVTX tool. */
#include "core/state/feature.h"

const struct profi_feature profi_nvtx_feature = {
	.run = {.runtime = "NVTX",
		.file = "libprof-nvtx.so",
		.separators = ";",
		.variables = {sizeof(void *) == 4 ? "NVTX_INJECTION32_PATH"
						  : "NVTX_INJECTION64_PATH"},
		.runs_one_tool = true},
};
