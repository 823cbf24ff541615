/* SPDX-License-Identifier: MIT */
/* Reports of several ranks, and of their traffic. */
#include "report/words.h"

static struct profi_profile *new_job(uint64_t ranks, uint64_t threads)
{
	struct profi_profile *p = new_profile(SECOND, threads);

	((struct profi_run *)p->runs.items)->ranks = ranks;
	return p;
}

/* One rank's part of a row. Messages have 1,000 bytes, and as many arrive as leave. */
struct part {
	uint32_t rank;
	uint64_t ns, self_ns, threads, mpi_ns, messages, reductions;
};

/* Without a name it is the stage's part. */
#define add_part(profile, stage, name, ...) \
	add_part_with(profile, stage, name, (struct part){__VA_ARGS__})
static void add_part_with(struct profi_profile *p, const char *stage, const char *name,
			  struct part part)
{
	struct profi_row row = {0};
	union profi_value *values = row.values;

	fill_values(
		values,
		(struct calls){.ns = part.ns, .self_ns = part.self_ns, .threads = part.threads});
	values[PROFI_MPI_TIME].count = part.mpi_ns;
	seal_as_rank(&row, part.rank);
	values[PROFI_MESSAGES_SENT].count = values[PROFI_MESSAGES_RECEIVED].count = part.messages;
	values[PROFI_BYTES_SENT].count = values[PROFI_BYTES_RECEIVED].count = 1000 * part.messages;
	values[PROFI_COLLECTIVES].count = values[PROFI_REDUCTIONS].count = part.reductions;
	values[PROFI_COLLECTIVE_BYTES].count = 8 * part.reductions;
	profi_values_merge(values_of(p, name ? PROFI_ROW_EVENT : PROFI_ROW_STAGE, stage, name),
			   values, PROFI_STORED_METRICS);
	profi_profile_row(p, name ? PROFI_ROW_EVENT : PROFI_ROW_STAGE, stage, name)->flags |=
		row.flags;
	if (name) {
		struct profi_path *path = profi_profile_path(p, stage, name, ROOT);

		assert_non_null(path);
		profi_values_merge(path->values, values, PROFI_TREE_METRICS);
	}
}

static void add_peer(struct profi_profile *p, uint32_t from, uint32_t to, uint64_t bytes)
{
	assert_int_equal(profi_profile_add_peer(p, from, to, 1, bytes), 0);
}

static void add_sizes(struct profi_profile *p, uint64_t bytes, uint64_t count)
{
	assert_int_equal(profi_histogram_add(&p->message_bytes, bytes, count), 0);
}

/* Rank 2 of 3 takes longest over "solve", and rank 1 alone has "save". */
static struct profi_profile *uneven_job(void)
{
	struct profi_profile *p = new_job(3, 3);

	for (uint32_t rank = 0; rank < 3; rank++) {
		uint64_t ns = rank == 2 ? 600 * MS : 300 * MS;

		add_part(p, "main", NULL, rank, SECOND, SECOND - ns - (rank == 1 ? 50 * MS : 0),
			 .mpi_ns = 100 * MS, .messages = 400, .reductions = 5);
		add_part(p, "main", "solve", rank, ns, .mpi_ns = 100 * MS, .messages = 400,
			 .reductions = 5);
	}
	add_part(p, "main", "save", .rank = 1, .ns = 50 * MS);
	return p;
}

TEST(one_row_gives_the_spread_and_the_traffic_of_a_stage_or_an_event)
{
	assert_contains(words_of(uneven_job()),
			"\n\nevent ranks min mean max imbal slowest in MPI msgs length reduce\n"
			"(whole stage) all 1.00 s 1.00 s 1.00 s 1.00 10.0% 1,200 1.00 kB 15\n"
			"solve all 300 ms 400 ms 600 ms 1.50 2 25.0% 1,200 1.00 kB 15\n"
			"save 1/3 50.0 ms 1\n\n");
}

TEST(ranks_of_one_thread_are_not_called_threads)
{
	struct profi_profile *p = uneven_job();
	const char *words = words_of(p);

	assert_contains(words, "Profile: 1.00 s elapsed, 3 ranks\n");
	assert_contains(words, "3.00 s summed over ranks");
	assert_contains(words, "event calls ranks time sum longest of run self sum\nsolve 3 3 ");
	assert_null(strstr(words, "thread"));

	((struct profi_run *)p->runs.items)->threads = 6;
	add_part(p, "main", "kernel", .ns = 40 * MS, .threads = 4);
	words = words_of(p);
	assert_contains(words, "3 ranks, 6 threads\n");
	assert_contains(words, "event calls threads time sum");
	assert_contains(words, "\nkernel 1/3 10.0 ms 0\n");
}

TEST(traffic_is_said_once_for_one_stage_and_by_stage_for_several)
{
	const char *line =
		"MPI: 10.0% of the time, 1,200 messages (1.20 MB), 15 reductions (120 B)\n";
	struct profi_profile *p = uneven_job();
	const char *said = strstr(words_of(p), line);

	assert_non_null(said);
	assert_null(strstr(said + 1, "MPI:"));
	add_part(p, "output", NULL, .ns = SECOND, .messages = 1);
	said = words_of(p);
	assert_contains(said, "MPI: 7.5% of the time, 1,201 messages");
	assert_contains(said, line);
	assert_contains(said, "\nMPI: 1 message (1.00 kB)\n");
}

TEST(every_kind_of_traffic_has_its_words_and_units)
{
	struct profi_profile *p = new_profile(SECOND, 1);
	union profi_value *values = values_of(p, PROFI_ROW_STAGE, "main", NULL);

	values[PROFI_MESSAGES_SENT].count = 2;
	values[PROFI_BYTES_SENT].count = 80;
	values[PROFI_MESSAGES_RECEIVED].count = 1;
	values[PROFI_BYTES_RECEIVED].count = 40;
	values[PROFI_COLLECTIVES].count = 7;
	values[PROFI_COLLECTIVE_BYTES].count = 5000;
	values[PROFI_REDUCTIONS].count = 1;
	values[PROFI_RMA_CALLS].count = 3;
	values[PROFI_RMA_BYTES].count = 24;
	values[PROFI_IO_BYTES_READ].count = 2000000;
	values[PROFI_IO_BYTES_WRITTEN].count = 9;
	assert_contains(
		words_of(p),
		"\nMPI: 2 messages sent (80 B), 1 message received (40 B), 7 collectives "
		"(5.00 kB)\nincluding 1 reduction, 3 one-sided calls (24 B), 2.00 MB read from "
		"files, 9 B written to files\n");
}

TEST(message_sizes_fall_into_classes_exactly_at_their_limits)
{
	struct profi_profile *p = new_job(2, 2);

	add_sizes(p, 63, 4);
	assert_contains(words_of(p), "\nMessage sizes: all under 64 B\n");
	add_sizes(p, 0, 1);
	add_sizes(p, 64, 1);
	add_sizes(p, 1023, 2);
	add_sizes(p, 4 << 20, 2);
	assert_contains(words_of(p),
			"\nMessage sizes: 10.0% empty, 40.0% under 64 B, 30.0% from 64 B "
			"to 1 KiB, 20.0% of 4 MiB or more\n");
}

TEST(the_busiest_pairs_are_named)
{
	struct profi_profile *p = new_job(4, 4);

	add_peer(p, 0, PROFI_NONE, 7);
	assert_contains(words_of(p), "\nPairs: 1 message (7 B) left MPI_COMM_WORLD\n");
	add_peer(p, 3, 0, 20);
	add_peer(p, 0, 1, 10);
	add_peer(p, 1, 2, 20);
	add_peer(p, 2, 3, 30);
	assert_contains(words_of(p),
			"\nBusiest of 4 pairs: rank 2 to 3 (30 B), 1 to 2 (20 B), 3 to 0 "
			"(20 B); 1 message (7 B)\nleft MPI_COMM_WORLD\n");
}

TEST(a_capped_table_of_pairs_says_so)
{
	struct profi_profile *p = new_job(PROFI_MAX_PEERS + 3, 0);
	const char *words;

	for (uint32_t rank = 1; rank <= PROFI_MAX_PEERS + 2; rank++)
		add_peer(p, rank, 0, rank);
	assert_int_equal(profi_profile_cap_peers(p), 0);
	words = words_of(p);
	assert_contains(words, "Busiest pairs: rank 32770 to 0 (32.8 kB), ");
	assert_contains(
		words, "the table is capped at 32,768 pairs, 2 messages (3 B) went between others");
}

TEST(a_large_job_stays_on_the_page_and_shows_its_straggler)
{
	struct profi_profile *p = new_job(131072, 131072);
	const char *words;
	size_t lines = 0;

	for (uint32_t i = 0; i < 3000; i++) {
		const char *stage = format("stage %u", i % 2);
		const char *name = format("%s%u", repeated('n', 60), i);

		for (uint32_t rank = 131069; rank < 131072; rank++)
			add_part(p, stage, name, rank, 500 * MS, .mpi_ns = MS,
				 .messages = UINT64_C(1) << 30, .reductions = 333333);
	}
	add_part(p, "stage 1", "straggler", .rank = 99999, .ns = 900 * MS);
	words = words_of(p);
	assert_contains(words, "\nstraggler 1/131072 900 ms 99999\n");
	assert_contains(words, " 3/131072 500 ms 500 ms 500 ms 1.00 0.2% 3.22 G 1.00 kB 999,999\n");
	for (const char *at = words; *at; at++)
		lines += *at == '\n';
	assert_in_range(lines, 100, 150);
}

TEST(json_lists_peers_by_rank_with_the_rest_last_and_the_sizes)
{
	struct profi_profile *p = new_job(3, 3);
	const char *text;

	add_peer(p, 1, PROFI_NONE, 4);
	add_peer(p, 2, 0, 3);
	add_peer(p, 0, 2, 2);
	add_peer(p, 0, 1, 1);
	add_sizes(p, 4096, 1);
	add_sizes(p, 0, 3);
	text = report_as(p, "r.json");
	assert_int_equal(length_of(parse_profile(text), "peers"), 4);
	assert_contains(text,
			"\"peers\": [\n"
			"  {\"from\": 0, \"to\": 1, \"messages\": 1, \"bytes\": 1},\n"
			"  {\"from\": 0, \"to\": 2, \"messages\": 1, \"bytes\": 2},\n"
			"  {\"from\": 2, \"to\": 0, \"messages\": 1, \"bytes\": 3},\n"
			"  {\"from\": null, \"to\": null, \"messages\": 1, \"bytes\": 4}\n ],\n"
			" \"message_sizes\": [[0, 3], [4096, 1]],\n");
}

TEST(json_has_the_spread_only_for_several_ranks)
{
	json_t *job = parse_profile(report_as(uneven_job(), "r.json"));
	json_t *alone = parse_profile(report_as(solver_profile(4), "r.json"));

	assert_real_equal(real_of(event_row(job, "main", "solve"), "mean_rank_s"), 0.4);
	assert_real_equal(real_of(event_row(job, "main", "solve"), "imbalance"), 1.5);
	for (size_t id = 0; id < PROFI_METRIC_COUNT; id++) {
		const char *key = profi_metrics[id].key;

		if (!(profi_metrics[id].places & PROFI_SPREAD))
			continue;
		assert_non_null(json_object_get(stage_row(job, "main"), key));
		assert_null(json_object_get(stage_row(alone, "main"), key));
		assert_null(json_object_get(event_row(alone, "solve", "cg"), key));
	}
}
