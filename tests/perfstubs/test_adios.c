/* SPDX-License-Identifier: MIT */
/* ADIOS2, which emits PerfStubs, with the tool preloaded and without. */
#include "link/outside.h"
#include "support/json_details.h"

#define PRELOAD "LD_PRELOAD='" BUILD_DIR "/prof/libprof-perfstubs.so' "
#define RUN "'" BUILD_DIR "/bin/prof' run "
#define EXAMPLE \
	"'" BUILD_DIR "/conda/emitters/bin/python' '" SOURCE_DIR "/examples/perfstubs_adios.py'"

static void assert_counts_match(const json_t *profile, const char *started)
{
	uint64_t total = 0;

	assert_int_equal(calls_in(profile, "main", "BP5Writer::EndStep"), 5);
	tree_node(profile, "main", "IO::Open/BP5Writer::Open");
	for (size_t i = 0; i < length_of(profile, "events"); i++) {
		const json_t *row = json_array_get(member(profile, "events"), i);
		uint64_t starts = count_of(row, "calls") + count_of(row, "reentries");

		assert_occurs(started, format("\n%s\n", text_of(row, "name")), starts);
		total += starts;
	}
	assert_occurs(started, "\n", 2 * total);
}

TEST(the_example_has_the_counts_that_another_tool_sees)
{
	const char *started;

	assert_builds("cc -D_GNU_SOURCE -fPIC -shared -I'" SOURCE_DIR "/lib' '" SOURCE_DIR
		      "/tests/perfstubs/programs/tally.c' -o tally.so");
	started = assert_success(run_shell("LD_PRELOAD=./tally.so " EXAMPLE))->err;
	assert_counts_match(profile_of(PRELOAD EXAMPLE), started);
	assert_counts_match(profile_of(PRELOAD RUN EXAMPLE), started);
}

/* A client that found a tool would say so on stdout. */
TEST(nothing_brings_the_tool_unasked)
{
	assert_quiet(run_shell(RUN "--prof-output=none " EXAMPLE));
	assert_quiet(run_shell("cd '" BUILD_DIR
			       "' && nm libprof.a libprof-core.a >\"$OLDPWD/symbols\""));
	assert_lacks(read_file("symbols"), "ps_tool_");
	assert_lacks(read_file("symbols"), "Tau_start");
}
