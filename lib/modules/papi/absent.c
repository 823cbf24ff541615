/* SPDX-License-Identifier: MIT */
/* The source of counters in a build without PAPI. */
#include "services/counters/counters.h"

static void start(const char *const *names, unsigned count)
{
	(void)names;
	for (unsigned counter = 0; counter < count; counter++)
		profi_counter_unavailable(counter, "this prof was built without PAPI");
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is the source's */
static uint32_t read_none(void **state, int64_t *values)
{
	(void)state, (void)values;
	return 0;
}

/* No thread ever has a state to finish. */
const struct profi_counter_source profi_counter_source = {NULL, start, read_none, NULL};
