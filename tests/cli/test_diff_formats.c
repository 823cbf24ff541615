/* SPDX-License-Identifier: MIT */
/* What prof diff writes as CSV, JSON and Markdown. The page has a test in a browser. */
#include "cli/sides.h"

#define GITHUB_COMMENT_LIMIT 65536

static const char *const outputs[] = {"d.txt", "d.csv", "d.json", "d.md", "d.html"};

static void release_document(void *document)
{
	json_decref(document);
}

static json_t *as_json(const char *arguments, int status)
{
	diff(format("%s -o d.json", arguments), status);
	return keep(json_load_file("d.json", JSON_REJECT_DUPLICATES, NULL), release_document);
}

static const char *written(const char *arguments, const char *output, int status)
{
	assert_string_equal(diff(format("%s -o %s", arguments, output), status)->out, "");
	return read_file(output);
}

static void save_pair(void)
{
	struct profi_profile *old = new_run(1000), *new = new_run(1250);

	add_calls(old, "main", ROOT, "solve", .ns = 500 * MS, .count = 10);
	add_calls(new, "main", ROOT, "solve", .ns = 750 * MS, .count = 15);
	add_calls(old, "main", ROOT, "steady", .ns = 100 * MS);
	add_calls(new, "main", ROOT, "steady", .ns = 100 * MS, .flags = PROF_INFO_ESTIMATED);
	add_calls(old, "main", ROOT, "before", .ns = 50 * MS);
	add_calls(new, "main", ROOT, "=after", .ns = 10 * MS, .count = 3);
	save(old, "old.json");
	save(new, "new.json");
}

TEST(the_gate_gives_the_same_status_in_every_format)
{
	save_pair();
	for (size_t i = 0; i < LENGTH(outputs); i++) {
		assert_contains(written("old.json new.json" GATE, outputs[i], 1), "solve");
		assert_contains(written("new.json old.json" GATE, outputs[i], 0), "solve");
	}
	assert_string_equal(diff("new.json old.json -o -" GATE, 0)->out, read_file("d.txt"));
}

TEST(an_output_that_fails_gives_status_2_and_does_not_cost_the_others)
{
	save_pair();
	assert_contains(diff("old.json new.json -o none/d.md -o d.csv" GATE, 2)->err,
			"cannot write \"none/d.md\": No such file");
	assert_string_equal(list_folder("."), "d.csv new.json old.json");
	assert_contains(diff("old.json new.json -o new.json", 2)->err, "it holds a profile");
	diff("old.json new.json", 0);
}

TEST(csv_has_every_row_and_leaves_empty_what_is_not_known)
{
	save_pair();
	assert_string_equal(
		written("old.json new.json" GATE, "d.csv", 1),
		"kind,stage,name,verdict,fails,old_s,new_s,change,noise,old_calls,new_calls,"
		"old_ranks,new_ranks,old_threads,new_threads,flags\r\n"
		"run,,,slower,true,1,1.25,0.25,,,,1,1,1,1,\r\n"
		"event,main,solve,slower,true,0.5,0.75,0.5,,10,15,1,1,1,1,\r\n"
		"event,main,before,gone,false,0.05,,,,1,,1,1,1,1,\r\n"
		"event,main,'=after,new,false,,0.01,,,,3,1,1,1,1,\r\n"
		"event,main,steady,same,false,0.1,0.1,0,,1,1,1,1,1,1,estimated\r\n");
}

TEST(json_has_its_promised_keys_and_null_for_what_is_not_known)
{
	const char *text;

	save_pair();
	assert_int_equal(length_of(as_json("old.json new.json --fail-above 12.5%", 1), "rows"), 5);
	text = read_file("d.json");
	assert_contains(
		text, "{\"format\": \"prof-diff\", \"version\": 1,\n"
		      " \"old\": {\"runs\": 1, \"ranks\": 1, \"threads\": 1},\n"
		      " \"new\": {\"runs\": 1, \"ranks\": 1, \"threads\": 1},\n"
		      " \"sizes_differ\": false,\n"
		      " \"gate\": {\"failures\": 2, \"fail_above\": 0.125, \"min_share\": 0.02},\n"
		      " \"warnings\": [],\n");
	assert_contains(text,
			"{\"kind\": \"event\", \"name\": \"before\", \"verdict\": \"gone\", "
			"\"old_s\": 0.05, \"new_s\": null, \"change\": null, \"noise\": null, "
			"\"flags\": [], \"stage\": \"main\", \"fails\": false, "
			"\"pace_change\": null, \"old_calls\": 1, \"new_calls\": null, "
			"\"changed_counts\": {\"calls\": {\"old\": 1, \"new\": null}}}");
	assert_true(json_is_null(member(as_json("old.json new.json", 0), "gate")));
}

TEST(a_large_factor_is_written_out)
{
	save(run_with_event("wait", 1, 10000), "old.json");
	save(run_with_event("wait", 8281, 10000), "new.json");
	assert_contains(written("old.json new.json", "d.md", 0), "| x8,281 |");
}

TEST(repeats_give_each_format_the_noise)
{
	json_t *solve;

	SAVE_RUNS("old", 0, STEADY);
	SAVE_RUNS("new", 0, 1300, 1313, 1287, 1306, 1294);
	solve = json_array_get(member(as_json("old new", 0), "rows"), 1);
	assert_near(real_of(solve, "change"), 0.3, 0.01);
	assert_near(real_of(solve, "noise"), 0.02, 0.2);
	assert_contains(written("old new", "d.md", 0),
			format("| +30.0%% | %.1f%% | slower |", 100 * real_of(solve, "noise")));
	assert_contains(written("old new", "d.csv", 0), format(",%.17g,", real_of(solve, "noise")));
}

TEST(markdown_has_the_verdict_first_and_only_the_rows_that_changed)
{
	save_pair();
	assert_string_equal(
		written("old.json new.json" GATE, "d.md", 1),
		"### FAIL: 2 of 3 rows grew by more than 10%\n\n"
		"| Event | Old | New | Change | Calls | Verdict |\n"
		"| --- | --: | --: | --: | --: | --- |\n"
		"| whole run | 1.00 s | 1.25 s | +25.0% |  | **FAILS** |\n"
		"| `solve` | 500 ms | 750 ms | +50.0% | 10 to 15 | **FAILS** |\n"
		"| `before` | 50.0 ms | - |  |  | gone |\n"
		"| `=after` | - | 10.0 ms |  |  | new |\n\n"
		"prof diff of 1 old run against 1 new run; the noise is unknown with one "
		"run a side. Rows: 2 slower, 1 new, 1 gone, 1 about as long as before; for "
		"the gate, rows under 2% of the run do not count.\n");
	assert_contains(written("new.json old.json", "d.md", 0),
			"### The run is faster: 1.25 s to 1.00 s (-20.0%)\n");
	assert_contains(written("old.json old.json", "d.md", 0),
			"### The run shows no clear change");
}

TEST(names_in_markdown_stay_inside_their_code_spans)
{
	static const char *const names[][2] = {
		{"@team #12 https://example.org", "`@team #12 https://example.org`"},
		{"`` <img src=x> `", "`\\x60\\x60 <img src=x> \\x60`"},
		{"a | b", "`a \\| b`"},
		{"a\\|b", "`a\\\\x7cb`"},
		{"two\n\n# lines", "`two\\x0a\\x0a# lines`"},
		{"", "`\"\"`"},
		{" ", "`\" \"`"},
	};
	struct profi_profile *p = new_run(1000);
	const char *text;

	for (size_t i = 0; i < LENGTH(names); i++)
		add_calls(p, "*[s](t)", ROOT, names[i][0], .ns = 10 * MS);
	save(new_run(1000), "old.json");
	save(p, "new.json");
	text = written("old.json new.json", "d.md", 0);
	for (size_t i = 0; i < LENGTH(names); i++)
		assert_contains(text, format("\n| %s | `*[s](t)` | - | 10.0 ms |", names[i][1]));
}

TEST(markdown_fits_in_a_comment_however_many_rows_changed)
{
	struct profi_profile *p = new_run(1000);
	const char *text;

	for (int i = 0; i < 300; i++)
		add_calls(p, repeated('`', 1000), ROOT, format("%s%d", repeated('`', 1000), i),
			  .ns = MS);
	save(new_run(1000), "old.json");
	save(p, "new.json");
	text = written("old.json new.json --all", "d.md", 0);
	assert_in_range(strlen(text), 1, GITHUB_COMMENT_LIMIT / 4);
	assert_contains(text, "Not shown: 282 more changed rows.");
}

TEST(json_keeps_every_name_as_it_is)
{
	json_t *rows, *row;
	size_t i, found = 0;

	save(new_run(1000), "old.json");
	save(hostile_profile(), "new.json");
	rows = member(as_json("old.json new.json", 0), "rows");
	json_array_foreach(rows, i, row) found += strcmp(text_of(row, "kind"), "event") == 0;
	assert_int_equal(found, LENGTH(hostile_names));
	assert_contains(read_file("d.json"), "\"name_hex\": \"626164ff\"");
}

TEST(every_format_says_that_the_sides_differ_in_threads)
{
	const char *text;

	save(solver_profile(1), "old.json");
	save(solver_profile(4), "new.json");
	for (size_t i = 0; i < LENGTH(outputs); i++) {
		text = written("old.json new.json", outputs[i], 0);
		if (strcmp(outputs[i], "d.csv") == 0) {
			assert_contains(text, ",spmv,same,,1,1,0,,1000,4000,1,1,1,4,");
			continue;
		}
		assert_contains(text, "the old has 1 rank with 1 thread, the new 1 rank with 4");
		assert_contains(text, "prof scale");
	}
	assert_lacks(read_file("d.md"), "4,000");
	text = shown("old.json new.json", 0);
	assert_lacks(text, "4,000");
	assert_contains(text, "only --all shows them; prof scale compares sizes");
	assert_contains(shown("old.json new.json --all", 0), "calls 1,000 -> 4,000");
}

static void save_with(const char *path, uint64_t threads, const char *key, const char *value)
{
	struct profi_profile *p = solver_profile(threads);

	add_metadata(p, key, value);
	save(p, path);
}

TEST(threads_that_record_nothing_are_told_by_their_settings)
{
	save_with("old.json", 1, "OMP_NUM_THREADS", "1");
	save_with("new.json", 1, "OMP_NUM_THREADS", "8,@team");
	assert_contains(
		written("old.json new.json", "d.md", 0),
		"may differ in threads: OMP_NUM_THREADS is 1 in the old, 8 in the new; prof scale");
	assert_string_equal(diff("new.json new.json", 0)->err, "");
}

TEST(a_side_that_was_short_of_processors_is_pointed_out)
{
	save_with("old.json", 1, "mesh", "fine");
	save_with("new.json", 1, "processor_wait", "48%");
	assert_contains(diff("old.json new.json", 0)->err,
			"the new side has a run that waited for processors");
}

TEST(more_threads_that_take_turns_are_no_other_size)
{
	save_with("old.json", 100, "threads_at_once", "4");
	save_with("new.json", 200, "threads_at_once", "4");
	assert_string_equal(diff("old.json new.json", 0)->err, "");
	assert_contains(shown("old.json new.json", 0), "calls 100,000 -> 200,000");
}
