/* SPDX-License-Identifier: MIT */
/* omp_control_tool. Its pauses do not nest, so the tool holds at most one of prof's. */
#include "modules/ompt/module.h"

/* These are in omp.h, which gcc's lacks. */
enum command {
	START = 1,
	PAUSE,
	FLUSH,
	END
};

enum {
	SUCCESS,
	IGNORED
};

enum state {
	RECORDING,
	PAUSED,
	ENDED
};

static enum state state;

/* The pause comes before the change and the resume after it, so racing threads keep the count. */
static int change_to(enum state wanted)
{
	enum state old = __atomic_load_n(&state, __ATOMIC_ACQUIRE);

	if (wanted != RECORDING)
		prof_pause();
	while (old != ENDED && !__atomic_compare_exchange_n(&state, &old, wanted, true,
							    __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
		continue;
	if (old == PAUSED || (old == ENDED && wanted != RECORDING))
		prof_resume();
	return old == ENDED ? IGNORED : SUCCESS;
}

static int control(uint64_t command, uint64_t modifier, void *arg, const void *code)
{
	(void)modifier, (void)arg, (void)code;
	switch (command) {
	case START:
		return change_to(RECORDING);
	case PAUSE:
		return change_to(PAUSED);
	case FLUSH:
		return prof_report(NULL) == 0 ? SUCCESS : IGNORED;
	case END:
		return change_to(ENDED);
	default:
		return IGNORED;
	}
}

void profi_ompt_watch_control(ompt_set_callback_t set)
{
	PROFI_OMPT_SET(set, control_tool, control_tool, control);
}
