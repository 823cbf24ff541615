/* SPDX-License-Identifier: MIT */
#include "core/snapshot/overlap.h"

#include <sched.h>

enum {
	ROUNDS = 64,
	TRIES = 2000,
};

struct copy {
	uint32_t key[3];
	bool is_filled;
	struct profi_history history;
};

/* NULL without memory, or if the wall stays busy. */
static struct profi_history *history_of(struct profi_table *copies,
					const struct profi_sharing *sharing,
					enum profi_level_of_wall level, uint64_t now)
{
	uint64_t address = (uintptr_t)sharing->walls[level];
	struct copy *copy =
		profi_table_get(copies, sizeof *copy,
				(uint32_t[]){(uint32_t)address, (uint32_t)(address >> 32), 0});

	for (int round = 0; copy && !copy->is_filled && round < ROUNDS; round++) {
		copy->is_filled = profi_wall_take(sharing->walls[PROFI_WALL_OF_EVENT], now, TRIES);
		if (copy->is_filled) {
			copy->history = sharing->walls[level]->history;
			profi_wall_give(sharing->walls[PROFI_WALL_OF_EVENT]);
		} else {
			sched_yield();
		}
	}
	return copy && copy->is_filled ? &copy->history : NULL;
}

struct profi_overlap profi_overlap_of(struct profi_table *copies,
				      const struct profi_sharing *sharing,
				      enum profi_level_of_wall level,
				      const struct profi_piece pieces[2])
{
	struct profi_overlap sum = sharing->overlaps[level];
	uint64_t ticks = pieces[0].ticks + pieces[1].ticks;
	struct profi_history *history =
		ticks ? history_of(copies, sharing, level, pieces[1].to) : NULL;

	if (!history)
		return (struct profi_overlap){sum.ticks + ticks, sum.doubt + ticks};
	profi_history_add(history, pieces[0], &sum);
	profi_history_add(history, pieces[1], &sum);
	return sum;
}
