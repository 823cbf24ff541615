/* SPDX-License-Identifier: MIT */
/* The queue of pending commands: a few polls for each new one, and all of them for a drain. */
#include "modules/opencl/command.h"

#include <time.h>
#include <unistd.h>

#include "base/clock.h"

enum {
	MAX_PENDING = 262144,
	/* More than one, so that the poll laps the queue however many commands are stuck in it. */
	POLLS_PER_COMMAND = 2,
	BATCH = 64,
	LONGEST_BATCH = 16 * BATCH,
};

#define MS INT64_C(1000000)

/*
 * How long to wait with nothing running and nothing changing. OpenCL does not tell a command behind
 * an unset user event from one behind long work that prof has not seen. One that is submitted may
 * be compiling, or running on a driver that never says so.
 */
#define PATIENCE_SUBMITTED_NS (60000 * MS)
#define PATIENCE_QUEUED_NS (5000 * MS)
#define PATIENCE_GIVEN_UP_NS (50 * MS)
#define FIRST_NAP_NS (MS / 50)
#define LONGEST_NAP_NS (10 * MS)

/* One pass over the queue. It awaits the commands up to a serial number, and so none with 0. */
struct pass {
	uint64_t awaited;
	bool flushes;
	bool gives_up;
	cl_command_queue flushed;
	/* What it found among the awaited ones. */
	bool has_progress;
	uint64_t patience_ns; /* 0 if none is left */
};

static struct profi_cl_state *const state = &profi_cl_state;

static void append(struct profi_cl_command *first, struct profi_cl_command *last)
{
	last->next = NULL;
	*(state->first ? &state->last->next : &state->first) = first;
	state->last = last;
}

static void give_up_on(struct profi_cl_command *command)
{
	prof_event_t name;

	command->is_given_up = true;
	if (command->was_given_up)
		return;
	command->was_given_up = true;
	profi_cl_lock();
	name = command->name;
	profi_cl_unlock();
	profi_cl_drop(name, PROFI_DEVICE_UNFINISHED, 0,
		      "prof gave up waiting for the command, which may be blocked by a user event; "
		      "it counts only if it completes before the report");
}

static void await(struct profi_cl_command *command, struct pass *pass)
{
	uint64_t patience_ns = command->is_given_up              ? PATIENCE_GIVEN_UP_NS
			       : command->status == CL_SUBMITTED ? PATIENCE_SUBMITTED_NS
								 : PATIENCE_QUEUED_NS;

	pass->patience_ns = profi_max(pass->patience_ns, patience_ns);
	if (pass->flushes && command->status == CL_QUEUED && command->queue != pass->flushed) {
		profi_cl()->clFlush(command->queue);
		pass->flushed = command->queue;
	}
	if (pass->gives_up)
		give_up_on(command);
}

/* True if the command has ended, well or badly. */
static bool poll_one(struct profi_cl_command *command, struct pass *pass)
{
	cl_int status = profi_cl_status(command->event);
	bool has_moved = status != command->status || status == CL_RUNNING;

	command->status = status;
	command->is_given_up &= !has_moved;
	if (command->serial <= pass->awaited) {
		pass->has_progress |= has_moved;
		if (status > CL_COMPLETE)
			await(command, pass);
	}
	return status <= CL_COMPLETE;
}

/* Takes commands from the front, which must be as many, and puts the unfinished at the back. */
static void poll_batch(size_t count, struct pass *pass)
{
	struct profi_cl_command *command, *kept = NULL, *last_kept = NULL;
	size_t settled = 0;

	profi_cl_lock();
	command = state->first;
	for (size_t i = 0; i < count; i++)
		state->first = state->first->next;
	profi_cl_unlock();
	for (struct profi_cl_command *next; count > 0; count--, command = next) {
		next = command->next;
		if (poll_one(command, pass)) {
			profi_cl_settle(command);
			settled++;
		} else {
			*(last_kept ? &last_kept->next : &kept) = command;
			last_kept = command;
		}
	}
	profi_cl_lock();
	state->pending -= settled;
	if (kept)
		append(kept, last_kept);
	profi_cl_unlock();
}

/* For the thread that is collecting. The batches keep the others from waiting on the lock. */
static void poll_some(size_t most, struct pass *pass)
{
	size_t left;

	profi_cl_lock();
	left = profi_min(state->pending, most);
	state->polls_owed -= profi_min(most, state->polls_owed);
	profi_cl_unlock();
	while (left > 0 && !profi_cl_is_closed()) {
		size_t count = profi_min(left, BATCH);

		poll_batch(count, pass);
		left -= count;
	}
}

/* Unless another thread is at it, or this one is further up its stack. */
static void try_to_poll(size_t most)
{
	int cancel_state;

	if (pthread_mutex_trylock(&state->collecting) != 0)
		return;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	poll_some(most, &(struct pass){0});
	pthread_mutex_unlock(&state->collecting);
	pthread_setcancelstate(cancel_state, NULL);
}

void profi_cl_collect(void)
{
	PROFI_KEEP_ERRNO();
	bool has_pending;

	if (profi_cl_is_closed())
		return;
	profi_cl_lock();
	has_pending = state->pending > 0;
	profi_cl_unlock();
	if (has_pending)
		try_to_poll(LONGEST_BATCH);
}

/* Gives the number of polls that are due, through the pointer. */
static int insert(struct profi_cl_command *command, size_t *polls)
{
	int error = 0;

	profi_cl_lock();
	if (state->pending >= MAX_PENDING)
		error = -ENOBUFS;
	else if (command->program_references &&
		 !profi_handles_add(&state->shared, &command->link, command->event))
		error = -ENOMEM;
	if (!error) {
		command->serial = ++state->serial;
		if (!command->span)
			command->span = profi_cl_span_enter(command->queue);
		append(command, command);
		state->pending++;
		state->polls_owed += POLLS_PER_COMMAND;
	}
	*polls = profi_min(state->polls_owed, LONGEST_BATCH);
	profi_cl_unlock();
	return error;
}

int profi_cl_add(struct profi_cl_command *draft)
{
	struct profi_cl_command *command = malloc(sizeof *command);
	int error = -ENOMEM;
	size_t polls = 0;

	if (command) {
		*command = *draft;
		command->status = CL_QUEUED;
		error = insert(command, &polls);
	}
	if (error == -ENOBUFS) {
		try_to_poll(POLLS_PER_COMMAND);
		error = insert(command, &polls);
	}
	if (!error) {
		if (polls >= BATCH)
			try_to_poll(polls);
		return 0;
	}
	free(command);
	profi_core()->ticket_close(&draft->ticket);
	profi_cl()->clReleaseEvent(draft->event);
	if (error == -ENOMEM)
		return profi_cl_drop_for_memory(draft->name);
	return profi_cl_drop(draft->name, PROFI_DEVICE_LIMIT, error,
			     "too many commands are outstanding; this one is dropped");
}

static void poll_all(struct pass *pass)
{
	/* It fails in a callback that the release of an event has set off. */
	if (pthread_mutex_lock(&state->collecting) != 0)
		return;
	poll_some(SIZE_MAX, pass);
	pthread_mutex_unlock(&state->collecting);
}

/* Only for the commands that are there now, or a busy thread could keep it here for ever. */
static int wait_for_all(void)
{
	uint64_t progress_ns = profi_monotonic_ns();
	int64_t nap_ns = FIRST_NAP_NS;
	struct pass next = {.flushes = true};

	profi_cl_lock();
	next.awaited = state->serial;
	profi_cl_unlock();
	for (;;) {
		struct pass pass = next;

		poll_all(&pass);
		if (!pass.patience_ns || pass.gives_up)
			return pass.patience_ns ? -ETIMEDOUT : 0;
		if (pass.has_progress)
			progress_ns = profi_monotonic_ns();
		next.flushes = false;
		next.gives_up = profi_monotonic_ns() - progress_ns >= pass.patience_ns;
		nanosleep(&(struct timespec){.tv_nsec = nap_ns}, NULL);
		if (nap_ns < LONGEST_NAP_NS)
			nap_ns += nap_ns / 4;
	}
}

int profi_cl_drain(bool wait)
{
	PROFI_KEEP_ERRNO();

	/* Another pid is a child that was made without the fork handlers. */
	if (profi_cl_is_closed() || state->pid != getpid() || profi_cl_is_locking)
		return 0;
	if (wait)
		return wait_for_all();
	poll_all(&(struct pass){0});
	return 0;
}
