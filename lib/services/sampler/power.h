/* SPDX-License-Identifier: MIT */
/* The power that the node's processors and memory draw, from Linux's powercap counters. */
#ifndef PROFI_POWER_H
#define PROFI_POWER_H

#include <stdbool.h>
#include <stdint.h>

#define PROFI_POWERCAP_FOLDER "/sys/class/powercap"

enum {
	PROFI_MAX_ZONES = 64,
};

struct profi_power {
	const char *folder;
	bool has_reading;
	uint64_t read_ns;
	uint32_t zone_count;
	struct profi_zone {
		char entry[32];
		uint64_t range_uj; /* where the counter wraps; 0 if that is not known */
		uint64_t energy_uj;
	} zones[PROFI_MAX_ZONES];
};

/* Chooses zones that do not overlap. The folder's name must last. */
void profi_power_open(struct profi_power *power, const char *folder);

/* The mean since the call before, or NaN where it is unavailable. It allocates nothing. */
double profi_power_watts(struct profi_power *power, uint64_t now_ns);

#endif
