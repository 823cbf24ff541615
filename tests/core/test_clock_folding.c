/* SPDX-License-Identifier: MIT */
/* Past the budget of paths the tree folds, and every event's own figures stay exact. */
#include "support/fake_clock.h"
#include "support/process.h"
#include "support/record.h"

#define MARKER "(other paths)"

enum {
	EVENTS = 12,
	DEPTH = 8,
	TREES = 150,
	MOST_PATHS = 2 * 10100, /* each path of the budget may have a marker */
};

static const char *const names[EVENTS] = {"a", "b", "c", "d", "e", "f",
					  "g", "h", "i", "j", "k", "l"};

/* One thread at a time runs, and works for a microsecond, a flop and a byte in each call. */
static struct expected {
	int depth;
	int64_t calls, reentries, us, self_us, work;
} expected[EVENTS];
static int64_t all_us;
static uint32_t seed = 1;

static void log_work(void)
{
	PROF_FLOPS(1);
	PROF_BYTES(1);
	for (int i = 0; i < EVENTS; i++)
		expected[i].work += expected[i].depth > 0;
}

static void descend(int depth, int innermost, void (*at_leaf)(void))
{
	int event;

	seed = seed * 1664525 + 1013904223;
	event = (int)((seed >> 16) % EVENTS);
	PROF_START(names[event]);
	if (expected[event].depth++) {
		expected[event].reentries++;
	} else {
		expected[event].calls++;
		innermost = event;
	}
	spend(US);
	all_us++;
	expected[innermost].self_us++;
	for (int i = 0; i < EVENTS; i++)
		expected[i].us += expected[i].depth > 0;
	log_work();
	if (!depth && at_leaf)
		at_leaf();
	for (int i = 0; depth && i < 2; i++)
		descend(depth - 1, innermost, at_leaf);
	expected[event].depth--;
	PROF_STOP(names[event]);
}

static void grow_one(void)
{
	descend(DEPTH, 0, NULL);
}

static void use_up_the_budget(void)
{
	REPEAT (TREES)
		grow_one();
}

static void assert_rows(const json_t *profile)
{
	assert_int_equal(length_of(profile, "events"), EVENTS);
	for (int i = 0; i < EVENTS; i++) {
		const json_t *row = event_row(profile, "main", names[i]);

		assert_int_equal(count_of(row, "calls"), expected[i].calls);
		assert_int_equal(count_of(row, "reentries"), expected[i].reentries);
		assert_near(real_of(row, "time_s"), (double)expected[i].us / 1e6, 1e-9);
		assert_near(real_of(row, "self_s"), (double)expected[i].self_us / 1e6, 1e-9);
		assert_real_equal(real_of(row, "flops"), (double)expected[i].work);
		assert_int_equal(count_of(row, "bytes"), expected[i].work);
	}
}

static int64_t us_of(const json_t *node, const char *key)
{
	return (int64_t)(real_of(node, key) * 1e6 + 0.5);
}

static void assert_tree_adds_up(const json_t *profile)
{
	static int64_t children_us[MOST_PATHS];
	size_t count = length_of(profile, "tree"), markers = 0;
	int64_t roots_us = 0, calls = 0;

	assert_in_range(count, 10000, MOST_PATHS);
	memset(children_us, 0, sizeof children_us);
	while (count--) {
		const json_t *node = json_array_get(member(profile, "tree"), count);
		bool is_root = json_is_null(member(node, "parent"));

		assert_int_equal(us_of(node, "time_s"), us_of(node, "self_s") + children_us[count]);
		*(is_root ? &roots_us : &children_us[count_of(node, "parent")]) +=
			us_of(node, "time_s");
		calls += (int64_t)count_of(node, "calls");
		if (strcmp(text_of(node, "name"), MARKER) == 0) {
			assert_int_equal(count_of(node, "bytes"), us_of(node, "time_s"));
			assert_real_equal(real_of(node, "flops"), (double)us_of(node, "time_s"));
			markers++;
		}
	}
	for (int i = 0; i < EVENTS; i++)
		calls -= expected[i].calls;
	assert_int_equal(calls, 0);
	assert_int_equal(roots_us, all_us);
	assert_true(markers);
	assert_true(problem_count(profile, "tree_limit", ""));
}

static void check_the_first_time(void)
{
	static bool is_done;
	json_t *profile;

	if (is_done)
		return;
	is_done = true;
	profile = profile_now();
	assert_rows(profile);
	assert_tree_adds_up(profile);
}

SCENARIO(report_from_a_folded_call)
{
	use_up_the_budget();
	descend(DEPTH, 0, check_the_first_time);
	for (int i = 0; i < EVENTS; i++)
		assert_calls(names[i], expected[i].calls);
}

static void run_folding(void (*scenario)(void))
{
	assert_contains(
		warnings(assert_success(run_scenario(scenario, .env = {"PROF_OUTPUT=none"}))),
		MARKER);
}

CLOCK_TEST(rows_stay_exact_and_the_tree_adds_up)
{
	run_folding(report_from_a_folded_call);
}

SCENARIO(grow_each_tree_on_a_new_thread)
{
	REPEAT (2 * TREES)
		on_threads(1, grow_one);
	check_the_first_time();
}

TEST(threads_that_come_and_go_share_one_budget)
{
	run_folding(grow_each_tree_on_a_new_thread);
}

static prof_place_t place;

static void work_at_the_place(void)
{
	assert_int_equal(prof_set_place(place), 0);
	log_work();
}

static void hand_out_work(void)
{
	place = prof_get_place();
	on_threads(1, work_at_the_place);
}

SCENARIO(work_for_folded_calls)
{
	use_up_the_budget();
	descend(DEPTH, 0, hand_out_work);
	assert_rows(profile_now());
}

TEST(work_at_a_folded_place_goes_to_every_open_event)
{
	run_folding(work_for_folded_calls);
}

SCENARIO(begin_a_new_phase)
{
	use_up_the_budget();
	AROUND("output", AROUND("write", PAIR("a")));
	IN_STAGE("late", AROUND("b", AROUND("c", PAIR("d"))));
}

TEST(new_names_and_stages_get_their_paths_after_the_budget_is_spent)
{
	json_t *profile = run_profiled(begin_a_new_phase).profile;

	assert_int_equal(count_of(tree_node(profile, "main", "output/write/a"), "calls"), 1);
	assert_tree(profile, "late", "b(c(d))");
}

SCENARIO(name_each_step)
{
	for (int step = 0; step < 12000; step++) {
		char name[32];

		snprintf(name, sizeof name, "step %d", step);
		AROUND(name, PAIR("solve"));
	}
}

TEST(many_names_fold_nothing)
{
	assert_quiet(run_scenario(name_each_step, .env = {"PROF_OUTPUT=none"}));
}

SCENARIO(grow_a_million_calls)
{
	REPEAT (SANITIZED ? TREES : 2000)
		grow_one();
}

TEST(a_few_names_in_any_order_take_little_memory)
{
	const struct run *run = run_scenario(grow_a_million_calls, .env = {"PROF_OUTPUT=run.json"});

	assert_success(run);
	assert_true(SANITIZED || emulator() || run->peak_kib < 32 << 10);
}
