/* SPDX-License-Identifier: MIT */
/*
 * A finished profile: a plain value that owns all it points to, and is empty when all zero.
 * Threads and ranks merge, and runs are appended; both go by name.
 */
#ifndef PROFI_PROFILE_H
#define PROFI_PROFILE_H

#include "base/table.h"
#include "profile/course.h"
#include "profile/histogram.h"
#include "profile/metrics.h"
#include "profile/spread.h"
#include "profile/wait_samples.h"

enum profi_row_kind {
	PROFI_ROW_EVENT,   /* one event in one stage */
	PROFI_ROW_STAGE,   /* a stage's totals: calls are pushes, self is time outside any event */
	PROFI_ROW_OUTSIDE, /* the part of a stage's work that was logged with no event open */
};

/* Fields that name something are numbers in the profile's strings. */
struct profi_row {
	uint32_t stage;
	uint32_t name; /* PROFI_NONE unless the row is an event's */
	uint32_t kind;
	uint32_t class_name; /* or PROFI_NONE */
	uint32_t flags;      /* PROF_INFO_* */
	union profi_value values[PROFI_STORED_METRICS];
	struct profi_histogram durations_ns;
	struct profi_course *course; /* these two are NULL unless it leads; see by_rank.h */
	struct profi_spread *spread;
};

/* In a path's flags: some of its time is other threads', which its ancestors' time leaves out. */
#define PROFI_PATH_WORKERS 0x100U

/* In any flags: it was stored without a wall time, so the longest thread's stands in for that. */
#define PROFI_LACKS_WALL 0x200U

/* Until a process is sealed: one thread's calls may overlap each other, as spans do. */
#define PROFI_MAY_OVERLAP 0x400U

/* In a row's flags: it has time in MPI, of which the waiting is not known. */
#define PROFI_LACKS_WAIT 0x800U

/* In a row's flags: it was stored without its ranks' work, so their wall time stands in. */
#define PROFI_LACKS_WORK 0x1000U

#define PROFI_LACKS_ANY (PROFI_LACKS_WALL | PROFI_LACKS_WAIT | PROFI_LACKS_WORK)

/* One path of a stage's call tree. A parent comes before its children, and shares their stage. */
struct profi_path {
	uint32_t stage;
	uint32_t name;
	uint32_t parent; /* a position among the paths, or PROFI_NONE */
	uint32_t flags;
	union profi_value values[PROFI_TREE_METRICS];
	struct profi_spread *spread;        /* may be NULL */
	struct profi_wait_samples *samples; /* of an MPI call, until the whole job is merged */
};

/* Declares a kind of problem, which is its key: up to 23 bytes, and listed in prof(7). */
#define PROFI_PROBLEM_KIND(key) key

#define PROFI_RANK_MISSING PROFI_PROBLEM_KIND("rank_missing")
#define PROFI_UNFINISHED PROFI_PROBLEM_KIND("unfinished")

struct profi_problem {
	uint32_t kind; /* such as "stray_stop" */
	uint32_t name; /* of the event, setting or file; may be "" */
	uint32_t unused;
	uint32_t message; /* the cause and the place of the first one, without the name */
	uint64_t count;
};

/* A key that only a run which was short of processors has. */
#define PROFI_PROCESSOR_WAIT "processor_wait"

struct profi_metadata {
	uint32_t key;
	uint32_t unused[2];
	uint32_t value;
	uint32_t rank; /* whose value it is; in a merge, the lowest rank's stays */
};

/* Within a run, ranks add and times are the longest; across runs, times add. */
struct profi_run {
	uint32_t id[3]; /* random; written as 24 hexadecimal digits */
	uint64_t ranks;
	uint64_t threads;
	uint64_t elapsed_ns;
	uint64_t paused_ns;
	uint64_t overhead_ns; /* an estimate of prof's own cost, on the thread where it is most */

	/* For telling apart the parts that have one id. Each is 0 where it is not known. */
	uint64_t job_ranks;     /* how many the job had, in this profile or not */
	uint64_t start_date_ns; /* the first of its processes, since 1970; whole microseconds */
	uint64_t end_date_ns;   /* the last */
	uint32_t pid;           /* the least; 0 too if a rank has more than its one process here */
	bool is_forked;
};

/* The messages from one world rank to another. With PROFI_NONE for both, all those not listed. */
struct profi_peer {
	uint32_t from;
	uint32_t to;
	uint32_t unused;
	uint64_t messages;
	uint64_t bytes;
};

/* A merge keeps this many pairs, those with the most bytes. */
#define PROFI_MAX_PEERS 32768

/* A counter that was asked for, whether or not it could be read. */
struct profi_counter_name {
	uint32_t name;
	uint32_t unused[2];
};

/* With no calls it is unavailable; with fewer than its row has, it lacks the others' share. */
struct profi_counter_sum {
	uint64_t value;
	uint64_t calls;
};

/* One counter of one event's row. */
struct profi_counter {
	uint32_t stage;
	uint32_t name;
	uint32_t counter;
	struct profi_counter_sum sum;
};

/* The most that one process held of something, such as a kind of memory. */
struct profi_peak {
	uint32_t name;
	uint32_t unused[2];
	uint64_t bytes;
};

struct profi_rank_range {
	uint32_t first, last;
};

/* An executable; see programs.h. */
struct profi_program {
	uint32_t file;        /* its name, without the folder */
	uint32_t fingerprint; /* tells apart files of one name */
	uint32_t unused;
	uint32_t name; /* the file's, numbered if others have that too */
	uint32_t range_count;
	struct profi_rank_range *ranges; /* ascending, with gaps between them */
};

/* How writers order events, and siblings in the tree. It is not packed, merged or stored. */
struct profi_sorting {
	enum {
		PROFI_BY_TIME,
		PROFI_BY_METRIC,
		PROFI_BY_NAME,
	} by;
	enum profi_metric_id metric;
	bool is_flat; /* each path stands for a whole event, so their times overlap */
};

struct profi_profile {
	struct profi_strings strings;
	struct profi_table rows;               /* struct profi_row */
	struct profi_table paths;              /* struct profi_path */
	struct profi_table problems;           /* struct profi_problem */
	struct profi_table metadata;           /* struct profi_metadata */
	struct profi_table runs;               /* struct profi_run */
	struct profi_table peers;              /* struct profi_peer */
	struct profi_table counter_names;      /* struct profi_counter_name */
	struct profi_table counters;           /* struct profi_counter */
	struct profi_table peaks;              /* struct profi_peak */
	struct profi_table series;             /* struct profi_series, in track.h */
	struct profi_table programs;           /* struct profi_program */
	struct profi_table hot_spots, callers; /* struct profi_spot, in spots.h */
	struct profi_histogram message_bytes;  /* of point-to-point messages sent */
	struct profi_spread
		*spread; /* of one run of a job, less its pauses and MPI_Init; or NULL */
	struct profi_sorting sorting;
};

static inline const char *profi_text(const struct profi_profile *profile, uint32_t id)
{
	return profi_strings_text(&profile->strings, id);
}

/* Sets *id, to PROFI_NONE for NULL. False if there is no memory. */
bool profi_profile_intern(struct profi_profile *profile, const char *text, uint32_t *id);

/* Building. Each finds or adds, and fails only for want of memory. The name of a row may be NULL.
 */
struct profi_row *profi_profile_row(struct profi_profile *profile, enum profi_row_kind kind,
				    const char *stage, const char *name);
struct profi_path *profi_profile_path(struct profi_profile *profile, const char *stage,
				      const char *name, uint32_t parent);
struct profi_run *profi_profile_run(struct profi_profile *profile, const uint32_t id[3]);
int profi_profile_add_problem(struct profi_profile *profile, const char *kind, const char *name,
			      const char *message, uint64_t count);
int profi_profile_add_metadata(struct profi_profile *profile, const char *key, const char *value,
			       uint32_t rank);
int profi_profile_add_peer(struct profi_profile *profile, uint32_t from, uint32_t to,
			   uint64_t messages, uint64_t bytes);
int profi_profile_cap_peers(struct profi_profile *profile);
int profi_profile_list_counter(struct profi_profile *profile, const char *counter);
int profi_profile_add_counter(struct profi_profile *profile, const char *stage, const char *name,
			      const char *counter, struct profi_counter_sum sum);
int profi_profile_add_peak(struct profi_profile *profile, const char *name, uint64_t bytes);
void profi_profile_free_series(struct profi_profile *profile);
void profi_programs_free(struct profi_table *programs);
void profi_profile_free(struct profi_profile *profile);

/* Reading. A lookup gives NULL for what is not there. */
const struct profi_row *profi_profile_find_row(const struct profi_profile *profile,
					       enum profi_row_kind kind, const char *stage,
					       const char *name);
const char *profi_profile_find_metadata(const struct profi_profile *profile, const char *key);
bool profi_profile_has_problem(const struct profi_profile *profile, const char *kind_text);

/* The counter is the number of its name among the strings. */
struct profi_counter_sum profi_row_counter(const struct profi_profile *profile,
					   const struct profi_row *row, uint32_t counter);
bool profi_row_has_partial_counter(const struct profi_profile *profile,
				   const struct profi_row *row);

/* All runs as one, with the id of the least: times add, and ranks and threads are the most. */
struct profi_run profi_profile_summary(const struct profi_profile *profile);

/* The fewest ranks and threads of any run; the summary has the most. */
struct profi_run profi_profile_smallest(const struct profi_profile *profile);

/* Makes all its runs, or none, one run with this id and the figures of the summary. */
int profi_profile_join_runs(struct profi_profile *profile, const uint32_t id[3]);

/*
 * For parts of one run, which ran side by side. Associative and commutative. After a failure, into
 * is valid but holds only part of from. Parts of different programs stay apart; see programs.h.
 */
int profi_profile_merge(struct profi_profile *into, const struct profi_profile *from);

/*
 * Like the merge, for whole runs that into lacks, as if they ran one after another: the times of
 * the longest, mean and shortest thread or rank add, and threads and ranks are the most. What has
 * several runs can take no more parts of one.
 */
int profi_profile_append(struct profi_profile *into, const struct profi_profile *from);

/* The same, and frees from. It merges the smaller into the larger, which saves a copy. */
int profi_profile_absorb(struct profi_profile *into, struct profi_profile *from);

/* The part of profi_row_value() for what is derived, or may be undefined. */
bool profi_row_work_out(const struct profi_row *row, enum profi_metric_id id,
			union profi_value *value);

/* False where the metric is undefined, as the shortest of no calls is. */
static inline bool profi_row_value(const struct profi_row *row, enum profi_metric_id id,
				   union profi_value *value)
{
	if (id >= PROFI_STORED_METRICS || profi_metrics[id].needs != PROFI_NOTHING ||
	    row->flags & PROFI_LACKS_ANY)
		return profi_row_work_out(row, id, value);
	*value = row->values[id];
	return true;
}

/* Whether any metric that the totals hold is not 0. */
bool profi_row_has_work(const struct profi_row *row);

/* Merges the figures and flags, and leaves the names alone. */
int profi_row_merge(struct profi_row *into, const struct profi_row *from);

/* The same, and frees from, which saves copies. */
int profi_row_absorb(struct profi_row *into, struct profi_row *from);

/* A merge across runs. Into is all zero, or sealed as a run. */
int profi_row_append(struct profi_row *into, const struct profi_row *from);
void profi_row_seal_run(struct profi_row *row);

/* Makes the sum of one thread's calls a row of one thread, and that of threads one of a rank. */
void profi_row_seal_thread(struct profi_row *row);
void profi_row_seal_rank(struct profi_row *row, uint32_t rank);

/* The part of the latter that a path needs too. */
void profi_seal_wall(union profi_value *values, uint32_t *flags);

/* Fills the first size bytes. Members that this version does not know are 0. */
struct prof_perf_info;
void profi_row_to_info(const struct profi_row *row, struct prof_perf_info *info, size_t size);

void profi_row_free(struct profi_row *row);
void profi_path_free(struct profi_path *path);

bool profi_is_mpi_call(const struct profi_profile *profile, const struct profi_row *row);

/* False if it has only the rows of MPI, OpenMP and OpenACC. */
bool profi_profile_has_own_events(const struct profi_profile *profile);

/* An event's row, by the ids of its stage and name, as a path has them. NULL if there is none. */
static inline const struct profi_row *profi_profile_event(const struct profi_profile *profile,
							  uint32_t stage, uint32_t name)
{
	const uint32_t key[3] = {stage, name, PROFI_ROW_EVENT};

	return profi_table_find(&profile->rows, sizeof(struct profi_row), key);
}

#endif
