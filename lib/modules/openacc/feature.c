/* SPDX-License-Identifier: MIT */
/* How prof run loads the OpenACC module. */
#include "core/state/feature.h"

const struct profi_feature profi_openacc_feature = {
	.run = {.runtime = "OpenACC",
		.file = "libprof-openacc.so",
		.separators = ";",
		.variables = {"ACC_PROFLIB"}},
};
