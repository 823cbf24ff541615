/* SPDX-License-Identifier: MIT */
/* What prof uses of perf_event_open(2), so that it builds without the kernel's headers. */
#ifndef PROFI_HOTSPOTS_PERF_H
#define PROFI_HOTSPOTS_PERF_H

#include <stdint.h>

enum {
	PROFI_PERF_SOFTWARE = 1,
	PROFI_PERF_TASK_CLOCK = 1,
	PROFI_PERF_WITH_ADDRESS = 1 << 0,
	PROFI_PERF_WITH_TIME = 1 << 2,
	PROFI_PERF_CLOSE_ON_EXEC = 1 << 3,
	PROFI_PERF_SAMPLE = 9,
};

/* perf_event_attr, as far as Linux 4.1 has it. */
struct profi_perf_event {
	uint32_t type, size;
	uint64_t config, period, contents, read_format;
	uint64_t : 5, excludes_kernel : 1, excludes_hypervisor : 1, : 18, uses_clock : 1, : 38;
	uint32_t unused[11];
	int32_t clock;
};

/* perf_event_mmap_page. The two positions only ever grow. */
struct profi_perf_page {
	uint64_t unused[128];
	uint64_t head, tail, ring_offset;
};

/* A sample with those contents. Other records begin alike. */
struct profi_perf_record {
	uint32_t type;
	uint16_t unused, size;
	uint64_t address, moment_ns;
};

#endif
