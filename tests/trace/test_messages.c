/* SPDX-License-Identifier: MIT */
/* Messages as the arguments of slices and as flows, and the order of ranks. */
#include "mpi/launch.h"
#include "trace.h"

#define PROGRAM "'" SOURCE_DIR "/tests/trace/programs/messages.c'"

static struct trace trace_of(const struct mpi *mpi, int ranks, const char *command)
{
	assert_quiet(mpi_compile(mpi, "mpicc", PROGRAM " -o messages -lprof"));
	assert_success(mpi_run(mpi, ranks, format("PROF_OUTPUT=run.json " TRACED " %s", command)));
	return load_trace("t.json");
}

/* The innermost one that holds an end of a flow. */
static const struct slice *slice_at(const struct trace *trace, const json_t *flow)
{
	const struct slice *found = NULL;

	for (const struct slice *slice = trace->slices; slice < trace->slices + trace->count;
	     slice++)
		if (slice->rank == (int64_t)count_of(flow, "pid") &&
		    slice->tid == (int64_t)count_of(flow, "tid") &&
		    slice->start < ns_in(flow, "ts") && ns_in(flow, "ts") < slice->end)
			found = slice;
	assert_non_null(found);
	return found;
}

static const json_t *message_of(const struct slice *slice, const char *list)
{
	const json_t *arguments = member(slice->event, "args");

	return json_object_get(arguments, list) ? json_array_get(member(arguments, list), 0)
						: arguments;
}

static const json_t *start_of(const struct trace *trace, const json_t *end)
{
	const json_t *event, *start = NULL;
	size_t i;

	json_array_foreach(trace->events, i, event)
	{
		if (is_a(event, "s", "message") && count_of(event, "id") == count_of(end, "id")) {
			assert_null(start);
			start = event;
		}
	}
	assert_non_null(start);
	return start;
}

/* Gives its bytes. */
static uint64_t assert_ends_agree(const struct trace *trace, const json_t *end)
{
	const json_t *start = start_of(trace, end);
	const json_t *sent = message_of(slice_at(trace, start), "sent");
	const json_t *received = message_of(slice_at(trace, end), "received");

	assert_int_equal(count_of(received, "bytes"), count_of(sent, "bytes"));
	assert_int_equal(count_of(received, "tag"), count_of(sent, "bytes") < 50 ? 7 : 9);
	assert_int_equal(count_of(received, "tag"), count_of(sent, "tag"));
	assert_int_equal(count_of(received, "peer"), count_of(start, "pid"));
	assert_int_equal(count_of(sent, "peer"), count_of(end, "pid"));
	assert_true(ns_in(start, "ts") < ns_in(end, "ts"));
	assert_string_equal(text_of(end, "bp"), "e");
	return count_of(sent, "bytes");
}

MPI_TEST(each_flow_joins_a_send_to_the_call_that_received_it)
{
	static const int sizes[] = {1, 2, 3, 10, 11, 20, 21, 22, 30, 31, 32, 33, 41, 50, 51, 52};
	struct trace trace = trace_of(mpi, 3, "./messages");
	uint64_t seen = 0, expected = 0;
	const json_t *event;
	size_t i;

	json_array_foreach(trace.events, i, event)
	{
		if (is_a(event, "f", "message"))
			seen += UINT64_C(1) << assert_ends_agree(&trace, event);
	}
	for (i = 0; i < sizeof sizes / sizeof *sizes; i++)
		expected += UINT64_C(1) << sizes[i];
	assert_int_equal(seen, expected);
	assert_int_equal(greatest(&trace, "X", "MPI_Allreduce", "bytes"), 70);
	assert_int_equal(greatest(&trace, "X", "MPI_Sendrecv", "bytes"), 51 + 52);
	assert_int_equal(greatest(&trace, "X", "MPI_Mrecv", "bytes"), 32);
	assert_null(json_object_get(first_of(&trace, "", "MPI_Barrier")->event, "args"));
}

static size_t count_phase(const struct trace *trace, const char *phase)
{
	const json_t *event;
	size_t i, count = 0;

	json_array_foreach(trace->events, i, event) count += is_a(event, phase, NULL);
	return count;
}

MPI_TEST_ON(a_wait_keeps_more_messages_than_a_buffer_holds, openmpi)
{
	struct trace trace = trace_of(mpi, 2, "./messages 12000");
	const struct slice *wait = only(&trace, "", "MPI_Waitall");

	assert_int_equal(json_array_size(member(member(wait->event, "args"), "received")), 12000);
	assert_true(wait->self < wait->end - wait->start); /* a flush */
	assert_int_equal(count_phase(&trace, "s"), 12000);
	assert_int_equal(count_phase(&trace, "f"), 12000);
}

MPI_TEST_ON(messages_stay_within_the_cap_and_ranks_in_order, openmpi)
{
	struct trace trace = trace_of(mpi, 2, "PROF_TRACE_MAX=200K ./messages 600");
	const json_t *event;
	size_t i, indices = 0;

	assert_in_range(size_of_file("t.json"), 120 << 10, 200 << 10);
	assert_int_equal(trace.count +
				 problem_count(load_profile("run.json"), "trace_dropped", NULL),
			 2 * 600 + 1 + 2); /* with the wait, and each rank's stage */
	assert_int_equal(greatest(&trace, "X", "MPI_Waitall", "bytes"), 600);
	assert_in_range(count_phase(&trace, "f"), 100, 599);
	json_array_foreach(trace.events, i, event)
	{
		bool is_rank = is_a(event, "M", "process_sort_index");

		if (!is_rank && !is_a(event, "M", "thread_sort_index"))
			continue;
		assert_int_equal(count_of(member(event, "args"), "sort_index"),
				 count_of(event, is_rank ? "pid" : "tid"));
		indices++;
	}
	assert_int_equal(indices, 2 * 3);
}
