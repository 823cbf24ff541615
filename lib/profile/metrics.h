/* SPDX-License-Identifier: MIT */
/* The table of metrics, which the merge, the queries and every writer read. */
#ifndef PROFI_METRICS_H
#define PROFI_METRICS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/numbers.h"

enum profi_unit {
	PROFI_UNIT_COUNT,   /* .count */
	PROFI_UNIT_NS,      /* .count, in whole nanoseconds; shown and stored as seconds */
	PROFI_UNIT_REAL,    /* .real */
	PROFI_UNIT_SECONDS, /* .real */
};

union profi_value {
	uint64_t count;
	double real;
};

enum profi_rule {
	PROFI_RULE_SUM,
	PROFI_RULE_MAX,
	PROFI_RULE_MIN,
	PROFI_RULE_STDDEV,     /* over calls, of the metric that is the rule's argument */
	PROFI_RULE_QUADRATURE, /* as independent errors add */
	PROFI_RULE_HOLDER, /* goes with the largest value of the argument; of equals, the least */

	/* Not stored. */
	PROFI_RULE_QUANTILE,  /* the argument is the percentage */
	PROFI_RULE_SAME,      /* as the argument */
	PROFI_RULE_RANK_MEAN, /* the argument, divided by the ranks */
	PROFI_RULE_IMBALANCE, /* the longest rank's time over the mean; the argument is their sum */
};

/* Where a metric appears. */
enum {
	PROFI_IN_EVENT = 1,
	PROFI_IN_STAGE = 2,
	PROFI_IN_TREE = 4,
	PROFI_IN_TOTALS = 8, /* the run's totals, and a stage's work outside events */
	PROFI_SPARSE = 16,   /* a writer may leave it out where it, or what it needs, is 0 */
	PROFI_SPREAD =
		32, /* a writer may leave it out for one process, where it says nothing new */
	PROFI_SPARSE_IN_TREE = 64,
	PROFI_REAL_IN_INFO = 128, /* a count that queries give as a double, so that it can be NaN */
	PROFI_IN_ROWS = PROFI_IN_EVENT | PROFI_IN_STAGE,
	PROFI_IN_WORK = PROFI_IN_ROWS | PROFI_IN_TOTALS,
};

/*
 * X(id, key, unit, rule, argument, needs, places, member)
 *
 * A module adds to a COUNTED one with profi_charge(), and like flops it goes to every open event
 * and the stage. A NODE one goes to a single node, by profi_node_add(). Logs, snapshots and live
 * files make room for both by this table. The core works out the others itself.
 *
 * A metric is undefined while the metric that it needs is 0. The member is its place in struct
 * prof_perf_info. Metrics of the tree come first, those that are not stored come last, and each
 * comes after any that it names.
 *
 * OVERLAP_TIME is the part of TIME that other calls had covered already, and OVERLAP_DOUBT how much
 * less that may be. They add up over threads, and become WALL when a process is sealed.
 *
 * WORK is a rank's wall time less that in MPI. SLOWEST_RANK is the BUSIEST_RANK, where that stands
 * out. MPI_WAIT is filled in once ranks have merged.
 * TEAM_TIME is the wall time of OpenMP's regions, TEAM_THREADS that times their threads, and
 * TEAM_WORK the part of the latter in which those had work.
 *
 * RUNS_MEAN is 0 in a profile of one run. Of several, whose numbers of ranks may differ, it is the
 * sum of their MEAN_RANK, and stands for that. FILTERED is the self time of events left out, and
 * FILTERED_OVERLAP is TIME less RANK_TIME of the MPI calls among them.
 */
/* clang-format off */
#define PROFI_METRIC_TABLE(X, COUNTED, NODE) \
	X(CALLS, "calls", COUNT, SUM, 0, NOTHING, PROFI_IN_ROWS | PROFI_IN_TREE, AT(calls)) \
	X(REENTRIES, "reentries", COUNT, SUM, 0, NOTHING, PROFI_IN_EVENT | PROFI_IN_TREE, AT(reentries)) \
	X(TIME, "time_s", NS, SUM, 0, NOTHING, PROFI_IN_ROWS | PROFI_IN_TREE, AT(time_s)) \
	X(SELF, "self_s", NS, SUM, 0, NOTHING, PROFI_IN_ROWS | PROFI_IN_TREE, AT(self_s)) \
	X(MAX_THREAD, "max_thread_s", NS, MAX, 0, NOTHING, PROFI_IN_ROWS | PROFI_IN_TREE, AT(max_thread_s)) \
	X(WALL, "wall_s", NS, MAX, 0, NOTHING, PROFI_IN_ROWS | PROFI_IN_TREE, AT(wall_s)) \
	X(OVERLAP_TIME, "overlap_s", NS, SUM, 0, NOTHING, 0, NOWHERE) \
	X(OVERLAP_DOUBT, "overlap_doubt_s", NS, SUM, 0, NOTHING, 0, NOWHERE) \
	X(THREADS, "threads", COUNT, SUM, 0, NOTHING, PROFI_IN_ROWS | PROFI_IN_TREE, AT(threads)) \
	X(FLOPS, "flops", REAL, SUM, 0, NOTHING, PROFI_IN_WORK | PROFI_IN_TREE, AT(flops)) \
	X(BYTES, "bytes", COUNT, SUM, 0, NOTHING, PROFI_IN_WORK | PROFI_IN_TREE, AT(bytes)) \
	X(DEVICE_CALLS, "device_calls", COUNT, SUM, 0, NOTHING, PROFI_IN_WORK | PROFI_IN_TREE | PROFI_SPARSE_IN_TREE, AT(device_calls)) \
	X(DEVICE_TIME, "device_time_s", NS, SUM, 0, NOTHING, PROFI_IN_WORK | PROFI_IN_TREE | PROFI_SPARSE_IN_TREE, AT(device_time_s)) \
	X(MPI_WAIT, "mpi_wait_s", NS, SUM, 0, NOTHING, PROFI_IN_WORK | PROFI_IN_TREE | PROFI_SPARSE, AT(mpi_wait_s)) \
	X(RANK_TIME, "sum_rank_s", NS, SUM, 0, NOTHING, PROFI_IN_ROWS | PROFI_IN_TREE | PROFI_SPREAD, NOWHERE) \
	X(RANKS, "ranks", COUNT, SUM, 0, NOTHING, PROFI_IN_ROWS, AT(ranks)) \
	X(FIRST, "first_s", NS, MIN, 0, THREADS, PROFI_IN_STAGE, NOWHERE) \
	X(MIN_THREAD, "min_thread_s", NS, MIN, 0, THREADS, PROFI_IN_EVENT, AT(min_thread_s)) \
	X(MIN, "min_s", NS, MIN, 0, CALLS, PROFI_IN_EVENT, AT(min_s)) \
	X(MAX, "max_s", NS, MAX, 0, CALLS, PROFI_IN_EVENT, AT(max_s)) \
	X(STDDEV, "stddev_s", SECONDS, STDDEV, PROFI_TIME, CALLS, PROFI_IN_EVENT, AT(stddev_s)) \
	X(FLOPS_STDDEV, "flops_stddev", REAL, STDDEV, PROFI_FLOPS, CALLS, PROFI_IN_EVENT, AT(flops_stddev)) \
	COUNTED(MESSAGES_SENT, "messages_sent", COUNT, SUM, 0, NOTHING, PROFI_IN_WORK, AT(messages_sent)) \
	COUNTED(BYTES_SENT, "bytes_sent", COUNT, SUM, 0, NOTHING, PROFI_IN_WORK, AT(bytes_sent)) \
	COUNTED(MESSAGES_RECEIVED, "messages_received", COUNT, SUM, 0, NOTHING, PROFI_IN_WORK, AT(messages_received)) \
	COUNTED(BYTES_RECEIVED, "bytes_received", COUNT, SUM, 0, NOTHING, PROFI_IN_WORK, AT(bytes_received)) \
	COUNTED(REDUCTIONS, "reductions", COUNT, SUM, 0, NOTHING, PROFI_IN_WORK, AT(reductions)) \
	X(DEVICE_FLOPS, "device_flops", REAL, SUM, 0, NOTHING, PROFI_IN_WORK, AT(device_flops)) \
	X(DEVICE_QUEUED, "device_queued_s", NS, SUM, 0, NOTHING, PROFI_IN_WORK | PROFI_SPARSE, AT(device_queued_s)) \
	X(DEVICE_BYTES, "device_bytes", COUNT, SUM, 0, NOTHING, PROFI_IN_WORK | PROFI_SPARSE, AT(device_bytes)) \
	X(DEVICE_TRANSFER, "device_transfer_s", NS, SUM, 0, NOTHING, PROFI_IN_WORK | PROFI_SPARSE, AT(device_transfer_s)) \
	COUNTED(COLLECTIVES, "collectives", COUNT, SUM, 0, NOTHING, PROFI_IN_WORK | PROFI_SPARSE, AT(collectives)) \
	COUNTED(COLLECTIVE_BYTES, "collective_bytes", COUNT, SUM, 0, NOTHING, PROFI_IN_WORK | PROFI_SPARSE, AT(collective_bytes)) \
	COUNTED(RMA_CALLS, "rma_calls", COUNT, SUM, 0, NOTHING, PROFI_IN_WORK | PROFI_SPARSE, AT(rma_calls)) \
	COUNTED(RMA_BYTES, "rma_bytes", COUNT, SUM, 0, NOTHING, PROFI_IN_WORK | PROFI_SPARSE, AT(rma_bytes)) \
	COUNTED(IO_BYTES_READ, "io_bytes_read", COUNT, SUM, 0, NOTHING, PROFI_IN_WORK | PROFI_SPARSE, AT(io_bytes_read)) \
	COUNTED(IO_BYTES_WRITTEN, "io_bytes_written", COUNT, SUM, 0, NOTHING, PROFI_IN_WORK | PROFI_SPARSE, AT(io_bytes_written)) \
	COUNTED(MPI_TIME, "mpi_time_s", NS, SUM, 0, NOTHING, PROFI_IN_WORK | PROFI_SPARSE, AT(mpi_time_s)) \
	COUNTED(TEAM_TIME, "team_time_s", NS, SUM, 0, NOTHING, PROFI_IN_WORK | PROFI_SPARSE, NOWHERE) \
	COUNTED(TEAM_THREADS, "team_threads_s", NS, SUM, 0, NOTHING, PROFI_IN_WORK | PROFI_SPARSE, NOWHERE) \
	COUNTED(TEAM_WORK, "team_work_s", NS, SUM, 0, NOTHING, PROFI_IN_WORK | PROFI_SPARSE, NOWHERE) \
	NODE(MEMORY_PEAK, "memory_peak_bytes", COUNT, MAX, 0, MEMORY_PEAK, PROFI_IN_EVENT | PROFI_SPARSE | PROFI_REAL_IN_INFO, AT(memory_peak_bytes)) \
	NODE(MEMORY_GROWTH, "memory_growth_bytes", REAL, SUM, 0, MEMORY_PEAK, PROFI_IN_EVENT | PROFI_SPARSE, AT(memory_growth_bytes)) \
	X(UNTIMED_CALLS, "untimed_calls", COUNT, SUM, 0, NOTHING, PROFI_IN_EVENT | PROFI_SPARSE, AT(untimed_calls)) \
	X(TIME_ERROR, "time_error_s", SECONDS, QUADRATURE, 0, NOTHING, PROFI_IN_EVENT | PROFI_SPARSE, AT(time_error_s)) \
	X(WORK, "sum_outside_mpi_s", NS, SUM, 0, NOTHING, PROFI_IN_ROWS | PROFI_SPREAD, NOWHERE) \
	X(MAX_WORK, "max_outside_mpi_s", NS, MAX, 0, NOTHING, PROFI_IN_ROWS | PROFI_SPREAD, NOWHERE) \
	X(BUSIEST_RANK, "busiest_rank", COUNT, HOLDER, PROFI_MAX_WORK, RANKS, PROFI_IN_ROWS, AT(slowest_rank)) \
	X(MIN_RANK, "min_rank_s", NS, MIN, 0, RANKS, PROFI_IN_ROWS | PROFI_SPREAD, AT(min_rank_s)) \
	X(RUNS_MEAN, "runs_mean_s", NS, SUM, 0, NOTHING, 0, NOWHERE) \
	X(FILTERED, "filtered_s", NS, SUM, 0, NOTHING, PROFI_IN_STAGE | PROFI_SPARSE, NOWHERE) \
	X(FILTERED_OVERLAP, "filtered_mpi_overlap_s", NS, SUM, 0, NOTHING, PROFI_IN_STAGE | PROFI_SPARSE, NOWHERE) \
	X(MEAN_RANK, "mean_rank_s", NS, RANK_MEAN, PROFI_RANK_TIME, RANKS, PROFI_IN_ROWS | PROFI_SPREAD, AT(mean_rank_s)) \
	X(MAX_RANK, "max_rank_s", NS, SAME, PROFI_WALL, RANKS, PROFI_IN_ROWS | PROFI_SPREAD, AT(max_rank_s)) \
	X(SLOWEST_RANK, "slowest_rank", COUNT, SAME, PROFI_BUSIEST_RANK, RANKS, PROFI_IN_ROWS, NOWHERE) \
	X(IMBALANCE, "imbalance", REAL, IMBALANCE, PROFI_RANK_TIME, RANK_TIME, PROFI_IN_ROWS | PROFI_SPREAD, AT(imbalance)) \
	X(P50, "p50_s", NS, QUANTILE, 50, CALLS, PROFI_IN_EVENT, AT(p50_s)) \
	X(P90, "p90_s", NS, QUANTILE, 90, CALLS, PROFI_IN_EVENT, AT(p90_s)) \
	X(P99, "p99_s", NS, QUANTILE, 99, CALLS, PROFI_IN_EVENT, AT(p99_s))

#define PROFI_SKIP_METRIC(...)
#define PROFI_METRICS(X) PROFI_METRIC_TABLE(X, X, X)
#define PROFI_COUNTED_METRICS(X) PROFI_METRIC_TABLE(PROFI_SKIP_METRIC, X, PROFI_SKIP_METRIC)
#define PROFI_NODE_METRICS(X) PROFI_METRIC_TABLE(PROFI_SKIP_METRIC, PROFI_SKIP_METRIC, X)

enum profi_metric_id {
#define PROFI_METRIC_ID(id, ...) PROFI_##id,
	PROFI_METRICS(PROFI_METRIC_ID)
#undef PROFI_METRIC_ID
	PROFI_METRIC_COUNT,
	PROFI_NOTHING = PROFI_METRIC_COUNT,
	PROFI_TREE_METRICS = PROFI_RANK_TIME + 1,
	PROFI_STORED_METRICS = PROFI_MEAN_RANK,
};
/* clang-format on */

struct profi_metric {
	const char *key;
	enum profi_unit unit;
	enum profi_rule rule;
	unsigned argument;
	enum profi_metric_id needs;
	unsigned places;
	size_t info_offset; /* 0 if struct prof_perf_info has no such member */
};

extern const struct profi_metric profi_metrics[PROFI_METRIC_COUNT];

/* PROFI_NOTHING if no metric has this key. */
enum profi_metric_id profi_metric_of(const char *key);

/* Merges the first count stored metrics. Values that are all 0 change nothing. */
void profi_values_merge(union profi_value *into, const union profi_value *from, size_t count);

/* In BUSIEST_RANK: it was not the same one in every run. */
#define PROFI_RANK_VARIES UINT64_MAX

/* The same for another run, which comes after and not beside: see profi_profile_append(). */
void profi_values_append(union profi_value *into, const union profi_value *from, size_t count);

/* A value in the unit that its key names: nanoseconds become seconds. */
double profi_value_real(enum profi_metric_id id, union profi_value value);

#endif
