/* SPDX-License-Identifier: MIT */
#include "modules/functions/events.h"

#include "base/pages.h"

enum {
	MOST_FUNCTIONS = 1 << 20,
	IN_A_BLOCK = 1 << 10,
};

const char *profi_function_era;

static void begin_era(void)
{
	__atomic_fetch_add(&profi_function_era, 1, __ATOMIC_RELEASE);
}

static const struct profi_observer observer = {.unloaded = begin_era};

/* Not from malloc, which may be the very function that is being entered. */
static struct profi_function *take_record(void)
{
	static struct profi_function *blocks[MOST_FUNCTIONS / IN_A_BLOCK];
	static size_t count;
	size_t position = __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED);
	struct profi_function **place = &blocks[position % MOST_FUNCTIONS / IN_A_BLOCK];
	struct profi_function *none = NULL, *block;

	if (position >= MOST_FUNCTIONS)
		return NULL;
	if (!PROFI_LOAD(*place) && (block = profi_map(IN_A_BLOCK * sizeof *block)) &&
	    !__atomic_compare_exchange_n(place, &none, block, false, __ATOMIC_ACQ_REL,
					 __ATOMIC_ACQUIRE))
		munmap(block, IN_A_BLOCK * sizeof *block);
	block = PROFI_LOAD(*place);
	return block ? &block[position % IN_A_BLOCK] : NULL;
}

const struct profi_function *profi_function_add(struct prof_impl_log *log,
						struct profi_site_key key)
{
	PROFI_KEEP_ERRNO();
	const struct profi_name *event = profi_core()->function_event(log, key.where);
	struct profi_function *function = event ? take_record() : NULL;

	if (!function) {
		profi_uncounted("functions", "a call was left out, as it could not be named");
		return NULL;
	}
	profi_core()->observe(&observer);
	*function = (struct profi_function){{.key = key, .label = ""}, event};
	return profi_site_link(&function->site);
}
