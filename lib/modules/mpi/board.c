/* SPDX-License-Identifier: MIT */
#include "modules/mpi/board.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "base/clock.h"
#include "base/phrase.h"
#include "base/process/launcher.h"
#include "modules/mpi/transfer.h"

enum {
	NAP_NS = 200000,

	/* Between two questions, by the number of ranks, since one server answers them all. */
	SHORTEST_PAUSE_NS_A_RANK = 100000,
	LONGEST_PAUSE_NS_A_RANK = 2000000,
};

static uint32_t job_id[3];
static bool is_sure; /* that there is a service, and that no other job uses these names */

bool profi_mpi_board_open(bool is_spawned)
{
#if defined(MPICH) && !defined(I_MPI_VERSION)
	is_sure = secure_getenv("HYDI_CONTROL_FD") && !is_spawned;
#endif
	return profi_launcher_run_id(job_id) || !is_spawned;
}

static struct profi_phrase name_of(const char *topic, int number)
{
	return profi_phrase_of("prof-%08" PRIx32 "%08" PRIx32 "-%s-%d", job_id[0], job_id[1], topic,
			       number);
}

/* A missing name is an error, which MPI 3 raises on the world and MPI 4 on the process itself. */
struct handlers {
	MPI_Errhandler world, self;
};

static struct handlers silence_errors(void)
{
	struct handlers saved;

	PMPI_Comm_get_errhandler(MPI_COMM_WORLD, &saved.world);
	PMPI_Comm_get_errhandler(MPI_COMM_SELF, &saved.self);
	PMPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
	PMPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
	return saved;
}

static void restore_errors(struct handlers *saved)
{
	PMPI_Comm_set_errhandler(MPI_COMM_WORLD, saved->world);
	PMPI_Comm_set_errhandler(MPI_COMM_SELF, saved->self);
	PMPI_Errhandler_free(&saved->world);
	PMPI_Errhandler_free(&saved->self);
}

bool profi_mpi_board_post(const char *topic, int number, const char *text)
{
	struct handlers saved = silence_errors();
	int result = PMPI_Publish_name(name_of(topic, number).text, MPI_INFO_NULL, text);

	restore_errors(&saved);
	return result == MPI_SUCCESS;
}

/*
 * In MPICH a communicator whose handler was never set follows the world's, and no call can bring
 * that back. So they are left alone under its own launcher, where this cannot fail.
 */
bool profi_mpi_board_post_first(const char *topic, int number, const char *text)
{
	if (is_sure)
		return PMPI_Publish_name(name_of(topic, number).text, MPI_INFO_NULL, text) ==
		       MPI_SUCCESS;
	return profi_mpi_board_post(topic, number, text);
}

void profi_mpi_board_remove(const char *topic, int number, const char *text)
{
	struct handlers saved = silence_errors();

	PMPI_Unpublish_name(name_of(topic, number).text, MPI_INFO_NULL, text);
	restore_errors(&saved);
}

struct profi_mpi_note profi_mpi_board_read(const char *topic, int number)
{
	struct handlers saved = silence_errors();
	struct profi_mpi_note note = {""};

	if (PMPI_Lookup_name(name_of(topic, number).text, MPI_INFO_NULL, note.text) != MPI_SUCCESS)
		note.text[0] = '\0';
	restore_errors(&saved);
	return note;
}

/* The probe lets MPI go on with this rank's buffered sends, which another may be waiting for. */
static void pause_until(uint64_t until_ns)
{
	int has_arrived;

	while (profi_monotonic_ns() < until_ns) {
		PMPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_SELF, &has_arrived,
			    MPI_STATUS_IGNORE);
		nanosleep(&(struct timespec){.tv_nsec = NAP_NS}, NULL);
	}
}

struct profi_mpi_note profi_mpi_board_await(const char *topic, int number, uint64_t until_ns)
{
	const uint64_t ranks = profi_mpi_ranks(MPI_COMM_WORLD);
	uint64_t pause_ns = ranks * SHORTEST_PAUSE_NS_A_RANK;

	for (;;) {
		struct profi_mpi_note note = profi_mpi_board_read(topic, number);
		uint64_t now_ns = profi_monotonic_ns();

		if (*note.text || now_ns >= until_ns)
			return note;
		pause_until(until_ns - now_ns < pause_ns ? until_ns : now_ns + pause_ns);
		if (pause_ns < ranks * LONGEST_PAUSE_NS_A_RANK)
			pause_ns += pause_ns / 2;
	}
}
