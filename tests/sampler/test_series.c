/* SPDX-License-Identifier: MIT */
/* The series as a value, from samples at known moments, and power from a folder of known files. */
#include <math.h>
#include <sys/stat.h>

#include "profile/pack.h"
#include "profile/reduce.h"
#include "report/profiles.h"
#include "sampler/series.h"
#include "services/sampler/bins.h"
#include "services/sampler/power.h"

/* A period that is a whole bin. */
#define TICK (UINT64_C(1) << 20)

static struct profi_bins bins;

static struct profi_profile *empty_profile(void)
{
	return keep(calloc(1, sizeof(struct profi_profile)), release_profile);
}

/* Some threads are in the event and one is idle, in 1,000 bytes, on a node that draws 200 W. */
static void add(const char *event, int threads, double gauge, uint64_t ns)
{
	struct profi_sample sample = {.gauge_count = 1, .gauges = {{"block", gauge}}};

	sample.values[PROFI_TRACK_MEMORY] = 1000;
	sample.values[PROFI_TRACK_POWER] = 200;
	sample.values[PROFI_TRACK_THREAD_CAP] = 8;
	profi_sample_add_thread(&sample, NULL);
	for (int i = 0; i < threads; i++)
		profi_sample_add_thread(&sample, event);
	profi_bins_add(&bins, &sample, bins.axis.last_ns, bins.axis.last_ns + ns);
}

static struct profi_profile *collected(void)
{
	struct profi_profile *profile = new_profile(bins.axis.last_ns, 1);

	assert_int_equal(profi_bins_collect(&bins, profi_profile_summary(profile).id, profile), 0);
	return profile;
}

static struct profi_profile *steady(const char *event, int threads, double gauge, uint64_t ticks)
{
	profi_bins_clear(&bins, TICK);
	while (ticks--)
		add(event, threads, gauge, TICK);
	return collected();
}

static struct profi_profile *merged(const struct profi_profile *a, const struct profi_profile *b)
{
	struct profi_profile *sum = empty_profile();

	assert_int_equal(profi_profile_merge(sum, a), 0);
	assert_int_equal(profi_profile_merge(sum, b), 0);
	return sum;
}

static json_t *json_of(const struct profi_profile *profile)
{
	return parse_profile(report_as(profile, "r.json"));
}

static double mean_of(const json_t *profile, const char *kind, const char *name)
{
	return real_of(track_of(profile, kind, name), "mean");
}

TEST(a_late_sample_stands_for_the_ticks_that_were_missed)
{
	struct profi_profile *profile;
	json_t *track;

	profi_bins_clear(&bins, TICK);
	add("a", 1, 10, TICK / 2);
	add("a", 3, 20, 3 * TICK + TICK / 2);
	profile = collected();
	track = track_of(json_of(profile), "concurrency", NULL);
	assert_int_equal(length_of(track, "bins"), 4);
	assert_real_equal(json_number_value(bin_mean(track, 0)), 2);
	assert_real_equal(json_number_value(bin_mean(track, 3)), 3);
	assert_contains(
		report_as(profile, "r.txt"),
		"Concurrency: mean 2.75 threads in events, peak 3; thread cap 8; 2 samples\n"
		"Resident memory: mean 1.00 kB, peak 1.00 kB; mean power 200 W a node\n"
		"Means of gauges: block 18.75\n");
}

TEST(a_long_run_coarsens_and_keeps_its_means_and_its_peak)
{
	json_t *profile, *track;

	profi_bins_clear(&bins, TICK);
	for (int tick = 0; tick < 1 << 16; tick++)
		add(tick < 1 << 14 ? "early" : "late", tick == 5 ? 9 : 1, 1, TICK);
	profile = json_of(collected());
	track = track_of(profile, "event", "late");
	assert_int_equal(length_of(track, "bins"), PROFI_MAX_BINS);
	assert_near(real_of(series_of(profile), "bin_s"), 128e-9 * TICK, 1e-12);
	assert_real_equal(json_number_value(bin_mean(track, 127)), 0);
	assert_real_equal(json_number_value(bin_mean(track, 128)), 1);
	assert_real_equal(real_of(track, "mean"), 0.75);
	assert_real_equal(real_of(track_of(profile, "concurrency", NULL), "peak"), 9);
}

TEST(among_many_names_a_long_event_keeps_its_track_and_no_thread_is_lost)
{
	json_t *profile, *tracks;
	double sum = 0;

	profi_bins_clear(&bins, TICK);
	for (int i = 0; i < 1024; i++)
		add(i < 512 || i % 2 ? format("brief %d", i) : "long", 1, 0, TICK / 128);
	profile = json_of(collected());
	tracks = member(series_of(profile), "tracks");
	assert_int_equal(json_array_size(tracks), PROFI_MAX_SAMPLED_EVENTS + PROFI_TRACK_KINDS);
	assert_real_equal(mean_of(profile, "event", "long"), 0.25);
	for (size_t i = 0; i < json_array_size(tracks); i++)
		if (strcmp(text_of(json_array_get(tracks, i), "kind"), "event") == 0)
			sum += real_of(json_array_get(tracks, i), "mean");
	assert_real_equal(sum, 1);
}

TEST(ranks_add_threads_and_memory_but_not_power_or_gauges)
{
	struct profi_profile *both = merged(steady("a", 2, 10, 1024), steady("b", 3, 30, 512));
	json_t *profile = json_of(both), *memory = track_of(profile, "memory_bytes", NULL);

	assert_real_equal(mean_of(profile, "event", "b"), 1.5);
	assert_real_equal(mean_of(profile, "threads", NULL), 5);
	assert_real_equal(json_number_value(bin_mean(memory, 0)), 2000);
	assert_real_equal(json_number_value(bin_mean(memory, 511)), 1000);
	assert_real_equal(mean_of(profile, "power_w", NULL), 200);
	assert_real_equal(json_number_value(bin_mean(track_of(profile, "gauge", "block"), 0)), 20);
	assert_contains(report_as(both, "r.txt"),
			"mean 3.50 threads in events over all ranks, peak 3 in one rank");
}

static struct profi_profile *with_own_names(int rank)
{
	profi_bins_clear(&bins, TICK << rank);
	for (int i = 0; i < PROFI_MAX_SAMPLED_EVENTS; i++)
		add(format("%d", i < 20 ? i : 1000 + 3 * i + rank), rank + 1, i, TICK / 8);
	return collected();
}

TEST(the_order_of_a_merge_does_not_matter_even_with_too_many_names)
{
	struct profi_profile *a = with_own_names(0), *b = with_own_names(1), *c = with_own_names(2);
	const char *text = report_as(merged(merged(a, b), c), "r.json");

	assert_string_equal(text, report_as(merged(merged(c, b), a), "r.json"));
	assert_string_equal(text, report_as(merged(b, merged(c, a)), "r.json"));
	assert_occurs(text, "\"kind\": \"event\"", PROFI_MAX_NAMED_TRACKS + 1);
}

static struct profi_profile *of_another_run(int threads)
{
	struct profi_profile *profile = empty_profile();
	const uint32_t id[3] = {7};

	steady("a", threads, 1, 4);
	profi_profile_run(profile, id)->ranks = 1;
	assert_int_equal(profi_bins_collect(&bins, id, profile), 0);
	return profile;
}

TEST(each_run_keeps_its_own_series)
{
	const char *text = report_as(merged(steady("a", 2, 1, 4), of_another_run(5)), "r.txt");

	assert_contains(text, "Concurrency of run 00000001: mean 2.00 ");
	assert_contains(text, "Concurrency of run 00000007: mean 5.00 ");
}

static int receive_another(struct profi_link *link, uint32_t from, void **data, size_t *size)
{
	(void)link, (void)from;
	return profi_profile_pack(of_another_run(5), data, size);
}

TEST(a_rank_that_is_received_joins_the_series_even_of_one_without_samples)
{
	struct profi_link link = {.ranks = 2, .receive = receive_another};

	for (uint64_t ticks = 0; ticks <= 4; ticks += 4) {
		struct profi_profile *profile = steady("a", 2, 1, ticks);

		profi_profile_reduce(profile, &link);
		assert_int_equal(profile->series.count, 1);
		assert_real_equal(mean_of(json_of(profile), "event", "a"), ticks ? 7 : 5);
	}
}

TEST(unpacking_gives_the_same_series_and_survives_any_damage)
{
	struct profi_profile *before = steady("a\xff", 2, -0.1, 3), *after = empty_profile();
	unsigned char *data;
	void *packed;
	size_t size;

	assert_int_equal(profi_profile_pack(before, &packed, &size), 0);
	data = keep(packed, free);
	assert_int_equal(profi_profile_unpack(after, data, size), 0);
	assert_string_equal(report_as(after, "r.json"), report_as(before, "r.json"));
	for (size_t i = 0; i < 2 * size; i++) {
		struct profi_profile damaged = {0};
		unsigned char flip = i < size ? 0x21 : 0xc4;

		assert_int_equal(profi_profile_unpack(&damaged, data, i / 2), -EBADMSG);
		data[i < size ? i : i - size] ^= flip;
		if (profi_profile_unpack(&damaged, data, size) == 0)
			assert_int_equal(profi_profile_merge(&damaged, before), 0);
		data[i < size ? i : i - size] ^= flip;
		profi_profile_free(&damaged);
	}
}

TEST(what_was_not_measured_is_null)
{
	struct profi_sample sample = {.values[PROFI_TRACK_POWER] = NAN};
	struct profi_profile *profile = steady("a", 1, 1, 0);
	json_t *power;

	assert_true(json_is_null(member(track_of(json_of(profile), "concurrency", NULL), "mean")));
	assert_contains(report_as(profile, "r.txt"), "unavailable, as no sample was taken");
	profi_bins_add(&bins, &sample, 0, TICK);
	profile = collected();
	power = track_of(json_of(profile), "power_w", NULL);
	assert_true(json_is_null(member(power, "mean")) && json_is_null(member(power, "peak")));
	assert_true(json_is_null(bin_mean(power, 0)));
	assert_contains(report_as(profile, "r.txt"), "power unavailable");
}

TEST(an_unfinished_profile_says_so)
{
	struct profi_profile *profile = solver_profile(1);

	assert_null(json_object_get(json_of(profile), "unfinished"));
	add_problem(profile, "unfinished", "", "it was killed", 1);
	assert_true(json_is_true(member(json_of(profile), "unfinished")));
	assert_contains(report_as(profile, "r.txt"), "Unfinished profile of ./cg 512: ");
}

static void set_zone(const char *entry, const char *name, unsigned joules)
{
	mkdir(entry, 0700);
	write_file(format("%s/name", entry), format("%s\n", name));
	write_file(format("%s/max_energy_range_uj", entry), "1000000000\n");
	write_file(format("%s/energy_uj", entry), format("%u000000\n", joules));
}

static void set_node(unsigned second)
{
	set_zone("intel-rapl:0", "package-0", (950 + 100 * second) % 1000);
	set_zone("intel-rapl:0:0", "core", 70 * second);
	set_zone("intel-rapl:0:1", "dram", 7 * second);
	set_zone("intel-rapl:1", "package-1", 20 * second);
	set_zone("intel-rapl:2", "psys", 200 * second);
	set_zone("intel-rapl-mmio:0", "package-0", 100 * second);
}

TEST(power_counts_each_joule_once_across_a_wrap_and_is_never_partial)
{
	struct profi_power power;

	profi_power_open(&power, "missing");
	assert_true(isnan(profi_power_watts(&power, SECOND)));
	set_node(0);
	profi_power_open(&power, ".");
	assert_true(isnan(profi_power_watts(&power, SECOND)));
	set_node(1);
	assert_real_equal(profi_power_watts(&power, 2 * SECOND), 127);
	set_node(2);
	assert_int_equal(remove("intel-rapl:1/energy_uj"), 0);
	assert_true(isnan(profi_power_watts(&power, 3 * SECOND)));
	set_node(3);
	assert_true(isnan(profi_power_watts(&power, 4 * SECOND)));
	set_node(5);
	assert_real_equal(profi_power_watts(&power, 6 * SECOND), 127);
}
