/* SPDX-License-Identifier: MIT */
/* Merging the ranks of different executables, and the report on them. */
#include "profile/by_rank.h"
#include "profile/pack.h"
#include "profile/programs.h"
#include "report/profiles.h"
#include "support/json_details.h"

static struct profi_profile *rank_of(const char *file, uint32_t size, uint32_t rank, uint64_t ns)
{
	struct profi_profile *p = new_profile(4 * SECOND, 1);

	add_stage(p, "main", 0, .ns = 4 * SECOND);
	add_calls(p, "main", ROOT, "solve", .ns = ns);
	add_calls(p, "main", ROOT, "MPI_Wait", .ns = 4 * SECOND - ns);
	values_of(p, PROFI_ROW_STAGE, "main", NULL)[PROFI_MPI_TIME].count = 4 * SECOND - ns;
	values_of(p, PROFI_ROW_EVENT, "main", "MPI_Wait")[PROFI_MPI_TIME].count = 4 * SECOND - ns;
	PROFI_EACH_ITEM (struct profi_row, row, p->rows)
		profi_row_seal_rank(row, rank);
	assert_int_equal(profi_profile_seal_part(p, rank, 3), 0);
	assert_int_equal(profi_profile_list_counter(p, "C"), 0);
	assert_int_equal(profi_profile_add_counter(p, "main", "solve", "C",
						   (struct profi_counter_sum){rank + 1, 1}),
			 0);
	assert_int_equal(profi_profile_add_program(p, file, size, rank), 0);
	return p;
}

/* By way of the packed form, as between ranks. */
static struct profi_profile *merged(struct profi_profile *into, const struct profi_profile *from)
{
	struct profi_profile unpacked = {0};
	void *packed;
	size_t size;

	assert_int_equal(profi_profile_pack(from, &packed, &size), 0);
	assert_int_equal(profi_profile_unpack(&unpacked, keep(packed, free), size), 0);
	assert_int_equal(profi_profile_absorb(into, &unpacked), 0);
	return into;
}

/* Two files are named "model". */
static struct profi_profile *part(uint32_t rank)
{
	return rank == 1 ? rank_of("io", 1, 1, SECOND)
			 : rank_of("model", rank == 2 ? 1 : 2, rank, SECOND);
}

TEST(files_of_one_name_stay_apart_in_any_order_of_merging)
{
	const char *json =
		report_as(merged(merged(part(0), part(1)), merged(part(2), part(3))), "a.json");
	json_t *profile = parse_profile(json);

	assert_int_equal(calls_in(profile, "model#1/main", "solve"), 2);
	assert_int_equal(calls_in(profile, "model#2/main", "solve"), 1);
	assert_int_equal(calls_in(profile, "io/main", "solve"), 1);
	assert_int_equal(
		count_of(member(event_row(profile, "model#1/main", "solve"), "counters"), "C"), 5);
	assert_string_equal(text_of(json_array_get(member(profile, "stages"), 1), "name"),
			    "io/main");
	assert_contains(json, "\"rank_ranges\": [[0, 0], [3, 3]]");
	assert_string_equal(
		report_as(merged(part(0), merged(merged(part(2), part(1)), part(3))), "b.json"),
		json);
	assert_string_equal(
		report_as(merged(merged(merged(part(3), part(0)), part(2)), part(1)), "c.json"),
		json);
}

/* Joins the lines of a finding, which are indented further after its first. */
static const char *unwrapped(const char *text)
{
	static const char wrap[] = "\n    ";

	for (const char *at; (at = strstr(text, wrap));)
		text = format("%.*s %s", (int)(at - text), text, at + strlen(wrap));
	return text;
}

static const char *text_of_job(const char *last_file, uint64_t second_ns)
{
	return report_as(
		merged(merged(rank_of("a", 1, 0, 3 * SECOND), rank_of("a", 1, 1, second_ns)),
		       rank_of(last_file, 1, 2, SECOND / 10)),
		"a.txt");
}

TEST(balance_is_judged_among_the_ranks_of_one_program)
{
	assert_contains(unwrapped(text_of_job("a", 3 * SECOND)),
			"ranks 0-1 each spend up to 3.00 s");
	assert_contains(unwrapped(text_of_job("b", 3 * SECOND)),
			"its ranks 0-1 each take up to 3.00 s");
	assert_contains(unwrapped(text_of_job("b", SECOND)), "against a mean of 2.00 s");
}

TEST(a_programs_name_stays_text)
{
	const char *text = text_of_job("\033[31m\n", SECOND);

	assert_contains(text, "\\x1b[31m\\x0a on rank 2");
	assert_lacks(text, "\033");
}
