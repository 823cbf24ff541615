/* SPDX-License-Identifier: MIT */
/* Packing profiles, and merging them over a link that the test provides and can break. */
#include "base/heap.h"
#include "profile/pack.h"
#include "profile/reduce.h"
#include "profile/series.h"
#include "report/profiles.h"

enum {
	MOST_RANKS = 70
};

static const char *json_of(const struct profi_profile *profile)
{
	assert_int_equal(profi_report_to_path(profile, "p.json"), 0);
	return read_file("p.json");
}

static struct profi_profile *empty_profile(void)
{
	return keep(calloc(1, sizeof(struct profi_profile)), release_profile);
}

static struct profi_profile *full_profile(void)
{
	struct profi_profile *profile = solver_profile(2);

	add_calls(profile, "main", ROOT, "not UTF-8 \xff", .ns = UINT64_MAX / 2, .flops = 0.1);
	add_problem(profile, "overlap", "cg", "at a.c:1", 3);
	assert_int_equal(profi_profile_add_peer(profile, 0, 5, 2, 1ULL << 40), 0);
	assert_int_equal(profi_profile_add_peer(profile, 0, PROFI_NONE, 1, 8), 0);
	assert_int_equal(profi_histogram_add(&profile->message_bytes, 1000, 3), 0);
	return profile;
}

static unsigned char *packed(const struct profi_profile *profile, size_t *size)
{
	void *data;

	assert_int_equal(profi_profile_pack(profile, &data, size), 0);
	return keep(data, free);
}

TEST(unpacking_gives_back_the_same_profile)
{
	struct profi_profile *before = full_profile(), *after = empty_profile();
	size_t size;
	const unsigned char *data = packed(before, &size);

	assert_int_equal(profi_profile_unpack(after, data, size), 0);
	assert_string_equal(json_of(after), json_of(before));
}

TEST(every_truncation_is_refused)
{
	struct profi_profile *profile = empty_profile();
	size_t size;
	const unsigned char *data = packed(full_profile(), &size);

	while (size--) {
		assert_int_equal(profi_profile_unpack(profile, data, size), -EBADMSG);
		assert_int_equal(profile->rows.count + profile->strings.table.count, 0);
	}
}

TEST(a_damaged_byte_is_refused_or_gives_a_profile_that_merges)
{
	size_t size, refused = 0;
	unsigned char *data = packed(full_profile(), &size);

	for (size_t i = 0; i < 2 * size; i++) {
		struct profi_profile damaged = {0}, sum = {0};
		unsigned char flip = i < size ? 0x01 : 0xc4;
		unsigned char *byte = &data[i < size ? i : i - size];

		*byte ^= flip;
		refused += profi_profile_unpack(&damaged, data, size) == -EBADMSG;
		*byte ^= flip;
		assert_int_equal(profi_profile_merge(&sum, &damaged), 0);
		profi_profile_free(&damaged);
		profi_profile_free(&sum);
	}
	assert_in_range(refused, 1, 2 * size - 1);
}

static void assert_not_unpacked(const struct profi_profile *profile)
{
	size_t size;
	const unsigned char *data = packed(profile, &size);

	assert_int_equal(profi_profile_unpack(empty_profile(), data, size), -EBADMSG);
}

TEST(a_rank_in_the_bin_of_another_is_refused)
{
	struct profi_profile *profile = full_profile();

	profi_free(profile->spread);
	profile->spread = profi_spread_of_rank(1, 2, 1000, 1000);
	profile->spread->bins[0].busiest = PROFI_SPREAD_BINS;
	assert_not_unpacked(profile);
}

TEST(what_no_recording_gives_and_json_cannot_hold_is_refused)
{
	struct profi_profile *profile = full_profile();

	((struct profi_row *)profile->rows.items)->values[PROFI_STDDEV].real = -1;
	assert_not_unpacked(profile);
	profile = full_profile();
	((struct profi_path *)profile->paths.items)->values[PROFI_FLOPS].real = -1;
	assert_not_unpacked(profile);
	profile = full_profile();
	assert_int_equal(profi_profile_add_peer(profile, PROFI_NONE, 1, 1, 8), 0);
	assert_not_unpacked(profile);
	profile = full_profile();
	assert_int_equal(profi_profile_add_metadata(profile, "new", "value", PROFI_NONE), 0);
	assert_not_unpacked(profile);
	profile = full_profile();
	assert_non_null(
		profi_profile_series(profile, (uint32_t[3]){1}, &(struct profi_axis){0, 0, 1}));
	assert_not_unpacked(profile);
}

TEST(a_metric_from_another_version_is_passed_over)
{
	struct profi_profile *profile = empty_profile();
	size_t size;
	unsigned char *data = packed(full_profile(), &size);
	const struct profi_row *row;

	memcpy(memmem(data, size, "flops", sizeof "flops"), "joule", sizeof "joule");
	assert_int_equal(profi_profile_unpack(profile, data, size), 0);
	row = profi_profile_find_row(profile, PROFI_ROW_EVENT, "main", "not UTF-8 \xff");
	assert_int_equal(row->values[PROFI_TIME].count, UINT64_MAX / 2);
	assert_real_equal(row->values[PROFI_FLOPS].real, 0);
}

/* Ranks run from the last to the first, so whatever one receives has been sent. */
static struct {
	void *data;
	size_t size;
	uint32_t to;
	unsigned receives;
} mail[MOST_RANKS];
static uint32_t garbled_rank;

static int post(struct profi_link *link, uint32_t to, const void *data, size_t size)
{
	assert_null(mail[link->rank].data);
	mail[link->rank].data = memcpy(malloc(size), data, size);
	mail[link->rank].size = size - (link->rank == garbled_rank);
	mail[link->rank].to = to;
	return 0;
}

static int collect(struct profi_link *link, uint32_t from, void **data, size_t *size)
{
	assert_non_null(mail[from].data);
	assert_int_equal(mail[from].to, link->rank);
	*data = mail[from].data;
	*size = mail[from].size;
	mail[from].data = NULL;
	mail[link->rank].receives++;
	return 0;
}

/* Rank 5 takes longest, and rank 6 as long. */
static struct profi_profile *reduce(uint32_t ranks)
{
	struct profi_profile *profile = NULL;

	memset(mail, 0, sizeof mail);
	for (uint32_t rank = ranks; rank--;) {
		struct profi_link link = {rank, ranks, .send = post, .receive = collect};
		struct profi_row *row;

		profile = empty_profile();
		profi_profile_run(profile, (uint32_t[3]){100 + rank})->ranks = 1;
		row = profi_profile_row(profile, PROFI_ROW_EVENT, "main", "work");
		row->values[PROFI_CALLS].count = 1;
		row->values[PROFI_TIME].count = rank == 5 || rank == 6 ? 9 * MS : MS;
		profi_row_seal_thread(row);
		profi_row_seal_rank(row, rank);
		profi_profile_reduce(profile, &link);
	}
	return profile;
}

static struct prof_perf_info info_of_work(const struct profi_profile *profile)
{
	struct prof_perf_info info;

	profi_row_to_info(profi_profile_find_row(profile, PROFI_ROW_EVENT, "main", "work"), &info,
			  sizeof info);
	return info;
}

TEST(any_number_of_ranks_becomes_one_run_in_a_logarithmic_number_of_steps)
{
	for (uint32_t ranks = 1; ranks <= MOST_RANKS; ranks++) {
		const struct profi_profile *profile = reduce(ranks);

		assert_int_equal(profile->runs.count, 1);
		assert_int_equal(profi_profile_summary(profile).ranks, ranks);
		assert_int_equal(info_of_work(profile).calls, ranks);
		for (uint32_t rank = 0; rank < ranks; rank++)
			assert_true(1U << mail[rank].receives < 2 * ranks);
	}
}

TEST(the_spread_over_ranks_names_the_first_of_the_slowest)
{
	struct prof_perf_info info = info_of_work(reduce(8));

	assert_real_equal(info.min_rank_s, 1e-3);
	assert_real_equal(info.mean_rank_s, 3e-3);
	assert_real_equal(info.max_rank_s, 9e-3);
	assert_real_equal(info.imbalance, 3);
	assert_int_equal(info.slowest_rank, 5);
}

TEST(ranks_that_are_lost_on_the_way_are_named)
{
	json_t *json;

	garbled_rank = 4;
	json = parse_profile(json_of(reduce(7)));
	garbled_rank = 0;
	assert_int_equal(calls_in(json, "main", "work"), 4);
	assert_problems(json, "merge_failed:=3");
	assert_contains(text_of(find_problem(json, "merge_failed", NULL), "message"),
			"ranks 4 to 6");
}

static struct profi_profile *rank_with_peers(uint32_t rank)
{
	struct profi_profile *profile = new_profile(SECOND, 1);

	for (uint32_t to = 0; to < PROFI_MAX_PEERS / 2; to++)
		assert_int_equal(profi_profile_add_peer(profile, rank, to, 1, to), 0);
	return profile;
}

TEST(the_peer_table_keeps_the_busiest_pairs_and_the_sum_in_any_order)
{
	struct profi_profile *up = empty_profile(), *down = empty_profile();
	const struct profi_peer *peers;
	uint64_t messages = 0;

	for (uint32_t i = 0; i < 4; i++) {
		assert_int_equal(profi_profile_merge(up, rank_with_peers(i)), 0);
		assert_int_equal(profi_profile_merge(down, rank_with_peers(3 - i)), 0);
	}
	assert_int_equal(up->peers.count, PROFI_MAX_PEERS + 1);
	peers = up->peers.items;
	for (uint32_t i = 0; i < up->peers.count; i++) {
		assert_true(peers[i].to >= PROFI_MAX_PEERS / 4);
		messages += peers[i].messages;
	}
	assert_int_equal(messages, 2 * PROFI_MAX_PEERS);
	assert_true(strcmp(json_of(up), json_of(down)) == 0);
}
