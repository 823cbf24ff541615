/* SPDX-License-Identifier: MIT */
/* Each kind of finding, from a profile that has that cause, and when there is none. */
#include "analysis/filter.h"
#include "report/jobs.h"

#define NO_RANK (-1)

static void assert_text(const json_t *finding, const char *key, const char *expected)
{
	if (expected)
		assert_string_equal(text_of(finding, key), expected);
	else
		assert_true(json_is_null(json_object_get(finding, key)));
}

/* It is the only one. Gives its text. */
static const char *assert_found(const struct profi_profile *profile, const char *kind,
				const char *event, int rank, double saves_ms)
{
	const json_t *findings = member(json_of(profile), "findings"),
		     *first = json_array_get(findings, 0);

	assert_non_null(first);
	assert_text(first, "kind", kind);
	assert_text(first, "event", event);
	if (rank == NO_RANK)
		assert_text(first, "rank", NULL);
	else
		assert_int_equal(count_of(first, "rank"), rank);
	if (saves_ms > 0)
		assert_near(real_of(first, "saves_s"), saves_ms / 1e3, 0.15);
	else
		assert_text(first, "saves_s", NULL);
	assert_int_equal(json_array_size(findings), 1);
	return text_of(first, "text");
}

static void assert_healthy(const struct profi_profile *profile)
{
	assert_lacks(words_of(profile), "Findings");
	assert_int_equal(length_of(json_of(profile), "findings"), 0);
}

static void without_events(uint32_t rank, int step)
{
	(void)step;
	unbracketed(rank == 2 ? 40 : 10);
	meet(rank == 2 ? 40 : 10, 40);
}

TEST(a_slow_rank_is_named_without_any_event)
{
	assert_string_equal(
		assert_found(job_of(without_events, 4, STEPS), "slow_rank", NULL, 2, 450),
		"Rank 2, on b, holds up the others: it spends 800 ms outside MPI, against a mean "
		"of 350 ms. "
		"Events around its work would show where. The others wait in \"MPI_Allreduce\". "
		"Even shares "
		"of that work would save about 450 ms (56.2% of the run).");
}

static void in_one_event(uint32_t rank, int step)
{
	(void)step;
	CALL("forces", rank == 1 ? 30 : 10, .parent = "physics");
	CALL("boundary", 5, .parent = "physics");
	meet(rank == 1 ? 30 : 10, 30);
}

TEST(the_cause_is_the_innermost_event_and_comes_first_in_the_text)
{
	struct profi_profile *job = job_of(in_one_event, 4, STEPS);
	const char *words = words_of(job);

	assert_contains(assert_found(job, "slow_rank", "forces", 1, 300),
			"600 ms in \"forces\", against a mean of 300 ms");
	assert_true(strstr(words, "\nFindings\n") < strstr(words, "\nStage main"));
}

static void in_many_events(uint32_t rank, int step)
{
	(void)step;
	for (int i = 0; i < 12; i++)
		CALL(format("part %d", i), rank == 3 ? 4 - i * 0.01 : 2);
	meet(rank == 3 ? 47.34 : 24, 47.34);
}

TEST(small_events_that_point_at_one_rank_are_one_finding)
{
	assert_contains(assert_found(job_of(in_many_events, 4, STEPS), "slow_rank", NULL, 3, 350),
			"behind in \"part 0\", \"part 1\", \"part 2\".");
}

static void on_one_host(uint32_t rank, int step)
{
	double ms = rank / 2 == 1 ? 25 + rank * 0.1 : 10;

	(void)step;
	CALL("solve", ms);
	meet(ms, 25.3);
}

TEST(a_host_is_named_if_all_its_ranks_are_behind)
{
	assert_contains(assert_found(job_of(on_one_host, 6, STEPS), "slow_host", "solve", 3, 306),
			"Host b holds up the others: its ranks 2-3 ");
}

static void with_a_master(uint32_t rank, int step)
{
	double ms = rank ? 20 + rank * 0.01 : 0.01;

	(void)step;
	CALL("task", ms);
	meet(ms, 20.03);
}

TEST(ranks_that_are_as_far_behind_as_each_other_are_named_together)
{
	assert_contains(
		assert_found(job_of(with_a_master, 4, STEPS), "slow_rank", "task", NO_RANK, 100),
		"ranks 1-3 each spend up to 401 ms there");
}

static void polling(uint32_t rank, int step)
{
	(void)step;
	CALL("solve", rank == 2 ? 40 : 10);
	CALL("MPI_Test", rank == 2 ? 0.001 : 30, PROFI_ROLE_POLL);
	meet(0, 0);
}

TEST(ranks_that_poll_are_waiting)
{
	assert_contains(assert_found(job_of(polling, 4, STEPS), "slow_rank", "solve", 2, 450),
			"The others wait in \"MPI_Test\".");
}

static void independent(uint32_t rank, int step)
{
	(void)step;
	CALL("sample", rank == 2 ? 40 : 10);
}

TEST(quick_ranks_that_end_early_make_no_drift)
{
	assert_found(job_of(independent, 4, STEPS), "slow_rank", "sample", 2, 450);
}

static void in_two_stages(uint32_t rank, int step)
{
	CALL("mesh", rank == 0 && !step ? 310 : 0.5, .stage = "setup");
	CALL("MPI_Barrier", rank != 0 && !step ? 309.52 : 0.02, PROFI_ROLE_COLLECTIVE,
	     .stage = "setup");
	without_events(rank, step);
}

TEST(the_waiting_that_a_finding_names_is_in_its_stage)
{
	const json_t *findings = member(json_of(job_of(in_two_stages, 4, STEPS)), "findings");

	assert_contains(text_of(json_array_get(findings, 1), "text"),
			"The others wait in \"MPI_Barrier\" (stage \"setup\").");
}

static void gathering(uint32_t rank, int step)
{
	(void)step;
	CALL("pack", 0.1);
	CALL("MPI_Gather", rank ? 5 : 10, PROFI_ROLE_COLLECTIVE, 1 << 22);
	meet(rank ? 5 : 10, 10);
}

TEST(waiting_that_work_is_too_little_to_cause_is_no_imbalance)
{
	assert_healthy(job_of(gathering, 2, STEPS));
}

static void with_a_token(uint32_t rank, int step)
{
	if ((uint32_t)step % 4 == rank)
		CALL("write", 10);
	meet((uint32_t)step % 4 == rank ? 10 : 0, 10);
}

TEST(ranks_that_take_turns_are_not_told_to_add_events)
{
	assert_contains(assert_found(job_of(with_a_token, 4, STEPS), "moving_imbalance", NULL,
				     NO_RANK, 150),
			"one after the other");
}

TEST(a_filtered_profile_has_no_findings)
{
	struct profi_profile *job = job_of(in_one_event, 4, STEPS);
	const struct profi_filter filter = {.stages = (const char *[]){NULL},
					    .names = (const char *[]){"MPI_*", NULL}};

	assert_int_equal(profi_filter_apply(job, &filter), 0);
	assert_healthy(job);
	assert_contains(words_of(job), "findings");
}

static void in_turn(uint32_t rank, int step)
{
	double ms = (uint32_t)step % 4 == rank ? 40 : 10;

	CALL("steady", 50);
	CALL("work", ms, .parent = "step");
	meet(ms, 40);
}

TEST(an_imbalance_that_moves_names_its_event_and_no_rank)
{
	json_t *profile = json_of(job_of(in_turn, 4, STEPS));
	const json_t *first = json_array_get(member(profile, "findings"), 0);

	assert_text(first, "kind", "moving_imbalance");
	assert_text(first, "rank", NULL);
	assert_near(real_of(first, "saves_s"), 0.45, 0.01);
	assert_contains(text_of(first, "text"), "whose calls take from 10.0 ms to 40.0 ms");
	assert_true(
		json_is_null(json_object_get(event_row(profile, "main", "work"), "slowest_rank")));
}

static void each_in_its_own(uint32_t rank, int step)
{
	(void)step;
	CALL("first", rank == 0 ? 30 : 10);
	meet(rank == 0 ? 30 : 10, 30);
	CALL("second", rank == 1 ? 29 : 10);
	meet(rank == 1 ? 29 : 10, 29);
}

TEST(imbalances_that_even_out_over_a_stage_are_still_found)
{
	const json_t *findings = member(json_of(job_of(each_in_its_own, 2, STEPS)), "findings");

	assert_int_equal(json_array_size(findings), 2);
	for (size_t rank = 0; rank < 2; rank++) {
		assert_text(json_array_get(findings, rank), "event", rank ? "second" : "first");
		assert_int_equal(count_of(json_array_get(findings, rank), "rank"), rank);
	}
}

static void one_after_the_other(uint32_t rank, int step)
{
	(void)step;
	if (rank == 0) {
		CALL("prepare", 10);
		CALL("MPI_Send", 0.001, PROFI_ROLE_SEND, 8);
		assert_int_equal(profi_profile_add_peer(building, 0, 1, 1, 8), 0);
	} else {
		CALL("MPI_Recv", 10, PROFI_ROLE_RECEIVE, 8);
		CALL("consume", 10);
	}
	meet(10 * rank, 10);
}

TEST(a_late_sender_is_named_with_what_it_does_meanwhile)
{
	assert_contains(assert_found(job_of(one_after_the_other, 2, STEPS), "late_sender",
				     "prepare", 0, 200),
			"Rank 0 sends late to rank 1");
}

static uint64_t message_bytes;

static void chatty(uint32_t rank, int step)
{
	(void)rank;
	if (step % 100 == 0)
		CALL("solve", 0.1);
	CALL("MPI_Sendrecv", 0.009, PROFI_ROLE_EXCHANGE, message_bytes, .parent = "swap");
}

TEST(many_small_messages_are_found_and_large_ones_are_not)
{
	message_bytes = 8;
	assert_contains(
		assert_found(job_of(chatty, 2, 2000), "small_messages", "swap", NO_RANK, 18),
		"4,000 messages of 8 B");
	message_bytes = 100000;
	assert_healthy(job_of(chatty, 2, 2000));
}

static void slowing(uint32_t rank, int step)
{
	(void)rank;
	CALL("forces", 5);
	CALL("search", 2 * (step + 1));
}

TEST(a_drift_is_found_and_drawn)
{
	struct profi_profile *profile = job_of(slowing, 1, STEPS);

	assert_contains(assert_found(profile, "drift", "search", NO_RANK, 380),
			"a call to 40.0 ms");
	assert_contains(words_of(profile), " 40.0 ms _.");
	assert_contains(words_of(profile), "#\nforces 20 ");
}

static void warming_up(uint32_t rank, int step)
{
	(void)rank;
	CALL("step", step == 0 ? 60 : step == STEPS - 1 ? 40 : 10);
}

TEST(a_warm_up_or_a_spike_is_drawn_and_is_no_drift)
{
	assert_healthy(job_of(warming_up, 1, STEPS));
	assert_contains(words_of(job_of(warming_up, 1, STEPS)), " ms ###");
}

static void even(uint32_t rank, int step)
{
	double ms = 20 + (double)((rank + (uint32_t)step) % 3) / 2;

	CALL("solve", ms);
	meet(ms, 21);
}

TEST(an_even_job_and_a_brief_one_have_no_findings)
{
	assert_healthy(job_of(even, 4, STEPS));
	assert_lacks(words_of(job_of(even, 4, STEPS)), "history");
	assert_healthy(job_of(chatty, 2, 100));
}

TEST(runs_that_were_merged_blame_no_rank)
{
	struct profi_profile *runs = job_of(in_one_event, 4, STEPS),
			     *other = job_of(in_one_event, 4, STEPS);

	assert_int_equal(profi_profile_join_runs(other, (uint32_t[]){2, 0, 0}), 0);
	assert_int_equal(profi_profile_append(runs, other), 0);
	assert_healthy(runs);
	assert_null(json_object_get(json_of(runs), "by_rank"));
}

/* A second of work, of which so much is in regions of four threads that have work for so long. */
static struct profi_profile *team_run(uint64_t regions_ms, uint64_t work_ms)
{
	struct profi_profile *p = new_profile(SECOND, 4);
	const char *const names[] = {NULL, "sweep"};

	add_stage(p, "main", 0, .ns = SECOND, .self_ns = 1);
	add_calls(p, "main", ROOT, "sweep", .ns = regions_ms * MS);
	add_calls(p, "main", ROOT, "sort", .ns = SECOND - regions_ms * MS);
	for (size_t i = 0; i < LENGTH(names); i++) {
		union profi_value *values =
			values_of(p, i ? PROFI_ROW_EVENT : PROFI_ROW_STAGE, "main", names[i]);

		values[PROFI_TEAM_TIME].count = regions_ms * MS;
		values[PROFI_TEAM_THREADS].count = 4 * regions_ms * MS;
		values[PROFI_TEAM_WORK].count = work_ms * MS;
	}
	return p;
}

TEST(threads_may_be_unequal_or_left_idle)
{
	assert_found(team_run(990, 1960), "unequal_threads", "sweep", NO_RANK, 500);
	assert_found(team_run(400, 1600), "serial_part", "sort", NO_RANK, 450);
	assert_contains(words_of(team_run(400, 1600)),
			"\nEfficiency 55% = thread coverage 55% x thread balance 100%\n");
	assert_healthy(team_run(980, 3900));
	assert_contains(words_of(team_run(980, 3900)), " 4 threads, efficiency 98%\n");
	assert_found(team_profile(), "unequal_threads", "kernel", NO_RANK, 225);
}

TEST(threads_that_replace_each_other_are_not_unequal)
{
	struct profi_profile *p = team_profile();

	add_metadata(p, "threads_at_once", "2");
	assert_healthy(p);
}

static struct profi_profile *device_run(uint64_t transfer_ms)
{
	struct profi_profile *p = new_profile(SECOND, 1);
	const char *const names[] = {NULL, "upload"};

	add_stage(p, "main", 0, .ns = SECOND, .self_ns = 1);
	add_calls(p, "main", ROOT, "upload", .ns = SECOND);
	for (size_t i = 0; i < LENGTH(names); i++) {
		union profi_value *values =
			values_of(p, i ? PROFI_ROW_EVENT : PROFI_ROW_STAGE, "main", names[i]);

		values[PROFI_DEVICE_CALLS].count = 2;
		values[PROFI_DEVICE_TIME].count = 900 * MS;
		values[PROFI_DEVICE_TRANSFER].count = transfer_ms * MS;
	}
	return p;
}

TEST(transfers_are_found_if_they_outweigh_the_kernels)
{
	assert_found(device_run(600), "device_transfers", "upload", NO_RANK, 600);
	assert_healthy(device_run(400));
}

static struct profi_profile *with_short_event(const char *name)
{
	struct profi_profile *p = new_profile(SECOND, 1);

	add_stage(p, name, 0, .ns = 900 * MS, .self_ns = 1);
	add_calls(p, name, ROOT, name, .ns = 600 * MS, .count = 10000000);
	add_calls(p, "main", ROOT, "rare", .ns = 40, .count = 2);
	((struct profi_run *)p->runs.items)->overhead_ns = 250 * MS;
	return p;
}

TEST(an_event_too_short_to_time_is_found_if_timing_it_costs_something)
{
	struct profi_profile *p = with_short_event("tiny");

	assert_contains(assert_found(p, "too_short", "tiny", NO_RANK, 250),
			"10,000,000 calls of 60 ns each");
	((struct profi_run *)p->runs.items)->elapsed_ns = 100 * SECOND;
	assert_healthy(p);
}

static void barely_covered(uint32_t rank, int step)
{
	(void)rank;
	CALL("kernel", 2);
	unbracketed(step ? 8 : 0);
}

TEST(time_outside_events_is_found_and_has_no_saving)
{
	assert_contains(
		assert_found(job_of(barely_covered, 1, STEPS), "outside_events", NULL, NO_RANK, 0),
		"79.2% of the run (152 ms) is outside any event");
}

static void slow_and_slowing(uint32_t rank, int step)
{
	CALL("search", step + 1);
	in_one_event(rank, step);
}

TEST(the_largest_saving_comes_first)
{
	const json_t *findings = member(json_of(job_of(slow_and_slowing, 4, STEPS)), "findings");

	assert_int_equal(json_array_size(findings), 2);
	assert_text(json_array_get(findings, 0), "kind", "slow_rank");
	assert_text(json_array_get(findings, 1), "kind", "drift");
}

TEST(names_in_findings_stay_text)
{
	for (size_t i = 0; i < LENGTH(hostile_names); i++) {
		assert_contains(words_of(with_short_event(hostile_names[i])), "Findings");
		assert_int_equal(length_of(json_of(with_short_event(hostile_names[i])), "findings"),
				 1);
	}
}
