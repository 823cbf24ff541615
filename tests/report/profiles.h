/* SPDX-License-Identifier: MIT */
/* Profiles with known figures, and their reports. All of it lasts until the test ends. */
#ifndef TESTS_REPORT_PROFILES_H
#define TESTS_REPORT_PROFILES_H

#include <prof.h>

#include "report/report.h"
#include "support/test.h"

#define US UINT64_C(1000)
#define MS UINT64_C(1000000)
#define SECOND UINT64_C(1000000000)
#define ROOT PROFI_NONE

/*
 * The calls of one path, all equally long. Counts left out are 1, and self left out is all the
 * time. Unless the longest thread or the wall time is given, threads are even and overlap fully.
 */
struct calls {
	uint64_t ns;
	uint64_t self_ns;
	uint64_t count;
	uint64_t threads;
	uint64_t reentries;
	uint64_t bytes;
	double flops;
	uint32_t flags;
	uint64_t longest_ns;
	uint64_t wall_ns;
};

static inline void release_profile(void *profile)
{
	profi_profile_free(profile);
	free(profile);
}

static inline struct profi_profile *new_profile(uint64_t elapsed_ns, uint64_t threads)
{
	struct profi_profile *profile = keep(calloc(1, sizeof *profile), release_profile);
	struct profi_run *run = profi_profile_run(profile, (uint32_t[]){1, 0xabcdef, 0xffffffff});

	assert_non_null(run);
	run->ranks = 1;
	run->threads = threads;
	run->elapsed_ns = elapsed_ns;
	return profile;
}

static inline union profi_value *values_of(struct profi_profile *profile, enum profi_row_kind kind,
					   const char *stage, const char *name)
{
	struct profi_row *row = profi_profile_row(profile, kind, stage, name);

	assert_non_null(row);
	return row->values;
}

static inline void fill_values(union profi_value *values, struct calls calls)
{
	uint64_t threads = calls.threads ? calls.threads : 1;

	values[PROFI_CALLS].count = calls.count ? calls.count : 1;
	values[PROFI_REENTRIES].count = calls.reentries;
	values[PROFI_TIME].count = calls.ns;
	values[PROFI_SELF].count = calls.self_ns ? calls.self_ns : calls.ns;
	values[PROFI_THREADS].count = threads;
	values[PROFI_MAX_THREAD].count = calls.longest_ns ? calls.longest_ns : calls.ns / threads;
	values[PROFI_WALL].count = calls.wall_ns ? calls.wall_ns : values[PROFI_MAX_THREAD].count;
	values[PROFI_RANK_TIME] = values[PROFI_MIN_RANK] = values[PROFI_WALL];
	values[PROFI_WORK] = values[PROFI_MAX_WORK] = values[PROFI_WALL];
	values[PROFI_MIN_THREAD].count = calls.ns / threads;
	values[PROFI_MIN].count = calls.ns / values[PROFI_CALLS].count;
	values[PROFI_MAX] = values[PROFI_MIN];
	values[PROFI_FLOPS].real = calls.flops;
	values[PROFI_BYTES].count = calls.bytes;
	values[PROFI_RANKS].count = 1;
}

/* Makes what fill_values() gave one rank's row. */
static inline void seal_as_rank(struct profi_row *row, uint32_t rank)
{
	row->values[PROFI_OVERLAP_TIME].count =
		row->values[PROFI_TIME].count - row->values[PROFI_WALL].count;
	profi_row_seal_rank(row, rank);
}

#define add_stage(profile, name, first_ns, ...) \
	add_stage_with(profile, name, first_ns, (struct calls){__VA_ARGS__})
static inline void add_stage_with(struct profi_profile *profile, const char *name,
				  uint64_t first_ns, struct calls calls)
{
	union profi_value *values = values_of(profile, PROFI_ROW_STAGE, name, NULL);

	fill_values(values, calls);
	values[PROFI_FIRST].count = first_ns;
}

/* Adds a path and its part of the event's row. Gives the path's position. */
#define add_calls(profile, stage, parent, name, ...) \
	add_calls_with(profile, stage, parent, name, (struct calls){__VA_ARGS__})
static inline uint32_t add_calls_with(struct profi_profile *profile, const char *stage,
				      uint32_t parent, const char *name, struct calls calls)
{
	struct profi_row *row = profi_profile_row(profile, PROFI_ROW_EVENT, stage, name);
	struct profi_path *path = profi_profile_path(profile, stage, name, parent);
	union profi_value values[PROFI_STORED_METRICS] = {{0}};

	assert_non_null(row);
	assert_non_null(path);
	fill_values(values, calls);
	profi_values_merge(row->values, values, PROFI_STORED_METRICS);
	profi_values_merge(path->values, values, PROFI_TREE_METRICS);
	row->values[PROFI_THREADS] = values[PROFI_THREADS];
	row->flags |= calls.flags;
	path->flags |= calls.flags;
	assert_int_equal(profi_histogram_add(&row->durations_ns, values[PROFI_MIN].count,
					     values[PROFI_CALLS].count),
			 0);
	return (uint32_t)(path - (struct profi_path *)profile->paths.items);
}

static inline void add_problem(struct profi_profile *profile, const char *kind, const char *name,
			       const char *message, uint64_t count)
{
	assert_int_equal(profi_profile_add_problem(profile, kind, name, message, count), 0);
}

static inline void add_metadata(struct profi_profile *profile, const char *key, const char *value)
{
	assert_int_equal(profi_profile_add_metadata(profile, key, value, 0), 0);
}

/* A conjugate-gradient run of two seconds, whose kernels run on the given number of threads. */
static inline struct profi_profile *solver_profile(uint64_t n)
{
	struct profi_profile *p = new_profile(2 * SECOND, n);
	uint32_t cg;

	((struct profi_run *)p->runs.items)->overhead_ns = 150 * US;
	add_metadata(p, "command", "./cg 512");
	add_metadata(p, "clock", "tsc");
	add_stage(p, "solve", 400 * MS, .ns = 1600 * MS, .self_ns = 100 * MS, .flops = 4e9,
		  .bytes = 24000000000);
	add_stage(p, "main", 0, .ns = 400 * MS, .self_ns = 50 * MS);
	add_calls(p, "main", ROOT, "assemble", .ns = 350 * MS);
	cg = add_calls(p, "solve", ROOT, "cg", .ns = 1500 * MS, .self_ns = 300 * MS, .flops = 4e9);
	add_calls(p, "solve", cg, "dot", .ns = n * 200 * MS, .count = n * 2000, .threads = n,
		  .flops = 1e9);
	add_calls(p, "solve", cg, "spmv", .ns = n * SECOND, .count = n * 1000, .threads = n,
		  .flops = 3e9, .bytes = 24000000000);
	return p;
}

/* Four threads share a kernel unevenly. Their sum exceeds a serial part that takes longer. */
static inline struct profi_profile *team_profile(void)
{
	struct profi_profile *p = new_profile(900 * MS, 4);
	uint32_t solve;

	add_stage(p, "main", 0, .ns = 900 * MS, .self_ns = 1, .flops = 4e9);
	solve = add_calls(p, "main", ROOT, "solve", .ns = 400 * MS, .self_ns = US, .count = 10,
			  .flops = 4e9);
	add_calls(p, "main", solve, "kernel", .ns = 700 * MS, .longest_ns = 400 * MS, .count = 40,
		  .threads = 4, .flops = 4e9, .flags = PROFI_PATH_WORKERS);
	add_calls(p, "main", ROOT, "serial_io", .ns = 500 * MS, .count = 10);
	return p;
}

static const char *const hostile_names[] = {
	"a,b",
	"say \"hi\"",
	"<b>&amp;</b>",
	"a;b",
	"a\\x3bb",
	"two\nlines",
	"tab\tand\rreturn",
	"\x1b[31mred\x1b]0;title\a",
	"c1\xc2\x9bm",
	"\xe2\x80\xaetxet\xe2\x80\xac",
	"line\xe2\x80\xa8split",
	"tag\xf3\xa0\x80\x81",
	"r\xc3\xa9sum\xc3\xa9",
	"e\xcc\x81t\xc3\xa9",
	"\xe8\xa1\x8c\xe5\x88\x97\xe7\xa9\x8d",
	"\xf0\x9f\x9a\x80 launch",
	"bad\xff",
	"bad\xfe",
	"cut\xe8\xa1",
	"overlong\xc0\xaf",
	"surrogate\xed\xa0\x80",
	"beyond\xf4\x90\x80\x80",
	"=1+1",
	"+1",
	"-1",
	"@SUM(A1)",
	" =1",
	"'=1+1",
	"%s%n",
	"",
	" ",
	"step 2",
	"kernel_[k]",
	"#hash",
	"del\x7f",
};

/* Each name stands in every place that takes text. Event i of "main" takes 999 - i ms. */
static inline struct profi_profile *hostile_profile(void)
{
	struct profi_profile *p = new_profile(60 * SECOND, 1);

	add_stage(p, "main", 0, .ns = 50 * SECOND, .self_ns = 1);
	for (size_t i = 0; i < LENGTH(hostile_names); i++) {
		const char *name = hostile_names[i];
		uint32_t class_name;

		add_calls(p, "main", ROOT, name, .ns = (999 - i) * MS);
		class_name = profi_strings_get(&p->strings, name);
		profi_profile_row(p, PROFI_ROW_EVENT, "main", name)->class_name = class_name;
		add_stage(p, name, i + 1, .ns = 1);
		add_problem(p, "stray_stop", name, name, 100 - i);
		add_metadata(p, name, name);
	}
	add_metadata(p, "command", "./a.out \x1b[2J\xff\n");
	add_metadata(p, "clock", "\x1b[2J");
	return p;
}

static const char *const report_paths[] = {"r.txt", "r.json", "r.csv", "r.folded", "r.html"};

static inline char *report_as(const struct profi_profile *profile, const char *path)
{
	assert_int_equal(profi_report_to_path(profile, path), 0);
	return read_file(path);
}

/* Cuts the next line off a text that ends in a newline. NULL at the end. */
static inline char *next_line(char **text)
{
	char *line = *text;
	char *end = strchr(line, '\n');

	if (!end) {
		assert_string_equal(line, "");
		return NULL;
	}
	*end = '\0';
	*text = end + 1;
	return line;
}

#endif
