/* SPDX-License-Identifier: MIT */
/* Runs with known figures, and giving them to prof diff. */
#ifndef TESTS_CLI_SIDES_H
#define TESTS_CLI_SIDES_H

#include <sys/stat.h>

#include "cli/inputs.h"
#include "report/terminal.h"

#define GATE " --fail-above 10%"
#define STEADY 1000, 1010, 990, 1005, 995

/* A run with an id of its own, and the stage main alone. */
static inline struct profi_profile *new_run(uint64_t elapsed_ms)
{
	static uint32_t id;
	struct profi_profile *p = keep(calloc(1, sizeof *p), release_profile);
	struct profi_run *run = profi_profile_run(p, (uint32_t[]){++id, 0, 0});

	assert_non_null(run);
	run->ranks = run->threads = 1;
	run->elapsed_ns = elapsed_ms * MS;
	add_stage(p, "main", 0, .ns = elapsed_ms * MS);
	return p;
}

/* The rest of the run is in no event. */
static inline struct profi_profile *run_with_event(const char *name, uint64_t ms, uint64_t rest_ms)
{
	struct profi_profile *p = new_run(ms + rest_ms);

	add_calls(p, "main", ROOT, name, .ns = ms * MS);
	return p;
}

/* Five runs in a folder, in which "solve" takes these times. */
static inline void save_runs(const char *folder, uint64_t rest_ms, const uint64_t ms[5])
{
	mkdir(folder, 0700);
	for (int i = 0; i < 5; i++)
		save(run_with_event("solve", ms[i], rest_ms), format("%s/%d.json", folder, i));
}
#define SAVE_RUNS(folder, rest_ms, ...) save_runs(folder, rest_ms, (uint64_t[]){__VA_ARGS__})

static inline const struct run *diff(const char *arguments, int status)
{
	return assert_status(run_shell(PROF " diff %s", arguments), status);
}

/* Checks that the text is printable and within the page, and gives it with single spaces. */
static inline const char *shown(const char *arguments, int status)
{
	char *text = format("%s", diff(arguments, status)->out);
	char *words = repeated('\0', strlen(text));
	char *out = words;

	for (char *line; (line = next_line(&text)); *out++ = '\n') {
		assert_in_range(terminal_columns(line, ""), 0, 100);
		for (line += strspn(line, " "); *line; line++) {
			if (line[0] != ' ' || line[1] != ' ')
				*out++ = *line;
		}
	}
	return words;
}

#endif
