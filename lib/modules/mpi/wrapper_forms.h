/* SPDX-License-Identifier: MIT */
/*
 * The forms of the lines in calls.def. Each comes down to
 *
 *     WRAP(name, (parameters), (the body's arguments), (its parameters), its statements)
 *
 * which the includer defines. A body takes the entry with the function to call, calls it once, and
 * counts it.
 */
#ifndef PROFI_MPI_WRAPPER_FORMS_H
#define PROFI_MPI_WRAPPER_FORMS_H

#include "modules/mpi/parameters.h"
#include "modules/mpi/version.h"

/* clang-format off */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are lists and statements */
#define NAMED(name, names, ...) \
	WRAP(name, (DECLARE names), (&entry, UNWRAP names), \
	     (const struct profi_mpi_entry *entry, DECLARE names), __VA_ARGS__)

/* The body is an ordinary function in init_finalize.c. */
#define BY_HAND(name, names) NAMED(name, names, return profi_mpi_##name(entry->next, UNWRAP names);)

/* No event: what comes before may change the arguments, and what follows needs success. */
#define UNTIMED(name, names, before, after) \
	NAMED(name, names, \
		int result; \
		before; \
		result = ((int (*)(DECLARE names))entry->next) names; \
		if (result == MPI_SUCCESS) { \
			after; \
		} \
		return result;)
#define MAKES_HANDLER(name, function) \
	UNTIMED(name, (function, new_handler), \
		function = (TYPE_##function)profi_mpi_relay_for((profi_mpi_function)function), (void)0)

/* An event around the call. What follows it runs only if MPI found the arguments good. */
#define CALL(name, names, before, after) CALL_NAMED(name, names, before, after)
#define CALL_NAMED(name, names, before, after) \
	NAMED(name, names, AROUND(name, (DECLARE names), names, before, after))
#define AROUND(name, parameters, names, before, after) \
	static prof_event_t event; \
	int (*const function) parameters = (int (*) parameters)entry->next; \
	struct profi_mpi_call call; \
	int result; \
	if (!profi_mpi_enter(&call, &event, "MPI_" #name)) \
		return function names; \
	LEAVE_AT_THE_END(&call); \
	if (profi_mpi_wants_caller(call.log)) \
		call.charges.caller = profi_mpi_caller(call.log, call.event, &entry->frame); \
	before; \
	result = function names; \
	if (profi_mpi_succeeded(&call, result)) { \
		after; \
	} \
	return result;

/* Work that goes into the stated overhead. */
#define COSTED(...) \
	do { \
		uint64_t begun = profi_cost_begin(call.log); \
		__VA_ARGS__; \
		profi_cost_end(call.log, begun); \
	} while (0)
#define CHARGED(...) COSTED(profi_mpi_clear_charges(&call); __VA_ARGS__)

#define AFTER(name, names, after) CALL(name, names, (void)0, CHARGED(after))
#define TIMED(name, names) CALL(name, names, (void)0, (void)0)
#define WAITS(name, names, whom) CALL(name, names, AWAIT(whom), ROLE(COLLECTIVE))
#define PROBES(name, names) CALL(name, names, AWAIT(FROM_SOURCE), ROLE(RECEIVE))
#define POLLS(name, names) CALL(name, names, (void)0, ROLE(POLL))
#define ROLE(which) call.charges.role = PROFI_ROLE_##which
#define AWAIT(whom) profi_mpi_await(&call, whom, 0)

/* Communicators. To free one runs the callbacks of its attributes. */
#define MAKES(name, names, whom) \
	CALL(name, names, AWAIT(whom), MADE(name, whom, false); ROLE(COLLECTIVE))
#define MAKES_LATER(name, names) \
	AFTER(name, names, MADE(name, ON_COMM, true); POST(NO_TRANSFER, ON_COMM))
#define MADE(name, whom, is_later) \
	profi_mpi_comm_made(*new_comm, "MPI_" #name); \
	if (profi_mpi_is_traced(&call)) \
		profi_mpi_channels_open(*new_comm, whom.comm, is_later)
#define FREES(name) \
	CALL(name, (old_comm), \
	     MPI_Comm comm = old_comm ? *old_comm : MPI_COMM_NULL; \
	     AWAIT(ON_COMM); \
	     profi_mpi_comm_freed(comm); \
	     profi_mpi_stop_tracing(&call, comm); \
	     profi_mpi_thread.state = PROFI_MPI_CALLING_BACK, \
	     (void)0)

/* When a transfer counts: at once, as its request is made, or each time that is started. */
#define NOW(name, names, whom, transfer) \
	CALL(name, names, AWAIT(whom), CHARGED(profi_mpi_moved(&call, transfer, whom)))
#define POSTED(name, names, whom, transfer) AFTER(name, names, POST(transfer, whom))
#define PERSISTENT(name, names, whom, transfer) \
	AFTER(name, names, profi_mpi_prepared(*request, transfer, whom))
#define POST(transfer, whom) profi_mpi_posted(&call, *request, transfer, whom)

/* Or by what the status says, which the program may have asked MPI not to write. */
#define BY_STATUS(name, names, whom, transfer) \
	CALL(name, names, AWAIT(whom); KEEP_STATUS, CHARGED(ARRIVED(transfer, whom)))
#define ALL_BY_STATUS(name, names, transfer) \
	CALL(name, names, AWAIT(NOBODY); KEEP_STATUS, \
	     CHARGED(ARRIVED(transfer, NOBODY)); ROLE(COLLECTIVE))
#define KEEP_STATUS status = status == MPI_STATUS_IGNORE ? call.few_statuses : status
#define ARRIVED(transfer, whom) profi_mpi_arrived(&call, transfer, whom.comm, status, 0)

#define EXCHANGE(name, names, send) \
	CALL(name, names, AWAIT(TO_AND_FROM); KEEP_STATUS, \
	     CHARGED(profi_mpi_moved(&call, send, TO_DEST); ARRIVED(RECEIVE_FROM(source), ON_COMM)))
#define POSTED_EXCHANGE(name, names, send) \
	AFTER(name, names, \
	      profi_mpi_moved(&call, send, TO_DEST); \
	      POST(profi_mpi_exchange(&call, RECEIVE_FROM(source), comm), TO_AND_FROM))

/* A probe that takes the message which it finds. */
#define TAKES(name, names, before, is_found, role) \
	CALL(name, names, before; KEEP_STATUS, \
	     ROLE(role); if (is_found) profi_mpi_matched(&call, comm, status))

/* The call clears the message, so ask first. */
#define MATCHED(name, names, before, after) \
	CALL(name, names, \
	     int source = message && *message == MPI_MESSAGE_NO_PROC ? MPI_PROC_NULL : 0; before, \
	     COSTED(after))

#define COLLECTIVE(blocking, nonblocking, persistent, names, whom, transfer) \
	NOW(blocking, names, whom, transfer) \
	POSTED(nonblocking, (UNWRAP names, request), whom, transfer) \
	SINCE_MPI_4(PERSISTENT(persistent, (UNWRAP names, info, request), whom, transfer))
#if PROFI_HAS_MPI_4_CALLS
#define SINCE_MPI_4(...) __VA_ARGS__
#else
#define SINCE_MPI_4(...)
#endif

/* A wait or a test, on so many requests, with room for so many statuses. */
#define WAIT(...) COMPLETES(true, __VA_ARGS__)
#define TEST(...) COMPLETES(false, __VA_ARGS__)
#define COMPLETES(is_wait, name, names, count, handles, results, room, which) \
	CALL(name, names, COSTED(results = profi_mpi_watch(&call, count, handles, results, room, is_wait)), \
	     COSTED(profi_mpi_completed(&call, results, UNWRAP which)); \
	     call.charges.role = is_wait ? call.charges.role : call.charges.role ? 0 : PROFI_ROLE_POLL)
/* MPI_Testall may complete some and not set its flag, if it reports errors in the statuses. */
#define ALL_IF(condition) (result != MPI_SUCCESS || (condition) ? call.watched.count : 0, NULL)
#define SOME(count, indices) (count, indices)

/* Whom a call waits for */
#define TO_DEST profi_mpi_envelope(comm, dest, tag, MPI_PROC_NULL, 0, MPI_PROC_NULL)
#define FROM_SOURCE profi_mpi_envelope(comm, MPI_PROC_NULL, 0, source, tag, MPI_PROC_NULL)
#define TO_AND_FROM profi_mpi_envelope(comm, dest, tag, source, rtag, MPI_PROC_NULL)
#define WITH_ROOT profi_mpi_envelope(comm, MPI_PROC_NULL, 0, MPI_PROC_NULL, 0, root)
#define ON_COMM ON(comm)
#define NOBODY ON(MPI_COMM_NULL)
#define ON(comm) profi_mpi_envelope(comm, MPI_PROC_NULL, 0, MPI_PROC_NULL, 0, MPI_PROC_NULL)

/* Transfers */
#define NO_TRANSFER TRANSFER(PROFI_MPI_NOTHING, 0)
#define SEND(count, type) profi_mpi_send(count, type, dest, comm)
#define RECEIVE_FROM(source) TRANSFER((source) == MPI_PROC_NULL ? PROFI_MPI_NOTHING : PROFI_MPI_RECEIVE, 0)
#define MOVE(bytes) TRANSFER(PROFI_MPI_COLLECTIVE, bytes)
#define MOVE_EVEN(bytes) profi_mpi_even(bytes, true)
#define FROM_ROOT(bytes) \
	profi_mpi_even(root != MPI_PROC_NULL ? (bytes) : 0, profi_mpi_is_root(comm, root))
#define REDUCE(bytes) TRANSFER(PROFI_MPI_REDUCTION, bytes)
#define ACCESS(bytes) \
	(target == MPI_PROC_NULL ? NO_TRANSFER : TRANSFER(PROFI_MPI_ACCESS, bytes))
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
