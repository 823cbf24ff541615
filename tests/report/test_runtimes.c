/* SPDX-License-Identifier: MIT */
/* What parallel runtimes add to a profile: workers' paths and high-water marks. */
#include "report/words.h"
#include "support/json_details.h"

static void add_peak(struct profi_profile *p, const char *name, uint64_t bytes)
{
	assert_int_equal(profi_profile_add_peak(p, name, bytes), 0);
}

/* Four threads spend `ns` each in a region, of which the caller's time holds only its own. */
static void add_region(struct profi_profile *p, const char *caller, uint64_t ns)
{
	uint32_t parent = add_calls(p, "main", ROOT, caller, .ns = 2 * ns, .self_ns = ns);
	uint32_t path =
		add_calls(p, "main", parent, "region", .ns = 4 * ns, .count = 4, .threads = 4);

	((struct profi_path *)p->paths.items)[path].flags = PROFI_PATH_WORKERS;
}

TEST(workers_paths_are_marked_and_their_callers_are_not)
{
	struct profi_profile *p = new_profile(SECOND, 4);
	json_t *json;

	add_region(p, "solve", 100 * MS);
	json = parse_profile(report_as(p, "r.json"));
	assert_true(has_flag(tree_node(json, "main", "solve/region"), "workers"));
	assert_false(has_flag(tree_node(json, "main", "solve"), "workers"));
	assert_contains(words_of(p), " 400 ms &\n");
	assert_contains(words_of(p), "\n& workers: holds the time of other threads");
	assert_occurs(words_of(p), "&", 2);
}

TEST(short_workers_paths_are_folded_with_all_of_their_time)
{
	struct profi_profile *p = new_profile(100 * SECOND, 4);
	const char *words;

	for (int i = 0; i < 10; i++)
		add_calls(p, "main", ROOT, format("long %d", i), .ns = SECOND);
	for (int i = 0; i < 100; i++)
		add_region(p, format("short %d", i), US);
	words = words_of(p);
	assert_contains(words, "\n(200 more) 500 us <0.1% 500 us &\n");
	assert_lacks(words, "\nshort ");
}

TEST(peaks_go_highest_first_and_then_by_name)
{
	struct profi_profile *p = new_profile(SECOND, 1);

	assert_lacks(words_of(p), "High-water");
	assert_contains(report_as(p, "r.json"), "\"peaks\": [],");
	add_peak(p, "b", 2000);
	add_peak(p, "a", 2000);
	add_peak(p, "c", 3500000000);
	assert_contains(words_of(p), "\nHigh-water marks: c 3.50 GB; a 2.00 kB; b 2.00 kB\n");
	assert_contains(report_as(p, "r.json"), "{\"name\": \"c\", \"bytes\": 3500000000},\n"
						"  {\"name\": \"a\", \"bytes\": 2000},\n");
	((struct profi_run *)p->runs.items)->ranks = 2;
	assert_contains(words_of(p), "\nHigh-water marks (the highest of any rank): c ");
}

TEST(many_peaks_with_hostile_names_stay_text)
{
	struct profi_profile *p = new_profile(SECOND, 1);

	for (size_t i = 0; i < LENGTH(hostile_names); i++)
		add_peak(p, hostile_names[i], 1000 - i);
	assert_contains(words_of(p), format("%zu more\n", LENGTH(hostile_names) - 8));
	assert_int_equal(length_of(parse_profile(report_as(p, "r.json")), "peaks"),
			 LENGTH(hostile_names));
}
