/* SPDX-License-Identifier: MIT */
/* A profile's MPI counts as short texts, so that one comparison covers those that must be 0. */
#ifndef TESTS_MPI_TRAFFIC_H
#define TESTS_MPI_TRAFFIC_H

#include <inttypes.h>

#include "mpi/launch.h"

/* As in "sent 2/80 reductions 1", for 2 messages of 80 bytes in all. What is 0 is left out. */
static inline const char *traffic_of(const json_t *row)
{
	static const struct {
		const char *label, *key, *bytes_key;
	} parts[] = {
		{"sent", "messages_sent", "bytes_sent"},
		{"received", "messages_received", "bytes_received"},
		{"collectives", "collectives", "collective_bytes"},
		{"reductions", "reductions", NULL},
		{"one-sided", "rma_calls", "rma_bytes"},
		{"read", "io_bytes_read", NULL},
		{"written", "io_bytes_written", NULL},
	};
	const char *text = "";

	for (size_t i = 0; i < LENGTH(parts); i++) {
		uint64_t count = count_or_0(row, parts[i].key);
		uint64_t bytes = parts[i].bytes_key ? count_or_0(row, parts[i].bytes_key) : 0;

		if (!count && !bytes)
			continue;
		text = format("%s%s%s %" PRIu64, text, *text ? " " : "", parts[i].label, count);
		if (parts[i].bytes_key)
			text = format("%s/%" PRIu64, text, bytes);
	}
	return text;
}

/* The traffic of messages that were both sent and received. */
static inline const char *passed(uint64_t messages, uint64_t bytes)
{
	return format("sent %" PRIu64 "/%" PRIu64 " received %" PRIu64 "/%" PRIu64, messages, bytes,
		      messages, bytes);
}

/* Of an event in the main stage. */
#define assert_traffic(profile, name, expected) \
	assert_traffic_at(profile, name, expected, __FILE__, __LINE__)

static inline void assert_traffic_at(const json_t *profile, const char *name, const char *expected,
				     const char *file, int line)
{
	const char *actual = traffic_of(event_row(profile, "main", name));

	if (strcmp(actual, expected) != 0)
		fail_at(file, line, "%s has \"%s\", not \"%s\"", name, actual, expected);
}

/* As in "0>1 2/80, 1>0 1/8", in the order of the ranks. */
static inline const char *peers_of(const json_t *profile)
{
	const uint64_t ranks = count_of(profile, "ranks");
	const char *text = "";
	const json_t *peer;
	size_t i;

	for (uint64_t pair = 0; pair < ranks * ranks; pair++)
		json_array_foreach(
			member(profile, "peers"), i,
			peer) if (count_of(peer, "from") * ranks + count_of(peer, "to") == pair)
			text = format("%s%s%" PRIu64 ">%" PRIu64 " %" PRIu64 "/%" PRIu64, text,
				      *text ? ", " : "", pair / ranks, pair % ranks,
				      count_of(peer, "messages"), count_of(peer, "bytes"));
	return text;
}

static inline const char *message_sizes_of(const json_t *profile)
{
	return keep(json_dumps(member(profile, "message_sizes"), JSON_COMPACT), free);
}

/* Builds and runs one of the programs, whose problems are the caller's to check. */
static inline json_t *profile_cases(const struct mpi *mpi, int ranks, const char *name,
				    const char *flags)
{
	mpi_build(mpi, name, format("%s -lprof", flags));
	assert_success(mpi_run(mpi, ranks, format("PROF_OUTPUT=run.json ./%s", name)));
	return load_profile("run.json");
}

/* A test of one program on both MPIs, and again with the large counts of MPI 4. */
#define SIZED_TEST(name, program, ranks)                                                 \
	static void check_##name(const struct mpi *mpi, const json_t *profile);          \
	MPI_TEST(name)                                                                   \
	{                                                                                \
		check_##name(mpi, profile_cases(mpi, ranks, program, ""));               \
	}                                                                                \
	MPI_TEST_ON(name##_with_large_counts, mpich)                                     \
	{                                                                                \
		check_##name(mpi, profile_cases(mpi, ranks, program, "-DLARGE_COUNTS")); \
	}                                                                                \
	static void check_##name(const struct mpi *mpi, const json_t *profile)

/* Whether the programs were built with the calls of MPI 4. */
static inline bool has_mpi_4(const struct mpi *mpi)
{
	return run_shell("printf '#include <mpi.h>\\n#if MPI_VERSION < 4 && "
			 "OMPI_MAJOR_VERSION < 5\\n#error\\n#endif\\n' | "
			 "%s -E -x c - >/dev/null",
			 mpi->cc)
		       ->status == 0;
}

#endif
