/* SPDX-License-Identifier: MIT */
#include "core/state/peaks.h"

#include "core/state/lookup.h"
#include "core/state/problems.h"

static struct profi_level *level_of(const struct profi_name *name)
{
	struct profi_level *level = profi_registry.levels;

	while (level && level->name != name)
		level = level->older;
	if (level)
		return level;
	level = profi_arena_take(&profi_registry.arena, sizeof *level);
	if (level) {
		*level = (struct profi_level){.older = profi_registry.levels, .name = name};
		PROF_IMPL_STORE(profi_registry.levels, level);
	}
	return level;
}

void profi_note_level(const char *name, uint64_t bytes)
{
	const struct profi_name *text = profi_register(&profi_registry.texts, name, NULL, 0);
	struct profi_level *level;

	if (!text)
		return;
	profi_lock();
	level = level_of(text);
	if (level) {
		profi_registry.edits += bytes > level->peak;
		level->bytes = bytes;
		level->peak = profi_max(level->peak, bytes);
	}
	profi_unlock();
	if (!level)
		profi_problem_no_memory(name);
}

int profi_peaks_collect(struct profi_profile *profile)
{
	int error = 0;

	for (const struct profi_level *level = profi_registry.levels; level && !error;
	     level = level->older)
		error = profi_profile_add_peak(profile, level->name->text, level->peak);
	return error;
}

void profi_peaks_restart(void)
{
	for (struct profi_level *level = profi_registry.levels; level; level = level->older)
		level->peak = level->bytes;
}
