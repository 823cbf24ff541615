/* SPDX-License-Identifier: MIT */
/* Neither the order of a merge, nor its grouping, nor storing a part on the way changes the result.
 */
#include "model/profiles.h"
#include "model/random.h"
#include "profile/pack.h"
#include "read/json/read.h"
#include "report/report.h"

enum {
	MAX_PARTS = 5,
	MAX_RANKS = 3, /* of each of several runs */
	SEEDS = 30,
};

#define ROUNDING 1e-9

typedef int combine_fn(struct profi_profile *into, const struct profi_profile *from);
typedef void store_fn(struct profi_profile *profile);

struct parts {
	struct profi_profile items[MAX_PARTS];
	unsigned count;
};

static char context[32];

static void store_nowhere(struct profi_profile *profile)
{
	struct profi_profile copy = {0}, empty = {0};

	assert_int_equal(profi_profile_append(&copy, profile), 0);
	assert_int_equal(profi_profile_merge(&copy, &empty), 0);
	profi_profile_free(profile);
	*profile = copy;
}

static void store_packed(struct profi_profile *profile)
{
	struct profi_profile copy = {0};
	void *data;
	size_t size;

	assert_int_equal(profi_profile_pack(profile, &data, &size), 0);
	if (profi_profile_unpack(&copy, data, size))
		fail_with("%s: what was packed does not unpack", context);
	free(data);
	profi_profile_free(profile);
	*profile = copy;
}

static const char *json_of(const struct profi_profile *profile)
{
	assert_int_equal(profi_report_to_path(profile, "stored.json"), 0);
	return read_file("stored.json");
}

static void store_as_json(struct profi_profile *profile)
{
	const char *json = json_of(profile);
	struct profi_profile copy = {0};
	struct profi_phrase why;

	if (!profi_read_json(&copy, json, strlen(json), &why))
		fail_with("%s: %s", context, why.text);
	if (strcmp(json_of(&copy), json) != 0)
		fail_with("%s: the JSON has changed from\n%s\nto\n%s", context, json,
			  json_of(&copy));
	profi_profile_free(profile);
	*profile = copy;
}

static void add_and_free(combine_fn *combine, struct profi_profile *into,
			 struct profi_profile *from)
{
	assert_int_equal(combine(into, from), 0);
	profi_profile_free(from);
}

static struct profi_profile in_order(struct parts parts, combine_fn *combine)
{
	struct profi_profile all = {0};

	for (unsigned i = 0; i < parts.count; i++)
		add_and_free(combine, &all, &parts.items[i]);
	return all;
}

static struct profi_profile take_any(uint64_t *random, struct parts *parts)
{
	static store_fn *const stores[] = {store_nowhere, store_packed, store_as_json};
	struct profi_profile *slot = &parts->items[random_below(random, parts->count)],
			     part = *slot;

	*slot = parts->items[--parts->count];
	if (one_in(random, 2))
		RANDOM_ITEM(random, stores)(&part);
	return part;
}

static struct profi_profile in_any_way(uint64_t *random, struct parts parts, combine_fn *combine)
{
	while (parts.count > 1) {
		struct profi_profile into = take_any(random, &parts),
				     from = take_any(random, &parts);

		if (combine == profi_profile_merge && one_in(random, 2))
			assert_int_equal(profi_profile_absorb(&into, &from), 0);
		else
			add_and_free(combine, &into, &from);
		parts.items[parts.count++] = into;
	}
	return parts.items[0];
}

static struct parts ranks_of_run(uint64_t *random, uint32_t run, unsigned count)
{
	struct parts parts = {.count = count};

	for (uint32_t rank = 0; rank < count; rank++)
		parts.items[rank] = random_profile(random, run, rank);
	return parts;
}

static struct parts ranks(uint64_t seed)
{
	return ranks_of_run(&seed, 0, 1 + (unsigned)(seed % MAX_PARTS));
}

static struct parts runs(uint64_t seed)
{
	struct parts parts = {.count = 1 + (unsigned)(seed % MAX_PARTS)};

	for (uint32_t run = 0; run < parts.count; run++)
		parts.items[run] =
			in_order(ranks_of_run(&seed, run, 1 + random_below(&seed, MAX_RANKS)),
				 profi_profile_merge);
	return parts;
}

static void compare_and_free(struct profi_profile actual, struct profi_profile expected,
			     double tolerance)
{
	assert_same_profile(&actual, &expected, tolerance, context);
	profi_profile_free(&actual);
	profi_profile_free(&expected);
}

static void assert_any_way_is_the_same(struct parts (*make)(uint64_t), combine_fn *combine)
{
	struct seeds seeds = seeds_to_try(SEEDS);

	for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
		uint64_t random = ~seed;

		snprintf(context, sizeof context, "SEED=%ju", (uintmax_t)seed);
		compare_and_free(in_any_way(&random, make(seed), combine),
				 in_order(make(seed), combine), ROUNDING);
	}
}

static void assert_round_trips(store_fn *store)
{
	struct seeds seeds = seeds_to_try(SEEDS);

	for (uint64_t seed = seeds.first; seed < seeds.end; seed++) {
		struct profi_profile stored = in_order(runs(seed), profi_profile_append);

		snprintf(context, sizeof context, "SEED=%ju", (uintmax_t)seed);
		store(&stored);
		compare_and_free(stored, in_order(runs(seed), profi_profile_append), 0);
	}
}

TEST(ranks_merge_in_any_order_and_grouping)
{
	assert_any_way_is_the_same(ranks, profi_profile_merge);
}

TEST(runs_append_in_any_order_and_grouping)
{
	assert_any_way_is_the_same(runs, profi_profile_append);
}

TEST(packing_loses_nothing)
{
	assert_round_trips(store_packed);
}

TEST(json_loses_nothing)
{
	assert_round_trips(store_as_json);
}
