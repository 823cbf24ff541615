/* SPDX-License-Identifier: MIT */
/* The start and end of Kokkos, and what it says of itself. The report waits for the exit. */
#include <inttypes.h>

#include "base/phrase.h"
#include "modules/kokkos/module.h"

void kokkosp_declare_metadata(const char *key, const char *value)
{
	const struct profi_kokkos_name *name = profi_kokkos_name(
		PROFI_KOKKOS_TEXT, PROFI_PARTS("kokkos.", profi_kokkos_label(key)));

	if (name)
		prof_set_metadata(name->site.label, value);
}

void kokkosp_init_library(int sequence, uint64_t version, uint32_t device_count, void *devices)
{
	PROFI_KEEP_ERRNO();

	(void)sequence;
	(void)device_count;
	(void)devices;
	profi_stay_loaded();
	kokkosp_declare_metadata("tools_interface", profi_phrase_of("%" PRIu64, version).text);
}

void kokkosp_finalize_library(void)
{
	profi_kokkos_stop_sections();
}
