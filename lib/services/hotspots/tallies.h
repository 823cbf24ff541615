/* SPDX-License-Identifier: MIT */
/* Samples by thread, event and address. All of it needs the lock of base/elf/code.h. */
#ifndef PROFI_HOTSPOTS_TALLIES_H
#define PROFI_HOTSPOTS_TALLIES_H

#include "base/elf/code.h"
#include "core/log/log.h"
#include "services/hotspots/source.h"

struct profi_sample_key {
	const struct profi_name *stage, *event;
	struct profi_code code;
	uint32_t thread;   /* one that begins after another has ended may get its number */
	uint16_t is_timed; /* the event or the stage has this time as its self time */
	uint16_t is_paused;
};

struct profi_sample_tally {
	struct profi_sample_key key;
	uint64_t samples;
	uint64_t ns; /* 0 in an empty slot */
};

/* Whose samples they are. The log is NULL for a thread that has recorded nothing. */
struct profi_sampled_thread {
	uint32_t number;
	const struct profi_log *log;
	bool is_main;
};

/* Charges what the ring holds to the calls that were open at each sample's moment. */
void profi_tallies_add(struct profi_source *source, struct profi_sampled_thread thread);

/* For time that is known only by its sum. */
void profi_tallies_add_unsampled(uint64_t ns, struct profi_sampled_thread thread);

/* Gives how many there are, and copies no more than there is room for. */
size_t profi_tallies_copy(struct profi_sample_tally *copies, size_t room);
void profi_tallies_clear(void);

#endif
