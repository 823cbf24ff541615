/* SPDX-License-Identifier: MIT */
#include "cli/diff/side.h"

#include <errno.h>
#include <stdlib.h>

#include "cli/cli.h"
#include "read/input.h"

static int keep_run(void *taker, struct profi_profile *run)
{
	struct profi_diff_side *side = taker;
	struct profi_profile *runs = reallocarray(side->runs, side->count + 1, sizeof *runs);

	if (!runs)
		return -ENOMEM;
	side->runs = runs;
	runs[side->count++] = *run;
	*run = (struct profi_profile){0};
	return 0;
}

bool cli_diff_side_read(struct profi_diff_side *side, char *const *paths, size_t count)
{
	return profi_inputs_each_run(paths, count, &cli_read_defaults, keep_run, side);
}

void cli_diff_side_free(struct profi_diff_side *side)
{
	for (size_t i = 0; i < side->count; i++)
		profi_profile_free(&side->runs[i]);
	free(side->runs);
}
