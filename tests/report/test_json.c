/* SPDX-License-Identifier: MIT */
#include <float.h>
#include <math.h>

#include "report/profiles.h"
#include "report/terminal.h"

static json_t *json_of(const struct profi_profile *profile)
{
	return parse_profile(report_as(profile, "r.json"));
}

static json_t *item(const json_t *object, const char *key, size_t i)
{
	json_t *value = json_array_get(member(object, key), i);

	assert_non_null(value);
	return value;
}

/* The text as it was given: from the hexadecimal twin if there is one. */
static const char *bytes_of(const json_t *object, const char *key)
{
	const char *hex = json_string_value(json_object_get(object, format("%s_hex", key)));
	char *bytes;

	if (!hex)
		return text_of(object, key);
	assert_contains(text_of(object, key), "\xef\xbf\xbd");
	bytes = repeated(' ', strlen(hex) / 2);
	for (size_t i = 0; bytes[i]; i++)
		bytes[i] = (char)strtol(format("%.2s", hex + 2 * i), NULL, 16);
	return bytes;
}

TEST(holds_the_run_its_totals_and_its_events)
{
	json_t *json = json_of(solver_profile(4));
	json_t *spmv = event_row(json, "solve", "spmv");

	assert_int_equal(count_of(json, "ranks"), 1);
	assert_int_equal(count_of(json, "threads"), 4);
	assert_real_equal(real_of(json, "elapsed_s"), 2);
	assert_real_equal(real_of(json, "overhead_s"), 150e-6);
	assert_real_equal(real_of(totals(json), "flops"), 4e9);
	assert_string_equal(text_of(item(json, "runs", 0), "id"), "0000000100abcdefffffffff");
	assert_int_equal(length_of(json, "events"), 4);
	assert_int_equal(count_of(spmv, "calls"), 4000);
	assert_real_equal(real_of(spmv, "time_s"), 4);
	assert_real_equal(real_of(spmv, "max_thread_s"), 1);
	assert_real_equal(real_of(spmv, "p99_s"), 1e-3);
	assert_true(json_is_null(member(spmv, "class")));
	assert_true(json_is_object(member(spmv, "counters")));
}

TEST(every_metric_appears_where_the_table_puts_it)
{
	json_t *json = json_of(solver_profile(1));
	const struct {
		unsigned place;
		json_t *object;
	} places[] = {
		{PROFI_IN_EVENT, item(json, "events", 0)},
		{PROFI_IN_STAGE, item(json, "stages", 0)},
		{PROFI_IN_TREE, item(json, "tree", 0)},
		{PROFI_IN_TOTALS, totals(json)},
		{PROFI_IN_TOTALS, member(item(json, "stages", 0), "outside")},
	};

	for (size_t id = 0; id < PROFI_METRIC_COUNT; id++) {
		const struct profi_metric *metric = &profi_metrics[id];
		unsigned sparse = metric->places & PROFI_SPARSE_IN_TREE ? PROFI_IN_TREE : 0;

		if (metric->places & (PROFI_SPARSE | PROFI_SPREAD))
			continue;
		for (size_t i = 0; i < LENGTH(places); i++)
			assert_int_equal(json_object_get(places[i].object, metric->key) != NULL,
					 (metric->places & ~sparse & places[i].place) != 0);
	}
}

TEST(the_tree_is_flat_and_depth_first_with_the_longest_sibling_first)
{
	const char *names[] = {"assemble", "cg", "spmv", "dot"};
	json_t *json = json_of(solver_profile(1));

	assert_int_equal(length_of(json, "tree"), LENGTH(names));
	for (size_t i = 0; i < LENGTH(names); i++)
		assert_string_equal(text_of(item(json, "tree", i), "name"), names[i]);
	assert_true(json_is_null(member(item(json, "tree", 1), "parent")));
	assert_int_equal(count_of(item(json, "tree", 2), "parent"), 1);
	assert_int_equal(count_of(item(json, "tree", 3), "parent"), 1);
}

TEST(times_and_counts_are_exact_at_any_size)
{
	struct profi_profile *p = new_profile(UINT64_MAX, 1);
	const char *text;

	add_calls(p, "main", ROOT, "a", .ns = 1500 * MS, .self_ns = 7, .bytes = UINT64_MAX);
	text = report_as(p, "r.json");
	assert_contains(text, "\"elapsed_s\": 18446744073.709551615,");
	assert_contains(text, "\"time_s\": 1.5, \"self_s\": 0.000000007,");
	assert_contains(text, "\"bytes\": 18446744073709551615,");
}

TEST(reals_read_back_to_the_same_value)
{
	const double reals[] = {0.1,  1.0 / 3, 0x1p53 - 1, 0x1p53 + 2,
				1e19, 0x1p255, DBL_MAX,    DBL_MIN};
	struct profi_profile *p = new_profile(SECOND, 1);
	json_t *json;

	for (size_t i = 0; i < LENGTH(reals); i++)
		add_calls(p, "main", ROOT, format("%zu", i), .flops = reals[i]);
	json = json_of(p);
	for (size_t i = 0; i < LENGTH(reals); i++)
		assert_real_equal(real_of(event_row(json, "main", format("%zu", i)), "flops"),
				  reals[i]);
}

TEST(what_is_undefined_is_null)
{
	struct profi_profile *p = new_profile(SECOND, 1);
	json_t *row;

	values_of(p, PROFI_ROW_EVENT, "main", "a")[PROFI_FLOPS].real = INFINITY;
	row = event_row(json_of(p), "main", "a");
	assert_int_equal(count_of(row, "calls"), 0);
	assert_true(json_is_null(member(row, "min_s")));
	assert_true(json_is_null(member(row, "p50_s")));
	assert_true(json_is_null(member(row, "flops")));
}

TEST(keeps_flags_histograms_outside_work_and_the_ranks_of_metadata)
{
	struct profi_profile *p = new_profile(SECOND, 1);
	const char *text;
	uint32_t a = add_calls(p, "main", ROOT, "a", .ns = 30, .count = 3, .flags = PROF_INFO_OPEN);

	add_calls(p, "main", a, "a", .ns = 20, .flags = PROF_INFO_MISUSED);
	values_of(p, PROFI_ROW_OUTSIDE, "main", NULL)[PROFI_FLOPS].real = 12;
	assert_int_equal(profi_profile_add_metadata(p, "host", "n7", 7), 0);
	text = report_as(p, "r.json");
	assert_contains(text, "\"flags\": [\"open\", \"misused\"]");
	assert_contains(text, "\"histogram\": [[10, 3], [20, 1]]}\n");
	assert_contains(text, "\n  {\"key\": \"host\", \"value\": \"n7\", \"rank\": 7}\n");
	assert_real_equal(
		real_of(member(stage_row(parse_profile(text), "main"), "outside"), "flops"), 12);
}

TEST(hostile_text_comes_back_byte_for_byte)
{
	const char *text = report_as(hostile_profile(), "r.json");
	json_t *json = parse_profile(text);

	terminal_columns(text, "\n");
	for (size_t i = 0; i < LENGTH(hostile_names); i++) {
		const char *name = hostile_names[i];
		size_t found = 0;

		assert_string_equal(bytes_of(item(json, "events", i), "name"), name);
		assert_string_equal(bytes_of(item(json, "events", i), "class"), name);
		assert_string_equal(bytes_of(item(json, "tree", i), "name"), name);
		assert_string_equal(bytes_of(item(json, "stages", i + 1), "name"), name);
		assert_string_equal(bytes_of(item(json, "problems", i), "name"), name);
		assert_string_equal(bytes_of(item(json, "problems", i), "message"), name);
		for (size_t j = 0; j < length_of(json, "metadata"); j++)
			found += !strcmp(bytes_of(item(json, "metadata", j), "key"), name) &&
				 !strcmp(bytes_of(item(json, "metadata", j), "value"), name);
		assert_int_equal(found, 1);
	}
}

TEST(an_empty_profile_is_valid)
{
	json_t *json = json_of(&(struct profi_profile){0});

	assert_int_equal(length_of(json, "events"), 0);
	assert_int_equal(length_of(json, "problems"), 0);
}
