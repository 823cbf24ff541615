/* SPDX-License-Identifier: MIT */
/*
 * Short notes that the ranks of a job leave for each other in MPI's name service. That belongs to
 * the launcher, so a rank can ask about another without a message to it.
 */
#ifndef PROFI_MPI_BOARD_H
#define PROFI_MPI_BOARD_H

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>

enum {
	PROFI_MPI_NOTE_LENGTH = 200
};

struct profi_mpi_note {
	char text[MPI_MAX_PORT_NAME + 1]; /* empty if there is none */
};

/* Once, before the rest. False if this job's notes could be taken for another's. */
bool profi_mpi_board_open(bool is_spawned);

/* A note is known by a topic and a number. Its text has no spaces. False if there is no service. */
bool profi_mpi_board_post(const char *topic, int number, const char *text);
bool profi_mpi_board_post_first(const char *topic, int number,
				const char *text); /* as MPI begins */
void profi_mpi_board_remove(const char *topic, int number, const char *text);
struct profi_mpi_note profi_mpi_board_read(const char *topic, int number);

/* Waits for a note, until a moment of the monotonic clock. */
struct profi_mpi_note profi_mpi_board_await(const char *topic, int number, uint64_t until_ns);

#endif
