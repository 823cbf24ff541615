/* SPDX-License-Identifier: MIT */
/*
 * The displays of the README and the manual, which the script extract names PAGE-NUMBER.
 *
 * An example runs as it is printed, for a user who has installed prof in ./prefix. Its test makes
 * the programs and files that it names.
 */
#ifndef TESTS_MANUAL_EXAMPLES_H
#define TESTS_MANUAL_EXAMPLES_H

#include "link/outside.h"
#include "mpi/launch.h"

#define SHARED BUILD_DIR "/tests/manual/shared"
#define OWN "'" SOURCE_DIR "/tests/manual/programs'/"
#define TESTS "'" SOURCE_DIR "/tests'/"

/* Patterns of the displays that have a test, with a space before each. */
static char claimed[2048];

/* EXAMPLE(name, "PATTERN ...") { ... } is a test, which must use each display that matches. */
#define EXAMPLE(name, patterns)                                     \
	__attribute__((constructor)) static void claim_##name(void) \
	{                                                           \
		claim(patterns);                                    \
	}                                                           \
	static void name##_body(void);                              \
	TEST(name)                                                  \
	{                                                           \
		prepare();                                          \
		name##_body();                                      \
		assert_all_used(patterns);                          \
	}                                                           \
	static void name##_body(void)

static inline void claim(const char *patterns)
{
	size_t length = strlen(claimed);

	(void)snprintf(claimed + length, sizeof claimed - length, " %s", patterns);
}

static inline void prepare(void)
{
	static bool is_done;

	if (!is_done) {
		require_command("mandoc");
		assert_success(run_shell(
			"rm -rf '" SHARED "' && " TESTS "manual/extract '" SOURCE_DIR "' '" SHARED
			"/displays' && " MAKE " install PREFIX='" SHARED "/prefix'"));
	}
	is_done = true;
	assert_quiet(run_shell("ln -s '" SHARED "/prefix' '" SHARED "/displays' . && mkdir used"));
}

static inline char *display(const char *name)
{
	write_file(format("used/%s", name), "");
	return read_file(format("displays/%s", name));
}

static inline void assert_all_used(const char *patterns)
{
	assert_quiet(run_shell("cd displays; for name in %s; do "
			       "test -f \"$OLDPWD/used/$name\" || echo \"$name is not used\"; done",
			       patterns));
}

/* Runs a script that must succeed at every step. */
static inline const struct run *as_user(const char *script)
{
	write_file("script", script);
	return assert_success(run_shell(
		"PATH=\"$PWD/prefix/bin:$PATH\" CPATH=prefix/include LIBRARY_PATH=prefix/lib "
		"%s OMPI_MCA_rmaps_base_oversubscribe=1 OMPI_MCA_hwloc_base_binding_policy=none "
		"OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive OPENBLAS_NUM_THREADS=1 "
		"ACC_DEVICE_TYPE=host "
		"OCL_ICD_VENDORS=pocl.icd POCL_CACHE_DIR='" BUILD_DIR "/tests/opencl/cache' "
		"sh -ex script",
		openmpi.launch_env));
}

/* In a display with prompts, the other lines are output. */
static inline const char *commands(const char *name)
{
	if (strncmp(display(name), "$ ", 2) != 0)
		return display(name);
	return run_shell("sed -n 's/^[$>] //p' displays/%s", name)->out;
}

static inline const struct run *run_example(const char *name)
{
	return as_user(commands(name));
}

/* Each command in turn must print the text, as the shell's trace between them shows. */
static inline void assert_each_prints(const struct run *run, const char *command, const char *text,
				      size_t times)
{
	size_t count = 0;

	for (const char *at = run->err; (at = strstr(at, command)); count++) {
		const char *end = strstr(at += strlen(command), "\n+ ");

		assert_contains(end ? format("%.*s", (int)(end - at), at) : at, text);
	}
	assert_int_equal(count, times);
}

/* A sample of output has other figures than a real one, but its line has the same words in order.
 */
static inline void assert_looks_like(const char *output, const char *name, int line)
{
	assert_non_null(display(name));
	write_file("output", output);
	assert_success(
		run_shell("words=$(sed -n '%d{s/[0-9][0-9.,]* "
			  "\\?\\([mun]\\?s\\|[kMG]\\?\\(B\\|flop\\)\\)\\b//g;p}' displays/%s | "
			  "grep -oE '[A-Za-z]{2,}' | sed 's/$/.*/' | tr -d '\\n'); echo "
			  "\"$words\"; cat output; "
			  "test -n \"$words\" && grep -q \"$words\" output",
			  line, name));
}

#endif
