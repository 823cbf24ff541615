/* SPDX-License-Identifier: MIT */
/* The examples and the README's program, built as their comments say and checked by their counts.
 */
#include "outside.h"

#define EXAMPLES "'" SOURCE_DIR "/examples'/"
#define SIDE 24

static void build_example(const char *name, const char *flags)
{
	install_prof();
	assert_builds("cc -O2 %s" STRICT EXAMPLES "%s.c -lprof -o %s", flags, name, name);
}

static void assert_solver_is_counted(uint64_t threads)
{
	json_t *profile = profile_of(format(
		"OMP_NUM_THREADS=%d OMP_WAIT_POLICY=passive ./cg %d >out", (int)threads, SIDE));
	const char *out = read_file("out");
	uint64_t iterations = strtoull(out + strcspn(out, ":") + 1, NULL, 10);
	double points = SIDE * SIDE;
	double solve = (double)iterations * (15 * points + 2 * SIDE) + 2 * points + SIDE;
	double total = solve + 17 * points;

	assert_in_range(iterations, SIDE, 3 * SIDE);
	assert_int_equal(calls_in(profile, "setup", "assemble"), threads);
	assert_int_equal(calls_in(profile, "solve", "iteration"), threads * iterations);
	assert_int_equal(calls_in(profile, "solve", "matvec"), threads * iterations);
	assert_int_equal(calls_in(profile, "solve", "dot"), threads * (2 * iterations + 1));
	assert_int_equal(calls_in(profile, "solve", "waxpy"), threads * 3 * iterations);
	assert_int_equal(calls_in(profile, "verify", "compare"), 1);
	assert_int_equal(count_of(event_row(profile, "solve", "cg"), "threads"), threads);
	assert_real_equal(real_of(event_row(profile, "solve", "cg"), "flops"), solve);
	assert_real_equal(real_of(totals(profile), "flops"), total);
	assert_contains(out, format("%.0f logged, %.0f by analysis", total, total));
}

TEST(the_solver_counts_the_flops_of_all_its_threads)
{
	if (run_shell("echo 'int main(void) { return 0; }' | cc -fopenmp -x c -")->status != 0)
		skip_for_lack_of("OpenMP");
	build_example("cg", "-fopenmp");
	assert_solver_is_counted(1);
	assert_solver_is_counted(5);
}

TEST(the_solver_runs_without_openmp_and_with_prof_off)
{
	const struct run *run;

	build_example("cg", "-Wno-unknown-pragmas");
	assert_solver_is_counted(1);
	run = assert_success(run_shell("./cg --prof-enable=0 %d", SIDE));
	assert_contains(run->out, "iterations");
	assert_string_equal(run->err, "");
	assert_contains(assert_status(run_shell("./cg 12x"), 2)->err, "usage: cg");
}

TEST(make_demo_shows_the_result_and_the_report_alone)
{
	const struct run *run =
		run_shell("OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive make --no-print-directory -C "
			  "'" SOURCE_DIR "' BUILD='" BUILD_DIR "' demo");

	assert_occurs(assert_success(run)->out, "\n", 2);
	assert_contains(run->out, "by analysis");
	assert_contains(run->err, "matvec");
	assert_contains(run->err, "Gflop/s");
}

TEST(the_performance_test_passes_and_can_fail)
{
	const struct run *run;
	json_t *profile;

	build_example("perf_test", "");
	profile = profile_of("./perf_test 100 >out");
	assert_occurs(read_file("out"), "ok  ", 5);
	assert_int_equal(calls_in(profile, "main", "iteration"), 200);
	assert_int_equal(calls_in(profile, "main", "smooth"), 400);

	run = assert_status(run_shell("./perf_test 1e-15"), 1);
	assert_occurs(run->out, "FAIL", 1);
	assert_contains(run->out, "FAIL seconds per iteration");
	run = assert_status(run_shell("PROF_EVENTS_OFF=smooth ./perf_test 100"), 1);
	assert_contains(run->out, "FAIL sweeps per iteration");
	assert_contains(assert_status(run_shell("PROF_ENABLE=0 ./perf_test"), 1)->err,
			"no figures");
}

TEST(the_hook_forwards_every_event_in_order)
{
	const char *step = "B|PID|step\nB|PID|wait\nE|PID\nE|PID\n";

	build_example("hook", "");
	assert_int_equal(calls_in(profile_of("./hook markers"), "run", "wait"), 2);
	assert_string_equal(run_shell("sed -E 's/[0-9]+/PID/' markers")->out,
			    format("stage run\n%s%sstage main\n", step, step));
	assert_in_range(occurrences(read_file(SOURCE_DIR "/examples/hook.c"), "\n"), 1, 59);
}

TEST(the_program_in_the_readme_runs)
{
	json_t *row;

	install_prof();
	assert_quiet(run_shell("sed -n '/^```c$/,/^```$/{/^```/!p;}' '" SOURCE_DIR
			       "/README.md' >app.c"));
	assert_builds("cc -O2" STRICT "app.c -lprof -o app");
	row = event_row(profile_of("./app"), "main", "axpy");
	assert_int_equal(count_of(row, "calls"), 100);
	assert_real_equal(real_of(row, "flops"), 2e8);
}
