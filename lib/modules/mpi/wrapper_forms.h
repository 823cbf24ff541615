/* SPDX-License-Identifier: MIT */
/*
 * The forms of the lines in calls.def. Each comes down to
 *
 *     WRAP(name, (parameters), (the body's arguments), (its parameters), its statements)
 *
 * which the includer defines. A body takes the function to call, calls it once, and counts it.
 */
#ifndef PROFI_MPI_WRAPPER_FORMS_H
#define PROFI_MPI_WRAPPER_FORMS_H

#include "modules/mpi/parameters.h"
#include "modules/mpi/version.h"

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists and statements */
#define NAMED(name, names, ...) \
	WRAP(name, (DECLARE names), (next, UNWRAP names), (profi_mpi_function next, DECLARE names), __VA_ARGS__)

/* The body is an ordinary function in init_finalize.c. */
#define BY_HAND(name, names) NAMED(name, names, return profi_mpi_##name(next, UNWRAP names);)

/* An event around the call. What follows it runs only if MPI found the arguments good. */
#define CALL(name, names, before, after) CALL_NAMED(name, names, before, after)
#define CALL_NAMED(name, names, before, after) \
	NAMED(name, names, \
		static prof_event_t event; \
		int (*const function)(DECLARE names) = (int (*)(DECLARE names))next; \
		struct profi_mpi_call call; \
		int result; \
		if (!profi_mpi_enter(&call, &event, "MPI_" #name)) \
			return function names; \
		before; \
		result = function names; \
		if (profi_mpi_succeeded(&call, result)) { \
			after; \
		} \
		profi_mpi_leave(&call); \
		return result;)

#define AFTER(name, names, after) CALL(name, names, (void)0, after)
#define TIMED(name, names) AFTER(name, names, (void)0)

/* When a transfer counts: at once, as its request is made, or each time that is started. */
#define NOW(name, names, transfer) AFTER(name, names, profi_mpi_charge(&call, transfer))
#define POSTED(name, names, transfer) AFTER(name, names, POST(transfer))
#define PERSISTENT(name, names, transfer) \
	AFTER(name, names, profi_mpi_prepared(*request, transfer))
#define POST(transfer) profi_mpi_posted(&call, *request, transfer)
#define POST_EXCHANGE(transfer) POST(profi_mpi_exchange(transfer))

/* Or by what the status says, which the program may have asked MPI not to write. */
#define BY_STATUS(name, names, transfer) CALL(name, names, KEEP_STATUS, ARRIVED(transfer))
#define KEEP_STATUS status = status == MPI_STATUS_IGNORE ? call.few_statuses : status
#define ARRIVED(transfer) profi_mpi_arrived(&call, transfer, status)

#define EXCHANGE(name, names, send, before, receive) \
	CALL(name, names, before, profi_mpi_charge(&call, send); receive(RECEIVE_FROM(source)))

/* The call clears the message, so ask first. */
#define MATCHED(name, names, before, receive) \
	CALL(name, names, \
	     int source = message && *message == MPI_MESSAGE_NO_PROC ? MPI_PROC_NULL : 0; before, \
	     receive(RECEIVE_FROM(source)))

#define COLLECTIVE(blocking, nonblocking, persistent, names, transfer) \
	NOW(blocking, names, transfer) \
	POSTED(nonblocking, (UNWRAP names, request), transfer) \
	SINCE_MPI_4(PERSISTENT(persistent, (UNWRAP names, info, request), transfer))
#if PROFI_HAS_MPI_4_CALLS
#define SINCE_MPI_4(...) __VA_ARGS__
#else
#define SINCE_MPI_4(...)
#endif

/* A wait or a test, on so many requests, with room for so many statuses. */
#define COMPLETES(name, names, count, handles, results, room, which) \
	CALL(name, names, results = profi_mpi_watch(&call, count, handles, results, room), \
	     profi_mpi_completed(&call, results, UNWRAP which))
/* MPI_Testall may complete some and not set its flag, if it reports errors in the statuses. */
#define ALL_IF(condition) (result != MPI_SUCCESS || (condition) ? call.watched_count : 0, NULL)
#define SOME(count, indices) (count, indices)

/* Transfers */
#define SEND(count, type) profi_mpi_send(count, type, dest, comm)
#define RECEIVE_FROM(source) TRANSFER((source) == MPI_PROC_NULL ? PROFI_MPI_NOTHING : PROFI_MPI_RECEIVE, 0)
#define MOVE(bytes) TRANSFER(PROFI_MPI_COLLECTIVE, bytes)
#define REDUCE(bytes) TRANSFER(PROFI_MPI_REDUCTION, bytes)
#define ACCESS(bytes) \
	(target == MPI_PROC_NULL ? TRANSFER(PROFI_MPI_NOTHING, 0) : TRANSFER(PROFI_MPI_ACCESS, bytes))
#define READ TRANSFER(PROFI_MPI_READ, 0)
#define WRITE TRANSFER(PROFI_MPI_WRITE, 0)
#define TRANSFER(kind, bytes) profi_mpi_transfer(kind, bytes)

/* Bytes. Each condition guards arguments that MPI ignores where it is false. */
#define BYTES(count, type) profi_mpi_bytes(count, type)
#define AT_ROOT(bytes) (profi_mpi_is_root(comm, root) ? (bytes) : 0)
#define TO_ROOT(bytes) (root != MPI_ROOT && root != MPI_PROC_NULL ? (bytes) : 0)
#define OWN(bytes, bytes_in_place) (sbuf == MPI_IN_PLACE ? (bytes_in_place) : (bytes))
#define UNLESS_NO_OP(bytes) (op == MPI_NO_OP ? 0 : (bytes))
#define RANK profi_mpi_rank(comm)
#define RANKS profi_mpi_ranks(comm)
#define PEERS profi_mpi_peers(comm)
#define NEIGHBOURS profi_mpi_to_neighbours(comm, EQUAL(1), MPI_BYTE, NULL)
#define SUM(length, counts, type) profi_mpi_sum(length, COUNTS(counts), type, NULL)
#define SUM_EACH(counts, types) profi_mpi_sum(PEERS, COUNTS(counts), MPI_DATATYPE_NULL, types)
#define TO_NEIGHBOURS(counts, type, types) profi_mpi_to_neighbours(comm, counts, type, types)
#define COUNTS(counts) profi_mpi_counts(counts, sizeof *(counts), 0)
#define EQUAL(count) profi_mpi_counts(NULL, 0, count)
/* NOLINTEND(bugprone-macro-parentheses) */
/* clang-format on */

#endif
