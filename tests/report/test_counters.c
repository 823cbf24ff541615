/* SPDX-License-Identifier: MIT */
#include "report/words.h"

static void add_counter(struct profi_profile *p, const char *event, const char *counter,
			uint64_t value, uint64_t calls)
{
	const struct profi_counter_sum sum = {value, calls};

	assert_int_equal(profi_profile_list_counter(p, counter), 0);
	assert_int_equal(profi_profile_add_counter(p, "main", event, counter, sum), 0);
}

/* Each event has 10 calls. */
static struct profi_profile *counted_profile(void)
{
	struct profi_profile *p = new_profile(SECOND, 1);

	add_calls(p, "main", ROOT, "whole", .ns = 30 * MS, .count = 10);
	add_calls(p, "main", ROOT, "part", .ns = 20 * MS, .count = 10);
	add_calls(p, "main", ROOT, "none", .ns = 10 * MS, .count = 10);
	add_counter(p, "whole", "PAPI_TOT_INS", 3000, 10);
	add_counter(p, "whole", "PAPI_TOT_CYC", 2000, 10);
	add_counter(p, "whole", "MISSPELT", 0, 0);
	add_counter(p, "part", "PAPI_TOT_INS", 0, 10);
	add_counter(p, "part", "PAPI_TOT_CYC", 500, 4);
	return p;
}

static json_t *ratios_of(const struct profi_profile *p, const char *event)
{
	return member(event_row(parse_profile(report_as(p, "r.json")), "main", event), "ratios");
}

TEST(json_tells_whole_partial_and_unavailable_apart)
{
	const char *text = report_as(counted_profile(), "r.json");

	parse_profile(text);
	assert_contains(text, "\"counters\": [\"MISSPELT\", \"PAPI_TOT_CYC\", \"PAPI_TOT_INS\"]");
	assert_contains(text, "{\"MISSPELT\": null, \"PAPI_TOT_CYC\": 2000, \"PAPI_TOT_INS\": 3000}"
			      ", \"ratios\": {\"ipc\": 1.5}");
	assert_contains(text, "\"PAPI_TOT_CYC\": 500, \"PAPI_TOT_INS\": 0}, \"counter_calls\": "
			      "{\"PAPI_TOT_CYC\": 4}, \"ratios\": {\"ipc\": null}");
	assert_contains(text, "\"PAPI_TOT_CYC\": null, \"PAPI_TOT_INS\": null}, \"ratios\"");
}

TEST(csv_leaves_what_is_unavailable_empty)
{
	char *text = report_as(counted_profile(), "r.csv");

	assert_contains(next_line(&text), "p99_s,counters.MISSPELT,counters.PAPI_TOT_CYC,"
					  "counters.PAPI_TOT_INS,ratios.ipc\r");
	assert_contains(next_line(&text), ",,2000,3000,1.5\r");
	assert_contains(next_line(&text), ",,500,0,\r");
	assert_contains(next_line(&text), "1,,,,\r");
}

TEST(text_names_what_is_unavailable_and_marks_what_is_partial)
{
	const char *words = words_of(counted_profile());

	assert_contains(words, "\nCounters unavailable: MISSPELT\n");
	assert_contains(words, "event PAPI_TOT_CYC PAPI_TOT_INS IPC\n"
			       "whole 2,000 3,000 1.50\n"
			       "part 500* 0 unavailable\n"
			       "none unavailable unavailable unavailable\n");
	assert_contains(words, "\n* partial: ");
}

TEST(the_heading_names_the_source_of_flops)
{
	struct profi_profile *p = solver_profile(1);

	add_metadata(p, "flops_source", "PAPI_DP_OPS");
	assert_contains(words_of(p), "GB/s; flops from PAPI_DP_OPS; clock");
}

TEST(each_ratio_comes_from_presets_or_perf_names)
{
	static const char *const cases[][3] = {
		{"ipc", "perf::instructions", "perf::CPU-CYCLES"},
		{"ipc", "PAPI_TOT_INS", "perf::cycles"},
		{"l1_miss_rate", "PAPI_L1_DCM", "PAPI_L1_DCA"},
		{"l1_miss_rate", "perf::L1-DCACHE-LOAD-MISSES", "perf::L1-DCACHE-LOADS"},
		{"l2_miss_rate", "PAPI_L2_TCM", "PAPI_L2_TCA"},
		{"l3_miss_rate", "PAPI_L3_TCM", "PAPI_L3_TCA"},
		{"llc_miss_rate", "perf::CACHE-MISSES", "perf::CACHE-REFERENCES"},
		{"branch_miss_rate", "PAPI_BR_MSP", "PAPI_BR_CN"},
		{"branch_miss_rate", "perf::BRANCH-MISSES", "perf::BRANCHES"},
	};

	for (size_t i = 0; i < LENGTH(cases); i++) {
		struct profi_profile *p = new_profile(SECOND, 1);

		add_calls(p, "main", ROOT, "e", .ns = MS);
		add_counter(p, "e", cases[i][1], 25, 1);
		assert_null(strstr(report_as(p, "r.json"), "ratios"));
		add_counter(p, "e", cases[i][2], 100, 1);
		assert_int_equal(json_object_size(ratios_of(p, "e")), 1);
		assert_true(json_number_value(member(ratios_of(p, "e"), cases[i][0])) == 0.25);
		assert_contains(words_of(p), i < 2 ? " 0.250\n" : " 25.0%\n");
	}
}

TEST(a_ratio_passes_over_inputs_that_were_never_read)
{
	struct profi_profile *p = counted_profile();

	add_counter(p, "whole", "PAPI_L1_TCM", 0, 0);
	add_counter(p, "whole", "PAPI_L1_TCA", 0, 0);
	add_counter(p, "whole", "PAPI_L1_DCM", 1, 10);
	add_counter(p, "whole", "PAPI_L1_DCA", 8, 10);
	assert_true(json_number_value(member(ratios_of(p, "whole"), "l1_miss_rate")) == 0.125);
}

TEST(a_ratio_needs_all_calls_and_a_divisor)
{
	struct profi_profile *p = counted_profile();

	add_counter(p, "none", "PAPI_TOT_INS", 7, 5);
	add_counter(p, "none", "PAPI_TOT_CYC", 7, 5);
	assert_true(json_is_null(member(ratios_of(p, "none"), "ipc")));
	add_calls(p, "main", ROOT, "idle", .ns = MS);
	add_counter(p, "idle", "PAPI_TOT_INS", 7, 1);
	add_counter(p, "idle", "PAPI_TOT_CYC", 0, 1);
	assert_true(json_is_null(member(ratios_of(p, "idle"), "ipc")));
}

TEST(any_name_stays_a_key_of_its_own)
{
	struct profi_profile *p = new_profile(SECOND, 1);
	json_t *counters;

	add_calls(p, "main", ROOT, "e", .ns = MS);
	for (size_t i = 0; i < LENGTH(hostile_names); i++)
		add_counter(p, "e", hostile_names[i], 1, 1);
	add_counter(p, "e", "bad\\xff", 2, 1);
	counters =
		member(event_row(parse_profile(report_as(p, "r.json")), "main", "e"), "counters");
	assert_int_equal(json_object_size(counters), LENGTH(hostile_names) + 1);
	assert_int_equal(json_integer_value(member(counters, "bad\\xff")), 1);
	assert_int_equal(json_integer_value(member(counters, "bad\\\\xff")), 2);
	assert_contains(report_as(p, "r.csv"), ",\"counters.a,b\",");
	assert_contains(report_as(p, "r.csv"), ",counters.bad\\\\xff,");
	assert_contains(words_of(p), "Counters left out: 4;");
}

TEST(a_wide_table_is_split_and_a_long_one_folded)
{
	struct profi_profile *p = new_profile(SECOND, 1);
	const char *words;

	for (int i = 0; i < 500; i++) {
		const char *event = format("%s%d", repeated('e', 90), i);

		add_calls(p, "main", ROOT, event, .ns = MS, .count = 2);
		for (int c = 0; c < 8; c++)
			add_counter(p, event, format("%s-%d.", repeated('c', (size_t)c * 20), c),
				    UINT64_MAX, 1);
	}
	words = words_of(p);
	for (int c = 0; c < 8; c++)
		assert_contains(words, format("-%d.", c));
	assert_contains(words, "18,446,744,073,709,551,615*\n(480 more)\n");
	assert_in_range(strlen(words), 1, 25000);
}
