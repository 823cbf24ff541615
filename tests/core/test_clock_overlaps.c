/* SPDX-License-Identifier: MIT */
/* Events that stop out of turn are still timed and credited correctly. */
#include "support/fake_clock.h"
#include "support/process.h"
#include "support/record.h"

/* One flop and one byte to each microsecond, so that all three can be checked at once. */
static void work(int64_t us)
{
	spend(us * US);
	PROF_FLOPS(us);
	PROF_BYTES(us);
}

static void assert_row(const json_t *profile, const char *name, int64_t total_us, int64_t self_us)
{
	const json_t *row = event_row(profile, "main", name);

	assert_ns(real_of(row, "time_s"), total_us * US);
	assert_ns(real_of(row, "self_s"), self_us * US);
	assert_real_equal(real_of(row, "flops"), (double)total_us);
	assert_int_equal(count_of(row, "bytes"), total_us);
}

static void overlap(void)
{
	PROF_START("a");
	work(1);
	PROF_START("b");
	work(2);
	PROF_STOP("a");
	work(4);
	PROF_STOP("b");
	work(8);
}

SCENARIO(overlaps_at_the_root)
{
	REPEAT (WARM)
		overlap();
}

CLOCK_TEST(both_events_get_their_own_span)
{
	json_t *profile = run_profiled(overlaps_at_the_root).profile;

	assert_row(profile, "a", 3 * WARM, WARM);
	assert_row(profile, "b", 6 * WARM, 6 * WARM);
	assert_tree(profile, "main", "a(b)");
	assert_ns(real_of(stage_row(profile, "main"), "self_s"), 8 * WARM * US);
	assert_real_equal(real_of(outside_events(profile, "main"), "flops"), 8 * WARM);
	assert_real_equal(real_of(totals(profile), "flops"), 15 * WARM);
}

SCENARIO(overlaps_among_proper_calls)
{
	REPEAT (WARM) {
		AROUND("outer", overlap());
		AROUND("outer", AROUND("a", work(16); AROUND("b", work(32))));
	}
}

CLOCK_TEST(the_enclosing_event_counts_the_shared_part_once)
{
	json_t *profile = run_profiled(overlaps_among_proper_calls).profile;

	assert_row(profile, "outer", 63 * WARM, 8 * WARM);
	assert_row(profile, "a", 51 * WARM, 17 * WARM);
	assert_row(profile, "b", 38 * WARM, 38 * WARM);
	assert_tree(profile, "main", "outer(a(b))");
}

SCENARIO(pipeline)
{
	enum {
		ROUNDS = 100000
	};
	long before = 0;

	PROF_START("load");
	for (int i = 0; i < ROUNDS; i++) {
		if (i == 1000)
			before = resident_kib();
		PROF_START("compute");
		work(1);
		PROF_STOP("load");
		work(2);
		PROF_START("load");
		work(4);
		PROF_STOP("compute");
		work(8);
	}
	PROF_STOP("load");
	assert_no_growth_since(before);
}

CLOCK_TEST(a_pipeline_that_never_unwinds_takes_bounded_memory)
{
	struct profiled result = run_profiled(pipeline);

	assert_row(result.profile, "load", 1300000, 1200000);
	assert_row(result.profile, "compute", 700000, 300000);
	assert_problems(result.profile, "overlap:compute=100000 overlap:load=100000");
	assert_in_range(strlen(list_tree(result.profile, "main")), 1, 100);
	assert_warnings(result.run, 2);
}

/* The contract's rules in their plainest form, to compare with prof on a random program. */
enum {
	EVENTS = 5,
	STEPS = 20000
};

static struct model {
	int depth;
	bool is_left;   /* open, though an earlier one has stopped */
	int started_at; /* the step; the latest among open events is the innermost */
	int64_t calls, reentries, total_us, self_us;
} models[EVENTS];

static const char *const names[EVENTS] = {"a", "b", "c", "d", "e"};

static unsigned random_below(unsigned limit)
{
	static uint32_t state = 1;

	state = state * 1664525 + 1013904223;
	return (state >> 16) % limit;
}

static void model_work(int64_t us)
{
	struct model *innermost = NULL;

	work(us);
	for (struct model *model = models; model < models + EVENTS; model++) {
		if (model->depth == 0)
			continue;
		model->total_us += us;
		if (!innermost || model->started_at > innermost->started_at)
			innermost = model;
	}
	if (innermost)
		innermost->self_us += us;
}

static void model_start(unsigned event, int step)
{
	PROF_EVENT_START(prof_event(names[event]));
	if (models[event].depth++ > 0) {
		models[event].reentries++;
		return;
	}
	models[event].calls++;
	models[event].started_at = step;
}

static void model_stop(unsigned event)
{
	PROF_EVENT_STOP(prof_event(names[event]));
	if (--models[event].depth)
		return;
	models[event].is_left = false;
	for (struct model *model = models; model < models + EVENTS; model++)
		model->is_left |= model->depth && model->started_at > models[event].started_at;
}

/* The report cuts what is still open, so it can be compared at any step. */
static void compare_with_model(void)
{
	json_t *profile = profile_now();

	for (int i = 0; i < EVENTS; i++) {
		assert_row(profile, names[i], models[i].total_us, models[i].self_us);
		assert_int_equal(calls_in(profile, "main", names[i]), models[i].calls);
		assert_int_equal(count_of(event_row(profile, "main", names[i]), "reentries"),
				 models[i].reentries);
	}
}

SCENARIO(random_starts_and_stops)
{
	for (int step = 1; step <= STEPS; step++) {
		unsigned event = random_below(EVENTS);

		/* To start one that was left open would mean that its STOP was skipped. */
		if (models[event].is_left || (models[event].depth > 0 && random_below(5) > 0))
			model_stop(event);
		else
			model_start(event, step);
		model_work(random_below(10));
		if (step % 1000 == 0)
			compare_with_model();
	}
}

CLOCK_TEST(any_order_of_starts_and_stops_agrees_with_a_model)
{
	assert_success(run_scenario(random_starts_and_stops, .env = {"PROF_OUTPUT=none"}));
}
