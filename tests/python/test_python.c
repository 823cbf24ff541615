/* SPDX-License-Identifier: MIT */
/* The Python package, which pip installs in a fresh virtual environment outside the checkout. */
#include "mpi/launch.h"

#define SOURCE "'" SOURCE_DIR "'"
#define INSTALL "venv/bin/python -m pip install -q --no-index --disable-pip-version-check "

static void make_environment(void)
{
	if (run_shell(TEST_PYTHON " -c 'import importlib.util as u, sys; sys.exit(not all(map("
				  "u.find_spec, [\"mpi4py\", \"pandas\", \"pip\", \"pytest\"])))'")
		    ->status)
		skip_for_lack_of(TEST_PYTHON " with mpi4py, pandas, pip and pytest");
	assert_quiet(run_shell(TEST_PYTHON " -m venv --system-site-packages --without-pip venv"));
}

/* With the objects of this build, since to compile the core again would take most of a minute. */
static void install(void)
{
	const char *list = "cd " SOURCE " && find lib/python | sort";
	const char *before = run_shell("%s", list)->out;

	make_environment();
	assert_success(run_shell(INSTALL "--no-build-isolation --config-settings "
					 "build-dir='" BUILD_NAME "' " SOURCE "/lib/python"));
	assert_string_equal(run_shell("%s", list)->out, before);
}

TEST(the_python_tests_pass)
{
	install();
	assert_success(run_shell("PROF_OUTPUT=none TESTED_COMMAND='" BUILD_DIR "/bin/prof' "
				 "venv/bin/python -B -m pytest -q -p no:cacheprovider "
				 "--basetemp=scratch " SOURCE "/tests/python"));
}

/* Each path of the tree in the stage "solve", with its calls. */
static const char *solve_tree(void)
{
	return assert_success(
		       run_shell("venv/bin/python -c 'import prof\n"
				 "for node in prof.load(\"run.json\").tree:\n"
				 "    if node.stage == \"solve\": print(*node.path, node.calls)"
				 "' | LC_ALL=C sort"))
		->out;
}

static void assert_one_tree(const char *runner)
{
	json_t *profile =
		mpi_profile(&openmpi, 2, format("%s " SOURCE "/examples/python/heat.py", runner));

	assert_string_equal(solve_tree(), "step 200\nstep diffuse 200\nstep halo 200\n"
					  "step halo MPI_Sendrecv 400\n");
	assert_real_equal(real_of(event_row(profile, "solve", "step"), "flops"), 2e8);
	assert_int_equal(count_of(event_row(profile, "solve", "step"), "bytes_sent"), 3200);
}

static const char workers_of_ranks[] = "import multiprocessing, prof\n"
				       "from mpi4py import MPI\n"
				       "def task(flops):\n"
				       "    with prof.event('task'): prof.flops(flops)\n"
				       "with multiprocessing.get_context('fork').Pool(2) as pool:\n"
				       "    pool.map(task, [MPI.COMM_WORLD.rank + 1] * 5)\n";

TEST(mpi4py_and_a_c_library_give_one_tree)
{
	const json_t *task;

	install();
	assert_quiet(
		run_shell("cp " SOURCE "/examples/python/stencil.c . && PATH=venv/bin:$PATH && "
			  "eval \"$(grep -E '^(P=|cc )' " SOURCE "/examples/python/heat.py)\""));
	assert_one_tree("venv/bin/python -m prof");
	assert_one_tree("'" BUILD_DIR "/bin/prof' run venv/bin/python");

	write_file("pools.py", workers_of_ranks);
	task = event_row(mpi_profile(&openmpi, 2, "venv/bin/python -m prof pools.py"), "main",
			 "task");
	assert_int_equal(count_of(task, "calls"), 10);
	assert_int_equal(count_of(task, "ranks"), 2);
	assert_real_equal(real_of(task, "flops"), 15);
}

/* The repository holds only what an sdist does. Its objects are dated ahead of pip's clone. */
TEST(a_git_url_and_an_sdist_are_enough)
{
	make_environment();
	assert_success(run_shell(
		"set -e; PYTHONPATH=" SOURCE "/lib/python/backend venv/bin/python -c "
		"'import prof_backend; prof_backend.build_sdist(\".\")'\n"
		"mkdir repo objects; tar xf prof-*.tar.gz -C repo --strip-components 1\n"
		"git -C repo init -q; git -C repo add .\n"
		"git -C repo -c user.name=test -c user.email=test@localhost commit -qm sources\n"
		"cp -r '" BUILD_DIR "/lib' '" BUILD_DIR "/prof' objects\n"
		"find objects -name '*.d' -delete; find objects -exec touch -d tomorrow {} +\n"
		"for source in \"git+file://$PWD/repo#subdirectory=lib/python\" prof-*.tar.gz; "
		"do\n" INSTALL
		"--force-reinstall --config-settings build-dir=\"$PWD/objects\" \"$source\"\n"
		"venv/bin/python -m prof --prof-output=run.json -c 'import prof; prof.flops(6)'\n"
		"test -f venv/lib/*/site-packages/prof/py.typed\n"
		"grep -q '\"flops\": 6' run.json; rm run.json; done"));
}
