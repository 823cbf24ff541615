/* SPDX-License-Identifier: MIT */
#include "services/live/layout.h"

#include "base/system.h"

const struct profi_live_field profi_live_fields[PROFI_LIVE_FIELD_COUNT] = {
#define PROFI_LIVE_FIELD(record, name, member)                         \
	{#record "." #name, offsetof(profi_live_##record##_t, member), \
	 sizeof(__typeof__(((profi_live_##record##_t *)0)->member))},
#define PROFI_LIVE_LINK PROFI_LIVE_FIELD
#define PROFI_LIVE_SIZE(record) {#record, 0, sizeof(profi_live_##record##_t)},
#include "services/live/fields.def"
};

/* FNV-1a; 0 if the kernel does not say. */
uint64_t profi_live_boot(void)
{
	char id[64];
	size_t length = profi_read_kernel_file("/proc/sys/kernel/random/boot_id", id, sizeof id);
	uint64_t hash = length ? 0xcbf29ce484222325U : 0;

	for (size_t i = 0; i < length; i++)
		hash = (hash ^ (unsigned char)id[i]) * 0x100000001b3U;
	return hash;
}
