/* SPDX-License-Identifier: MIT */
/*
 * A rank without prof says nothing, so it looks like one that is slow to arrive. After a time
 * another marks it absent, and a rank that finds itself so marked stays out. Each of the two writes
 * and then reads, so one always sees the other. All therefore agree on who is in, whatever the
 * timing. The lowest of those leads: it reads the roll and posts the result.
 */
#include "modules/mpi/roll_call.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "modules/mpi/board.h"
#include "modules/mpi/requests.h"

/* Topics with a note for each rank. */
#define ARRIVED "arrived"
#define ABSENT "absent"
#define ENROLLED "enrolled"
#define READY "ready"

/* Those with one note, and with one for each page. */
#define WHOLE "whole"
#define ROSTER "roster"

#define YES "y"
#define NO "n"
#define FOR_EVER UINT64_MAX

enum {
	GRACE_NS = 1000000000,
	GRACE_NS_A_RANK = 2000000,
	RANGE_LENGTH = 24, /* at most, in a page of the roster */
};

static struct {
	int rank, ranks;
	uint64_t closing_ns;
	bool is_leader, is_whole;
} roll;

static bool is_yes(struct profi_mpi_note note)
{
	return strcmp(note.text, YES) == 0;
}

bool profi_mpi_enrol(bool is_spawned)
{
	roll.rank = (int)profi_mpi_rank(MPI_COMM_WORLD);
	roll.ranks = (int)profi_mpi_ranks(MPI_COMM_WORLD);
	if (!profi_mpi_board_open(is_spawned) ||
	    !profi_mpi_board_post_first(ARRIVED, roll.rank, YES))
		return false;
	roll.closing_ns = profi_monotonic_ns() + GRACE_NS + (uint64_t)roll.ranks * GRACE_NS_A_RANK;
	return true;
}

/* A roster that is there before this rank is ready was made without it. */
static bool confirm(void)
{
	bool is_in = !is_yes(profi_mpi_board_read(ABSENT, roll.rank)) &&
		     !*profi_mpi_board_read(ROSTER, 0).text;

	profi_mpi_board_post(ENROLLED, roll.rank, is_in ? YES : NO);
	if (!is_in)
		profi_mpi_board_remove(ARRIVED, roll.rank, YES);
	return is_in;
}

static bool has_enrolled(int rank)
{
	if (!is_yes(profi_mpi_board_await(ARRIVED, rank, roll.closing_ns))) {
		if (!is_yes(profi_mpi_board_read(ABSENT, rank)))
			profi_mpi_board_post(ABSENT, rank, YES);
		if (!is_yes(profi_mpi_board_read(ARRIVED, rank)))
			return false;
	}
	return is_yes(profi_mpi_board_await(ENROLLED, rank, FOR_EVER));
}

/* Downwards, so that all ranks together ask about each one once. */
static bool is_lowest(void)
{
	for (int rank = roll.rank - 1; rank >= 0; rank--)
		if (has_enrolled(rank))
			return false;
	return true;
}

static bool have_all_enrolled(void)
{
	int rank = 1;

	while (roll.rank == 0 && rank < roll.ranks && has_enrolled(rank))
		rank++;
	return roll.rank == 0 && rank == roll.ranks;
}

/*
 * Open MPI makes a communicator for part of the world with ordinary messages on the world. So all
 * must be past their own receives first, and one that has left a receive for any tag stays out.
 */
static bool can_meet_part_of_the_world(void)
{
#if defined(MPICH)
	return true;
#else
	return !profi_mpi_requests_take_any_tag(MPI_COMM_WORLD);
#endif
}

static bool is_ready(int rank)
{
	return rank < roll.ranks && has_enrolled(rank) &&
	       is_yes(profi_mpi_board_await(READY, rank, FOR_EVER));
}

/* A page is a list of ranges, such as "0-3,8-8,". The last one ends with a full stop. */
static void post_roster(void)
{
	char text[PROFI_MPI_NOTE_LENGTH + 1];
	int page = 0, length = 0;

	for (int rank = roll.rank; rank < roll.ranks; rank++) {
		int first = rank;

		while (is_ready(rank))
			rank++;
		if (rank > first)
			length += snprintf(text + length, RANGE_LENGTH, "%d-%d,", first, rank - 1);
		if (length > PROFI_MPI_NOTE_LENGTH - RANGE_LENGTH) {
			profi_mpi_board_post(ROSTER, page++, text);
			length = 0;
		}
	}
	memcpy(text + length, ".", sizeof ".");
	profi_mpi_board_post(ROSTER, page, text);
}

static MPI_Group read_roster(MPI_Group world)
{
	MPI_Group group = MPI_GROUP_EMPTY;

	for (int page = 0;; page++) {
		struct profi_mpi_note note = profi_mpi_board_await(ROSTER, page, FOR_EVER);
		int ranges[PROFI_MPI_NOTE_LENGTH / 4][3], count = 0;
		MPI_Group before = group, part;
		char *at = note.text;

		for (; *at && *at != '.'; at++, count++) {
			ranges[count][0] = (int)strtol(at, &at, 10);
			ranges[count][1] = (int)strtol(at + 1, &at, 10);
			ranges[count][2] = 1;
		}
		if (count) {
			PMPI_Group_range_incl(world, count, ranges, &part);
			PMPI_Group_union(before, part, &group);
			PMPI_Group_free(&part);
		}
		if (count && page)
			PMPI_Group_free(&before);
		if (*at)
			return group;
	}
}

MPI_Group profi_mpi_call_roll(void)
{
	MPI_Group world, group;
	bool is_in;

	if (!confirm())
		return MPI_GROUP_NULL;
	roll.is_leader = is_lowest();
	if (roll.is_leader)
		profi_mpi_board_post(WHOLE, 0, have_all_enrolled() ? YES : NO);
	roll.is_whole = is_yes(profi_mpi_board_await(WHOLE, 0, FOR_EVER));
	PMPI_Comm_group(MPI_COMM_WORLD, &world);
	if (roll.is_whole)
		return world;
	is_in = can_meet_part_of_the_world();
	profi_mpi_board_post(READY, roll.rank, is_in ? YES : NO);
	if (roll.is_leader)
		post_roster();
	group = read_roster(world);
	if (!is_in && group != MPI_GROUP_EMPTY)
		PMPI_Group_free(&group);
	if (!is_in)
		profi_mpi_end_roll_call();
	PMPI_Group_free(&world);
	return is_in ? group : MPI_GROUP_NULL;
}

/* A later program in the same launch finds no notes, or else a roster that lacks it. */
void profi_mpi_end_roll_call(void)
{
	if (roll.ranks)
		profi_mpi_board_remove(ARRIVED, roll.rank, YES);
	if (roll.is_whole)
		profi_mpi_board_remove(ENROLLED, roll.rank, YES);
	if (roll.is_whole && roll.is_leader)
		profi_mpi_board_remove(WHOLE, 0, YES);
}
