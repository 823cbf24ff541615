/* SPDX-License-Identifier: MIT */
/* Child processes. One that runs out of time, or in which a sanitizer finds a fault, fails the
 * test. */
#ifndef TESTS_RUN_H
#define TESTS_RUN_H

#include <stddef.h>
#include <sys/types.h>

#define SCENARIO_VARIABLE "TEST_SCENARIO"

enum {
	MAX_ARGUMENTS = 16
};

struct run_options {
	void (*scenario)(void);
	const char *env[12]; /* "NAME=value", added to an environment that has no PROF_* */
	const char *args[MAX_ARGUMENTS]; /* from argv[1] on */
	unsigned timeout_s;              /* 0 means 120 */
};

/* It lasts until the test ends. */
struct run {
	const char *what;
	int status; /* as a shell gives it: 128 + N for a death by signal N */
	const char *out;
	const char *err;
	pid_t pid;
	long peak_kib; /* resident memory */
};

/* run_scenario(name, .env = {"PROF_STRICT=1"}, .args = {"-x"}) runs this program again. */
#define run_scenario(...) run_with(&(struct run_options){.scenario = __VA_ARGS__})
const struct run *run_with(const struct run_options *options);

/* Formats a command like printf, and gives it to sh. */
__attribute__((format(printf, 1, 2))) const struct run *run_shell(const char *pattern, ...);

/* Each shows the child's output if it fails, and returns the run. Quiet is success with none. */
#define assert_status(run, status) assert_status_at(run, status, __FILE__, __LINE__)
#define assert_success(run) assert_status(run, 0)
#define assert_quiet(run) assert_quiet_at(run, __FILE__, __LINE__)
const struct run *assert_status_at(const struct run *run, int status, const char *file, int line);
const struct run *assert_quiet_at(const struct run *run, const char *file, int line);

/* Only the lines of the child's stderr that are prof's warnings. */
const char *warnings(const struct run *run);
#define assert_warnings(run, count) assert_occurs(warnings(run), "\n", count)

/* The qemu-user program that runs this one, from TEST_EMULATOR, or NULL. */
const char *emulator(void);

/* Replaces this process with this program, under the emulator if any. Returns only if it fails. */
void exec_self(const char *const *argv);

/* Drops the variables through which the caller's shell, launcher or make could change a result. */
void clear_inherited_settings(void);

#endif
