/* SPDX-License-Identifier: MIT */
#include "core/state/peaks.h"

#include "core/state/problems.h"
#include "core/state/registry.h"

static struct profi_level *gauge_of(const struct profi_name *name)
{
	struct profi_level *gauge = profi_registry.levels;

	while (gauge && gauge->name != name)
		gauge = gauge->older;
	if (gauge)
		return gauge;
	gauge = profi_arena_take(&profi_registry.arena, sizeof *gauge);
	if (gauge) {
		*gauge = (struct profi_level){.older = profi_registry.levels, .name = name};
		PROF_IMPL_STORE(profi_registry.levels, gauge);
	}
	return gauge;
}

void profi_note_level(const char *name, uint64_t bytes)
{
	const struct profi_name *text = profi_register(&profi_registry.texts, name, NULL, 0);
	struct profi_level *gauge;

	if (!text)
		return;
	profi_lock();
	gauge = gauge_of(text);
	if (gauge) {
		profi_registry.edits += bytes > gauge->peak;
		gauge->level = bytes;
		gauge->peak = profi_max(gauge->peak, bytes);
	}
	profi_unlock();
	if (!gauge)
		profi_problem_no_memory(name);
}

int profi_peaks_collect(struct profi_profile *profile)
{
	int error = 0;

	for (const struct profi_level *gauge = profi_registry.levels; gauge && !error;
	     gauge = gauge->older)
		error = profi_profile_add_peak(profile, gauge->name->text, gauge->peak);
	return error;
}

void profi_peaks_restart(void)
{
	for (struct profi_level *gauge = profi_registry.levels; gauge; gauge = gauge->older)
		gauge->peak = gauge->level;
}
