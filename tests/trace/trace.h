/* SPDX-License-Identifier: MIT */
/* Reading a trace. Loading one checks that the slices of each track nest, with no equal edges. */
#ifndef TESTS_TRACE_TRACE_H
#define TESTS_TRACE_TRACE_H

#include <math.h>
#include <sys/stat.h>

#include "support/record.h"

#define TRACED "PROF_TRACE=t.json"

struct slice {
	const json_t *event;
	const char *name;
	const char *category; /* "" for a call */
	const char *track;
	int64_t rank, tid, start, end, self; /* in nanoseconds */
	const struct slice *parent;
};

struct trace {
	const json_t *events;
	struct slice *slices; /* by track, and then by start */
	size_t count;
};

static inline int64_t ns_in(const json_t *event, const char *key)
{
	return llround(real_of(event, key) * 1000);
}

static inline bool is_a(const json_t *event, const char *phase, const char *name)
{
	return strcmp(text_of(event, "ph"), phase) == 0 &&
	       (!name || strcmp(text_of(event, "name"), name) == 0);
}

static inline int by_track_and_start(const void *first, const void *second)
{
	const struct slice *a = first, *b = second;
	int64_t order = a->rank != b->rank ? a->rank - b->rank
			: a->tid != b->tid ? a->tid - b->tid
					   : a->start - b->start;

	return (order > 0) - (order < 0);
}

static inline const char *track_name(const struct trace *trace, const struct slice *slice)
{
	const json_t *event;
	size_t i;

	json_array_foreach(trace->events, i, event)
	{
		if (is_a(event, "M", "thread_name") &&
		    (int64_t)count_of(event, "pid") == slice->rank &&
		    (int64_t)count_of(event, "tid") == slice->tid)
			return text_of(member(event, "args"), "name");
	}
	fail_with("the track of \"%s\" has no name", slice->name);
}

static inline void link_to_parent(const struct trace *trace, struct slice *slice)
{
	struct slice *open = slice > trace->slices ? slice - 1 : NULL;

	if (open && (open->rank != slice->rank || open->tid != slice->tid))
		open = NULL;
	slice->track = open ? open->track : track_name(trace, slice);
	while (open && open->end < slice->start)
		open = (struct slice *)open->parent;
	assert_true(slice->start > 0 && slice->start < slice->end);
	if (open && (open->start == slice->start || open->end <= slice->end))
		fail_with("\"%s\" and \"%s\" do not nest", open->name, slice->name);
	slice->parent = open;
	slice->self = slice->end - slice->start;
	if (open)
		open->self -= slice->self;
}

static inline void release_json(void *root)
{
	json_decref(root);
}

static inline struct trace load_trace(const char *path)
{
	json_error_t error;
	json_t *root = json_loads(read_file(path), JSON_REJECT_DUPLICATES, &error), *event;
	struct trace trace = {0};
	size_t i;

	if (!root)
		fail_with("%s:%d: %s", path, error.line, error.text);
	trace.events = member(keep(root, release_json), "traceEvents");
	trace.slices = keep(calloc(json_array_size(trace.events), sizeof *trace.slices), free);
	json_array_foreach(trace.events, i, event)
	{
		if (is_a(event, "X", NULL))
			trace.slices[trace.count++] = (struct slice){
				.event = event,
				.name = text_of(event, "name"),
				.category =
					json_object_get(event, "cat") ? text_of(event, "cat") : "",
				.rank = (int64_t)count_of(event, "pid"),
				.tid = (int64_t)count_of(event, "tid"),
				.start = ns_in(event, "ts"),
				.end = ns_in(event, "ts") + ns_in(event, "dur")};
	}
	qsort(trace.slices, trace.count, sizeof *trace.slices, by_track_and_start);
	for (i = 0; i < trace.count; i++)
		link_to_parent(&trace, &trace.slices[i]);
	return trace;
}

struct sum {
	uint64_t count;
	int64_t ns, self;
	const struct slice *first;
};

static inline struct sum sum_of(const struct trace *trace, const char *category, const char *name)
{
	struct sum sum = {0};

	for (const struct slice *slice = trace->slices; slice < trace->slices + trace->count;
	     slice++) {
		if (strcmp(slice->name, name) != 0 || strcmp(slice->category, category) != 0)
			continue;
		sum.first = sum.first ? sum.first : slice;
		sum.count++;
		sum.ns += slice->end - slice->start;
		sum.self += slice->self;
	}
	return sum;
}

static inline const struct slice *first_of(const struct trace *trace, const char *category,
					   const char *name)
{
	const struct slice *first = sum_of(trace, category, name).first;

	if (!first)
		fail_with("\"%s\" has no slice", name);
	return first;
}

static inline const char *parent_of(const struct slice *slice)
{
	return slice->parent ? slice->parent->name : "";
}

static inline const struct slice *only(const struct trace *trace, const char *category,
				       const char *name)
{
	assert_int_equal(sum_of(trace, category, name).count, 1);
	return first_of(trace, category, name);
}

/* The greatest number under a key of the arguments of such events; -1 if there is none. */
static inline double greatest(const struct trace *trace, const char *phase, const char *name,
			      const char *key)
{
	const json_t *event;
	double most = -1;
	size_t i;

	json_array_foreach(trace->events, i, event)
	{
		if (is_a(event, phase, name))
			most = fmax(most, real_of(member(event, "args"), key));
	}
	return most;
}

#define assert_within(actual, expected, slack)                                      \
	do {                                                                        \
		double got = (double)(actual), wanted = (double)(expected);         \
                                                                                    \
		if (!(fabs(got - wanted) <= (double)(slack)))                       \
			fail_with("%s is %.1f and not %.1f", #actual, got, wanted); \
	} while (0)

/* Each edge is rounded to a nanosecond, and may be moved by a few to keep it apart. */
static inline void assert_as_profiled(const struct trace *trace, const json_t *profile,
				      const char *stage, const char *name)
{
	const json_t *row = event_row(profile, stage, name);
	struct sum sum = sum_of(trace, "", name);

	assert_int_equal(sum.count, count_of(row, "calls"));
	assert_within(sum.ns, real_of(row, "time_s") * 1e9, 3 * sum.count);
}

static inline uint64_t size_of_file(const char *path)
{
	struct stat status;

	assert_return_code(stat(path, &status), errno);
	return (uint64_t)status.st_size;
}

#endif
