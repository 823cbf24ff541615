/* SPDX-License-Identifier: MIT */
#include "base/process/resident.h"

#include <string.h>

#include "base/process/stack.h"
#include "base/system.h"

/* 0 if the line is missing or cut short. */
static uint64_t bytes_after(const char *status, const char *label)
{
	const char *at = strstr(status, label);
	uint64_t kib = 0;

	if (!at)
		return 0;
	at += strlen(label);
	for (at += strspn(at, " \t"); *at >= '0' && *at <= '9'; at++)
		kib = 10 * kib + (uint64_t)(*at - '0');
	return *at == ' ' ? kib << 10 : 0;
}

/* Not getrusage, whose peak may be that of the program which this one replaced. */
static void read_status(void *arg)
{
	struct profi_memory *memory = arg;
	char status[4096];

	/* The process's own file has no figures once the main thread has ended. */
	if (!profi_read_kernel_file("/proc/thread-self/status", status, sizeof status))
		profi_read_kernel_file("/proc/self/status", status, sizeof status);
	memory->resident_bytes = bytes_after(status, "\nVmRSS:");
	memory->peak_bytes = bytes_after(status, "\nVmHWM:");
	if (memory->peak_bytes < memory->resident_bytes)
		memory->peak_bytes = memory->resident_bytes;
}

bool profi_memory_read(struct profi_memory *memory)
{
	profi_on_spare_stack(read_status, memory);
	return memory->resident_bytes != 0;
}
