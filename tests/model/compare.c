/* SPDX-License-Identifier: MIT */
#include "model/compare.h"

#include <math.h>
#include <prof.h>

#include "model/figures.h"
#include "support/json_details.h"

bool allows_estimates;

/* What is being compared, for the message. */
static char subject[100];
#define SET_SUBJECT(...) snprintf(subject, sizeof subject, __VA_ARGS__)

static bool is_time(const char *key)
{
	return strcmp(key + strlen(key) - 2, "_s") == 0;
}

static void compare(const char *key, double actual, struct range expected)
{
	if (is_time(key))
		actual = strcmp(key, "stddev_s") ? round(actual * 1e9) : actual * 1e9;
	if (isnan(expected.low) ? !isnan(actual)
				: !(actual >= expected.low && actual <= expected.high))
		fail_with("%s: %s is %.17g, not from %.17g to %.17g", subject, key, actual,
			  expected.low, expected.high);
}

static bool is_estimate(const char *key, enum place place, uint64_t flags)
{
	if (!allows_estimates || !(flags & PROF_INFO_ESTIMATED))
		return false;
	return place == IN_STAGE ? strcmp(key, "self_s") == 0 : is_time(key);
}

static void compare_info(const struct prof_perf_info *info, struct figures expected,
			 enum place place)
{
	const struct range any = {0, INFINITY};

#define COMPARE_FIGURE(key, places) {#key, places, (double)info->key, expected.key},
	const struct {
		const char *key;
		enum place places;
		double actual;
		struct range expected;
	} all[] = {FIGURES(COMPARE_FIGURE)};

	for (size_t i = 0; i < LENGTH(all); i++) {
		bool is_free =
			is_estimate(all[i].key, place, info->flags) && !isnan(all[i].expected.low);

		if (all[i].places & place)
			compare(all[i].key, all[i].actual, is_free ? any : all[i].expected);
	}
	/* test_clock_wall.c holds wall times, and their mark, against the exact unions. */
	compare("flags",
		(double)(info->flags &
			 ~(PROF_INFO_BOUNDED | (allows_estimates ? PROF_INFO_ESTIMATED : 0U))),
		exactly((double)expected.flags));
	compare("self_s", info->self_s, (struct range){0, round(info->time_s * 1e9)});
}

static int index_of(const char *name, const char *const *names, int count)
{
	for (int i = 0; i < count; i++)
		if (strcmp(name, names[i]) == 0)
			return i;
	fail_with("\"%s\" was never recorded", name);
}

static struct selection row_named(const char *stage, const char *event)
{
	return (struct selection){.stage = index_of(stage, stage_names, STAGES),
				  .event = index_of(event, event_names, EVENTS),
				  .life = ANY};
}

static void compare_event_queries(prof_stage_t handle, int stage, int event, int thread)
{
	prof_event_t id = prof_event(event_names[event]);
	struct selection selection = {.stage = stage, .event = event, .life = ANY};
	struct figures expected = expected_of_calls(selection);
	struct prof_perf_info info;
	int64_t calls;
	double flops;

	SET_SUBJECT("query of %s in stage %d", event_names[event], stage);
	assert_int_equal(prof_get_perf_info(handle, id, &info), 0);
	compare_info(&info, expected, IN_EVENT);
	assert_int_equal(prof_get_counter(handle, id, "calls", &calls), 0);
	compare("prof_get_counter", (double)calls, expected.calls);
	if (handle == PROF_STAGE_CURRENT) {
		assert_int_equal(prof_get_flops(id, &flops), 0);
		compare("prof_get_flops", flops, expected.flops);
	}
	SET_SUBJECT("query of %s in stage %d on thread %d", event_names[event], stage, thread);
	selection.life = model.threads[thread].life;
	assert_int_equal(prof_get_thread_info(handle, id, &info), 0);
	compare_info(&info, expected_of_calls(selection), IN_EVENT);
}

static void compare_stage_queries(prof_stage_t handle, int stage, int thread)
{
	struct prof_perf_info info;

	for (int event = 0; event < EVENTS; event++)
		compare_event_queries(handle, stage, event, thread);
	SET_SUBJECT("query of stage %d", stage);
	assert_int_equal(prof_get_stage_info(handle, &info), 0);
	compare_info(&info, expected_of_stage(stage), IN_STAGE);
}

static int compare_walked(const char *stage, const char *name, const struct prof_perf_info *info,
			  void *calls)
{
	SET_SUBJECT("walk at %s in %s", name, stage);
	compare_info(info, expected_of_calls(row_named(stage, name)), IN_EVENT);
	*(uint64_t *)calls += info->calls;
	return 0;
}

/* Once each row that is listed is right, this shows that none is missing. */
static void compare_all_calls(const char *list, uint64_t calls, bool cuts_open_calls)
{
	struct selection all = {ANY, ANY, ANY, NULL, cuts_open_calls};

	SET_SUBJECT("the sum over %s", list);
	compare("calls", (double)calls, expected_of_calls(all).calls);
}

void compare_queries(int thread)
{
	uint64_t calls = 0;

	for (int stage = 0; stage < STAGES; stage++)
		compare_stage_queries(prof_stage(stage_names[stage]), stage, thread);
	compare_stage_queries(PROF_STAGE_CURRENT, model_stage(thread), thread);
	compare_stage_queries(PROF_STAGE_ALL, ANY, thread);
	assert_int_equal(prof_walk(compare_walked, &calls), 0);
	compare_all_calls("the walk", calls, false);
}

static double number_of(const json_t *object, const char *key)
{
	return json_is_null(member(object, key)) ? (double)NAN : real_of(object, key);
}

static void compare_member(const json_t *object, const char *key, struct range expected)
{
	compare(key, number_of(object, key), expected);
}

static void compare_object(const json_t *object, struct figures expected, enum place place)
{
	struct prof_perf_info info = {
		.flags = (has_flag(object, "estimated") ? PROF_INFO_ESTIMATED : 0) |
			 (has_flag(object, "open") ? PROF_INFO_OPEN : 0) |
			 (has_flag(object, "misused") ? PROF_INFO_MISUSED : 0) |
			 (has_flag(object, "torn") ? PROF_INFO_TORN : 0)};

#define READ_FIGURE(key, places) \
	info.key = (__typeof__(info.key))((places)&place ? number_of(object, #key) : 0);
	FIGURES(READ_FIGURE)
	compare_info(&info, expected, place);
}

static uint64_t compare_event(const json_t *row)
{
	struct selection selection = row_named(text_of(row, "stage"), text_of(row, "name"));
	const char *class_name = model.classes[selection.event];
	const json_t *histogram = member(row, "histogram");
	json_int_t in_buckets = 0;

	SET_SUBJECT("row of %s in %s", text_of(row, "name"), text_of(row, "stage"));
	selection.cuts_open_calls = true;
	compare_object(row, expected_of_calls(selection), IN_EVENT);
	if (class_name)
		assert_string_equal(text_of(row, "class"), class_name);
	else
		assert_true(json_is_null(member(row, "class")));
	for (size_t i = 0; i < json_array_size(histogram); i++)
		in_buckets += json_integer_value(json_array_get(json_array_get(histogram, i), 1));
	if (!has_flag(row, "estimated"))
		compare_member(row, "calls", exactly((double)in_buckets));
	return count_of(row, "calls");
}

static uint64_t compare_path(const json_t *tree, const json_t *node)
{
	struct selection selection = row_named(text_of(node, "stage"), text_of(node, "name"));
	char names[EVENTS + 1] = "", *path = &names[EVENTS];

	for (const json_t *at = node; at;) {
		const json_t *parent = member(at, "parent");

		assert_true(path > names);
		*--path = *text_of(at, "name");
		at = json_is_null(parent) ? NULL : json_array_get(tree, count_of(at, "parent"));
	}
	SET_SUBJECT("path %s in %s", path, text_of(node, "stage"));
	selection.path = path;
	selection.cuts_open_calls = true;
	if (!model.has_moved_paths)
		compare_object(node, expected_of_calls(selection), IN_TREE);
	return count_of(node, "calls");
}

static void compare_stage(const json_t *profile, int stage)
{
	const json_t *row = find_stage_row(profile, stage_names[stage]);
	struct figures expected = expected_of_stage(stage);

	SET_SUBJECT("row of stage %s", stage_names[stage]);
	if (!row) {
		compare("threads", 0, expected.threads);
		return;
	}
	compare_object(row, expected, IN_STAGE);
	if (isfinite(expected.first_s.low))
		compare_member(row, "first_s", expected.first_s);
	SET_SUBJECT("work outside events in %s", stage_names[stage]);
	compare_member(member(row, "outside"), "flops", exactly(expected.outside_flops));
	compare_member(member(row, "outside"), "bytes", exactly(expected.outside_bytes));
}

static void compare_run(const json_t *profile)
{
	struct figures expected = expected_of_stage(ANY);

	SET_SUBJECT("the run");
	compare_member(profile, "ranks", exactly(1));
	compare_member(profile, "threads", expected.threads);
	compare_member(profile, "elapsed_s", exactly(model.elapsed_ns));
	compare_member(profile, "paused_s", exactly(model.paused_ns));
	compare_member(totals(profile), "flops", expected.flops);
	compare_member(totals(profile), "bytes", expected.bytes);
}

static void compare_problems(const json_t *profile)
{
	static const char *const kinds[MISUSES] = {"stray_stop", "overlap",   "left_open",
						   "bad_flops",  "bad_bytes", "stray_pop"};
	size_t listed = 0;

	for (int kind = 0; kind < MISUSES; kind++) {
		for (int event = 0; event <= EVENTS; event++) {
			const char *no_event = kind == STRAY_POP ? "main" : "";
			const char *name = event < EVENTS ? event_names[event] : no_event;

			SET_SUBJECT("%s of \"%s\"", kinds[kind], name);
			compare("count", (double)problem_count(profile, kinds[kind], name),
				exactly((double)model.misuses[kind][event]));
			listed += model.misuses[kind][event] > 0;
		}
	}
	for (int event = 0; allows_estimates && event < EVENTS; event++)
		listed += problem_count(profile, "over_budget", event_names[event]) > 0;
	if (length_of(profile, "problems") != listed)
		fail_with("there are too many problems: %s", list_problems(profile));
}

void compare_profile(const json_t *profile)
{
	const json_t *events = member(profile, "events"), *tree = member(profile, "tree");
	uint64_t in_rows = 0, in_tree = 0;

	for (size_t i = 0; i < json_array_size(events); i++)
		in_rows += compare_event(json_array_get(events, i));
	compare_all_calls("the rows", in_rows, true);
	for (size_t i = 0; i < json_array_size(tree); i++)
		in_tree += compare_path(tree, json_array_get(tree, i));
	compare_all_calls("the tree", in_tree, true);
	for (int stage = 0; stage < STAGES; stage++)
		compare_stage(profile, stage);
	compare_run(profile);
	compare_problems(profile);
}
