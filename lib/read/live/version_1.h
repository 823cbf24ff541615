/* SPDX-License-Identifier: MIT */
/* What a live file of version 1 takes for granted. */
#ifndef PROFI_READ_LIVE_VERSION_1_H
#define PROFI_READ_LIVE_VERSION_1_H

#include "core/log/log.h"

/* It has no list of the kinds of problem, and numbers them so. */
static const char profi_version_1_problem_keys[][PROFI_PROBLEM_KEY_SIZE] = {
	"stray_stop",        "overlap",         "left_open",           "stray_pop",
	"bad_name",          "bad_handle",      "bad_flops",           "bad_bytes",
	"name_limit",        "depth_limit",     "tree_limit",          "out_of_memory",
	"clock_backwards",   "bad_setting",     "output_failed",       "uncounted",
	"rank_missing",      "device_bad_time", "device_untimed",      "device_failed",
	"device_unfinished", "device_limit",    "counter_unavailable", "counter_backwards",
	"trace_dropped",     "unfinished",      "live_failed",         "unsampled",
	"over_budget"};

/* Fields that have another name now. A node is its own work and extras. */
static const struct profi_live_renaming {
	const char *then, *now;
} profi_version_1_renamings[] = {
	{"node.memory", "extras.figures"},
	{"node.counts", "extras.counts"},
	{"node.device", "extras.device"},
	{"node.counters", "extras.counters"},
	{"node.sampling", "extras.sampling"},
	{"node.flops_total", "work.flops_total"},
	{"node.flops_calls", "work.flops_calls"},
	{"node.flops_first", "work.flops_first"},
	{"node.flops_distances", "work.flops_distances"},
	{"node.flops_squares", "work.flops_squares"},
	{"node.bytes", "work.bytes"},
	{"node.zeroings_asked", "work.zeroings_asked"},
	{"node.zeroings_done", "work.zeroings_done"},
	{"node.latest", "extras.latest"},
	{"node.squares", "node.squares_low"},
	{"memory.growth", "figures.MEMORY_GROWTH"},
	{"memory.peak", "figures.MEMORY_PEAK"},
};

/* Its squares are one double: the sum over calls of (ticks + 1) squared. */
static inline void profi_version_1_convert_squares(struct prof_impl_node *node)
{
	uint64_t calls = node->sequence / 2;
	double sum =
		prof_impl_real(node->squares[0]) - 2 * (double)node->total_ticks - (double)calls;
	double low;

	node->squares[1] = profi_whole(sum / 0x1p64);
	low = sum - (double)node->squares[1] * 0x1p64;
	node->squares[0] = low >= 0 && low < 0x1p64 ? (uint64_t)low : 0;
}

#endif
