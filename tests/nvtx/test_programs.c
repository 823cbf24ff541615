/* SPDX-License-Identifier: MIT */
/* Programs in C++ and in Python that know NVTX and not prof, under prof run. */
#include "link/outside.h"
#include "support/json_details.h"

#define RUN "'" BUILD_DIR "/bin/prof' run "
#define EMITTERS "'" BUILD_DIR "/conda/emitters'"

static void assert_pipeline_ran(const char *command)
{
	json_t *profile = profile_of(command);

	assert_tree(profile, "main", "done step(solver:smooth(solver:sweep) summary)");
	assert_int_equal(calls_in(profile, "main", "solver:smooth"), 10);
	assert_int_equal(calls_in(profile, "main", "solver:sweep"), 30);
	assert_int_equal(calls_in(profile, "main", "summary"), 10);
	assert_int_equal(calls_in(profile, "main", "done"), 1);
}

TEST(the_example_has_exact_counts_and_the_same_output)
{
	assert_builds("c++ -isystem " EMITTERS "/targets/*/include '" SOURCE_DIR
		      "/examples/nvtx_pipeline.cpp' -pthread -ldl");
	assert_pipeline_ran(RUN "./a.out >with");
	assert_pipeline_ran("NVTX_INJECTION64_PATH='" BUILD_DIR "/prof/libprof-nvtx.so' ./a.out");
	assert_quiet(run_shell("./a.out | cmp - with"));
}

TEST(pythons_nvtx_package_has_exact_counts)
{
	json_t *profile;

	write_file("script.py", "import nvtx\n"
				"@nvtx.annotate('forward', domain='model')\n"
				"def forward():\n"
				"    nvtx.mark('tick')\n"
				"for _ in range(7):\n"
				"    request = nvtx.start_range('request')\n"
				"    with nvtx.annotate('epoch'):\n"
				"        forward()\n"
				"        nvtx.end_range(request)\n");
	profile = profile_of(RUN EMITTERS "/bin/python script.py");
	assert_tree(profile, "main", "epoch(model:forward(tick)) request");
	assert_int_equal(calls_in(profile, "main", "model:forward"), 7);
	assert_int_equal(calls_in(profile, "main", "tick"), 7);
	assert_int_equal(calls_in(profile, "main", "request"), 7);
}

TEST(prof_run_leaves_another_tool_in_place)
{
	const struct run *run = assert_success(
		run_shell("NVTX_INJECTION64_PATH=other.so " RUN "printenv NVTX_INJECTION64_PATH"));

	assert_string_equal(run->out, "other.so\n");
	assert_contains(run->err, "NVTX is not recorded, as it runs one tool");
}
