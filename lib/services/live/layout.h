/* SPDX-License-Identifier: MIT */
/*
 * The layout of a live file, which prof-live(5) describes. The file lists its own fields by name,
 * so they may move, and new ones may come. A name never changes its meaning.
 */
#ifndef PROFI_LIVE_LAYOUT_H
#define PROFI_LIVE_LAYOUT_H

#include "core/log/log.h"
#include "core/state/metadata.h"
#include "core/state/peaks.h"
#include "core/state/problems.h"

#define PROFI_LIVE_FAILED PROFI_PROBLEM_KIND("live_failed")

#define PROFI_LIVE_MAGIC "proflive"
#define PROFI_LIVE_VERSION 2
#define PROFI_LIVE_BYTE_ORDER 0x01020304U

struct profi_live_prefix {
	char magic[8];
	uint32_t byte_order;
	uint32_t version;
	uint32_t field_count; /* they follow at once */
	uint32_t root_offset;
	uint32_t chunks_offset;
	uint32_t page_size; /* each chunk takes a multiple of it */
};

struct profi_live_field {
	char name[56];
	uint32_t offset; /* in its record */
	uint32_t size;
};

enum {
	PROFI_LIVE_HAS_ENDED = 1,
	PROFI_LIVE_HAS_STOPPED = 2, /* the file could not grow */
	PROFI_LIVE_IS_FORKING = 4,  /* a part of the file is behind for a moment */
	PROFI_LIVE_IS_FORKED = 8,
};

/* Packed profiles, each after its size and its thread's number, and padded to 8 bytes. */
struct profi_live_journal {
	uint64_t capacity;
	uint64_t length;
	uint64_t words[];
};

struct profi_live_root {
	uint64_t length;     /* of the part of the file that is in use */
	uint64_t generation; /* changes when figures leave a log; odd while a reset is shown */
	uint64_t flags;
	uint64_t boot; /* a hash of the kernel's boot id, as ticks count from there */
	uint64_t start_date_ns;
	uint64_t heard_ticks;
	uint64_t children; /* of a fork, that have had to make their own copies; not for readers */
	uint32_t run_id[3];
	uint32_t pid, rank, ranks;

	uint32_t is_hardware;
	uint64_t origin_ticks, origin_ns, ns_per_tick, pair_ticks,
		count_ticks; /* the last three are doubles */
	uint64_t resets, begin_ticks, pause_depth, pause_ticks, paused_ticks;

	struct profi_log *logs;
	struct profi_log *absent_log; /* where the list ends early, if it does */
	struct profi_name **events;
	uint32_t event_count;
	struct profi_problem_record *problems;
	char problem_keys[PROFI_MAX_PROBLEM_KINDS][PROFI_PROBLEM_KEY_SIZE];
	uint64_t nameless_problems[PROFI_MAX_PROBLEM_KINDS];
	struct profi_metadata_entry *metadata;
	struct profi_level *levels;
	struct profi_live_journal *retired;
	struct profi_live_journal
		*about; /* what prof gathers as metadata, and the counters' names */
};

#define PROFI_LIVE_COUNT_FIELDS(metric, ...)                                \
	PROFI_LIVE_FIELD(counts, open_##metric, open[PROFI_COUNT_##metric]) \
	PROFI_LIVE_FIELD(counts, total_##metric, total[PROFI_COUNT_##metric])

#define PROFI_LIVE_NODE_FIELD(metric, ...) \
	PROFI_LIVE_FIELD(figures, metric, values[PROFI_NODE_##metric])

/* clang-format off */
#define PROFI_LIVE_RECORDS(X) \
	X(root, profi_live_root) \
	X(journal, profi_live_journal) \
	X(chunk, profi_chunk) \
	X(name, profi_name) \
	X(log, profi_log) \
	X(stage, profi_stage_log) \
	X(node, profi_node) \
	X(work, profi_work) \
	X(extras, profi_extras) \
	X(window, profi_window) \
	X(counts, profi_counts) \
	X(device, profi_device_sums) \
	X(figures, profi_node_figures) \
	X(sampling, profi_estimate) \
	X(sharing, profi_sharing) \
	X(wall, profi_wall) \
	X(step, profi_history_step) \
	X(counter, profi_counter_sum) \
	X(tally, profi_tally) \
	X(problem, profi_problem_record) \
	X(metadata, profi_metadata_entry) \
	X(level, profi_level)

#define PROFI_LIVE_TYPE(record, tag) typedef struct tag profi_live_##record##_t;
PROFI_LIVE_RECORDS(PROFI_LIVE_TYPE)

enum profi_live_record {
#define PROFI_LIVE_RECORD_ID(record, tag) PROFI_RECORD_##record,
	PROFI_LIVE_RECORDS(PROFI_LIVE_RECORD_ID)
	PROFI_LIVE_RECORD_COUNT
};

enum profi_live_field_id {
#define PROFI_LIVE_FIELD(record, name, member) PROFI_AT_##record##_##name,
#define PROFI_LIVE_LINK PROFI_LIVE_FIELD
#define PROFI_LIVE_SIZE(record) PROFI_AT_##record##_itself,
#include "services/live/fields.def"
	PROFI_LIVE_FIELD_COUNT
};
/* clang-format on */

/* The layout of this version. */
extern const struct profi_live_field profi_live_fields[PROFI_LIVE_FIELD_COUNT] PROF_IMPL_HIDDEN;

uint64_t profi_live_boot(void);

#endif
