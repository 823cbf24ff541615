/* SPDX-License-Identifier: MIT */
/* Giving profiles to prof report. */
#ifndef TESTS_CLI_INPUTS_H
#define TESTS_CLI_INPUTS_H

#include "report/profiles.h"

#define PROF "$TEST_EMULATOR '" BUILD_DIR "/bin/prof'"

static inline void assert_same_file(const char *a, const char *b)
{
	assert_quiet(run_shell("diff %s %s", a, b));
}

static inline void assert_round_trip(void)
{
	assert_quiet(run_shell(PROF " report run.json -o b.json -o b.txt -o b.csv -o b.folded "
				    "-o b.html && for x in json txt csv folded html; do "
				    "diff run.$x b.$x || exit; done"));
}

static inline json_t *reported(const char *arguments)
{
	assert_quiet(run_shell(PROF " report -o out.json %s", arguments));
	return load_profile("out.json");
}

static inline void assert_refused(const char *arguments, const char *message)
{
	const struct run *run = assert_status(run_shell(PROF " report %s", arguments), 2);

	assert_string_equal(run->out, "");
	assert_occurs(run->err, "\n", 1);
	assert_contains(warnings(run), message);
}

static inline void save(const struct profi_profile *profile, const char *path)
{
	assert_int_equal(profi_report_to_path(profile, path), 0);
}

#endif
