/* SPDX-License-Identifier: MIT */
/* The source of counters: on each thread, one running event set for each component of PAPI. */
#include <pthread.h>
#include <stdlib.h>

#include "base/guard.h"
#include "base/phrase.h"
#include "base/process/stack.h"
#include "modules/papi/library.h"
#include "modules/papi/sharing.h"
#include "services/counters/counters.h"

struct set {
	int number, component;
	uint32_t counters; /* a bit for each; 0 once the set is closed */
	unsigned size;
	int codes[PROFI_MAX_COUNTERS];
};

struct thread {
	bool has_entered;
	bool is_held; /* for a fork, or for a read that a signal handler may interrupt */
	unsigned set_count;
	uint32_t awaited;    /* a bit for each software-defined event that is not registered yet */
	uint32_t fractional; /* and for each floating-point one that is no count */
	uint8_t places[PROFI_MAX_COUNTERS];  /* of each counter, in its set */
	int64_t earlier[PROFI_MAX_COUNTERS]; /* counted before the set was last started */
	struct set sets[];
};

static const char *const *names;
static unsigned count;

static const char unfinished[] =
	"PAPI was not ready at the start, and calls are left out until it is";

/* NULL once PAPI is set up, and until then why it cannot be used. */
static const char *obstacle = unfinished;

/* For the program's calls of PAPI, which bring no state with them. */
static __thread struct thread *own;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): LeakSanitizer's */
extern void __lsan_disable(void) __attribute__((weak));
extern void __lsan_enable(void) __attribute__((weak));
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

/*
 * The child of a fork must abandon what it inherits, since to close it would stop the parent's
 * counters. That must not fail a program that is checked for leaks.
 */
static void excuse_allocations(bool is_excused)
{
	if (__lsan_disable && __lsan_enable)
		(is_excused ? __lsan_disable : __lsan_enable)();
}

static unsigned first_of(uint32_t counters)
{
	return (unsigned)__builtin_ctz(counters);
}

static void refuse_all(const char *why)
{
	for (unsigned counter = 0; counter < count; counter++)
		profi_counter_unavailable(counter, why);
}

static void close_set(struct set *set)
{
	profi_lock();
	profi_papi_discard_own(set->number);
	profi_unlock();
	set->counters = 0;
}

__attribute__((cold)) static void drop_set(struct set *set, int error)
{
	PROFI_GUARDED();

	for (uint32_t left = set->counters; left; left &= left - 1)
		profi_papi_explain_refusal(first_of(left), set->component, error);
	close_set(set);
}

/* PAPI adds events that it cannot count, so only a start shows whether one works. */
static int try_event(int set, int code)
{
	int error = profi_papi.add_event(set, code);

	if (error)
		return error;
	error = profi_papi.start(set);
	if (!error)
		return profi_papi.stop(set, NULL);
	profi_papi.remove_event(set, code);
	return error;
}

static int find_set(struct thread *thread, int component, struct set **found)
{
	struct set *set = thread->sets;
	int error;

	while (set < thread->sets + thread->set_count && set->component != component)
		set++;
	*found = set;
	if (set < thread->sets + thread->set_count)
		return PAPI_OK;
	set->component = component;
	error = profi_papi_create_own(&set->number);
	if (!error)
		thread->set_count++;
	return error;
}

static int place_counter(struct thread *thread, unsigned counter, int component, int code)
{
	struct set *set;
	unsigned place = 0;
	int error = find_set(thread, component, &set);

	if (error)
		return error;
	/* Two spellings of one event share a place, since PAPI would refuse the second. */
	while (place < set->size && set->codes[place] != code)
		place++;
	if (place == set->size) {
		error = try_event(set->number, code);
		if (error)
			return error;
		set->codes[set->size++] = code;
	}
	thread->places[counter] = (uint8_t)place;
	set->counters |= UINT32_C(1) << counter;
	return PAPI_OK;
}

static void add_counter(struct thread *thread, unsigned counter)
{
	int code, component, error = profi_papi.event_name_to_code(names[counter], &code);

	if (error) {
		profi_papi_explain_name(counter, names[counter], error);
		return;
	}
	component = profi_papi.get_event_component(code);
	error = component < 0 ? component : place_counter(thread, counter, component, code);
	if (error)
		profi_papi_explain_refusal(counter, component, error);
}

static void start_set(struct set *set)
{
	int error = profi_papi.start(set->number);

	if (error)
		drop_set(set, error);
}

/* PAPI takes any name for a software-defined event, and reads -1 until it is registered. */
__attribute__((cold)) static void drop_registered(struct thread *thread, const struct set *set,
						  const long long *raw)
{
	for (uint32_t left = set->counters & thread->awaited; left; left &= left - 1)
		if (raw[thread->places[first_of(left)]] != -1)
			thread->awaited &= ~(UINT32_C(1) << first_of(left));
}

static void find_unregistered(struct thread *thread, const struct set *set)
{
	long long raw[PROFI_MAX_COUNTERS];

	if (!set->counters || !profi_papi_is_sde(set->component) ||
	    profi_papi.read(set->number, raw) != PAPI_OK)
		return;
	thread->awaited = set->counters;
	drop_registered(thread, set, raw);
	for (uint32_t left = thread->awaited; left; left &= left - 1)
		profi_counter_unavailable(first_of(left),
					  "no software-defined event of this name was registered "
					  "at a thread's first event; it counts once it is");
}

static void open_sets(struct thread *thread)
{
	for (unsigned counter = 0; counter < count; counter++)
		add_counter(thread, counter);
	for (struct set *set = thread->sets; set < thread->sets + thread->set_count; set++) {
		if (set->counters)
			start_set(set);
		else
			close_set(set);
		find_unregistered(thread, set);
	}
}

__attribute__((cold, noinline)) static struct thread *open_thread(void)
{
	PROFI_GUARDED();
	struct thread *thread;
	const char *failure;

	excuse_allocations(true);
	thread = calloc(1, sizeof *thread + count * sizeof *thread->sets);
	failure = thread ? profi_papi_follow_fork() : "there was no memory for a thread's counters";
	profi_lock();
	if (!failure)
		failure = profi_papi_enter();
	if (failure) {
		refuse_all(failure);
	} else {
		thread->has_entered = true;
		open_sets(thread);
	}
	profi_unlock();
	excuse_allocations(false);
	own = thread;
	return thread;
}

/*
 * PAPI gives a floating-point value as the bits of a double, and for a software-defined event does
 * not say so. Those of any from 1e-77 to 2^63 would be an integer above 3e18, which no count is.
 */
static inline bool is_double(long long raw)
{
	uint64_t size = (uint64_t)raw & INT64_MAX;

	return size >= prof_impl_bits(0x1p-255) && size < prof_impl_bits(0x1p63);
}

__attribute__((cold)) static long long whole_of(struct thread *thread, unsigned counter,
						long long raw)
{
	PROFI_GUARDED();
	volatile double value = prof_impl_real((uint64_t)raw);
	volatile long long whole = (long long)value;

	if ((double)whole != value && !(thread->fractional >> counter & 1)) {
		thread->fractional |= UINT32_C(1) << counter;
		profi_counter_unavailable(counter, "it is a floating-point value with a fraction, "
						   "and prof counts only whole numbers");
	}
	return whole;
}

static inline void take_values(struct thread *thread, const struct set *set, const long long *raw,
			       int64_t *values)
{
	for (uint32_t left = set->counters; left; left &= left - 1) {
		unsigned counter = first_of(left);
		long long value = raw[thread->places[counter]];

		if (is_double(value))
			value = whole_of(thread, counter, value);
		values[counter] = (int64_t)((uint64_t)thread->earlier[counter] + (uint64_t)value);
	}
}

/* Inline, because each return after the system call is mispredicted. */
__attribute__((always_inline)) static inline uint32_t read_sets(struct thread *thread,
								int64_t *values)
{
	long long raw[PROFI_MAX_COUNTERS];
	uint32_t valid = 0;

	for (struct set *set = thread->sets; set < thread->sets + thread->set_count; set++) {
		int error = set->counters ? profi_papi.read(set->number, raw) : PAPI_OK;

		if (error)
			drop_set(set, error);
		take_values(thread, set, raw, values);
		if (set->counters & thread->awaited)
			drop_registered(thread, set, raw);
		valid |= set->counters;
	}
	return valid & ~(thread->awaited | thread->fractional);
}

static void open_into(void *state)
{
	*(void **)state = open_thread();
}

static uint32_t read_counters(void **state, int64_t *values)
{
	struct thread *thread = *state;
	int cancel_state;
	uint32_t valid;

	if (!thread && !PROFI_LOAD(obstacle)) {
		profi_on_spare_stack(open_into, (void *)state);
		thread = *state;
	}
	if (!thread || thread->is_held)
		return 0;
	/* PAPI calls read(), and a START or STOP must not become a point of cancellation. */
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	thread->is_held = true;
	valid = read_sets(thread, values);
	thread->is_held = false;
	pthread_setcancelstate(cancel_state, NULL);
	return valid;
}

static void finish(void *state)
{
	struct thread *thread = state;

	profi_lock();
	for (struct set *set = thread->sets; set < thread->sets + thread->set_count; set++)
		if (set->counters)
			close_set(set);
	if (thread->has_entered)
		profi_papi_leave();
	profi_unlock();
	own = NULL;
	free(thread);
}

static void yield_set(struct set *set, const char *call)
{
	PROFI_GUARDED();
	const struct profi_phrase why = profi_phrase_of(
		"prof stopped counting it on a thread, to make way for the program's %s", call);

	for (uint32_t left = set->counters; left; left &= left - 1)
		profi_counter_unavailable(first_of(left), why.text);
	close_set(set);
}

void profi_papi_yield(int component, const char *call)
{
	bool is_all = component == PROFI_PAPI_ALL_COMPONENTS;

	for (unsigned i = 0; own && i < own->set_count; i++)
		if (own->sets[i].counters && (is_all || own->sets[i].component == component))
			yield_set(&own->sets[i], call);
	if (own && is_all)
		own->has_entered = false;
}

/*
 * A child may go on with the PAPI that the program initialised. A set of prof's must not be running
 * there: it would be in the way, and to stop it would stop the parent's counters.
 */
static void before_fork(void)
{
	PROFI_GUARDED();
	long long raw[PROFI_MAX_COUNTERS];

	if (!own || !profi_papi_is_shared())
		return;
	own->is_held = true;
	for (struct set *set = own->sets; set < own->sets + own->set_count; set++) {
		int error = set->counters ? profi_papi.stop(set->number, raw) : PAPI_OK;

		if (error)
			drop_set(set, error);
		take_values(own, set, raw, own->earlier);
	}
}

static void in_parent(void)
{
	PROFI_GUARDED();

	if (!own || !own->is_held)
		return;
	own->is_held = false;
	for (struct set *set = own->sets; set < own->sets + own->set_count; set++)
		if (set->counters)
			start_set(set);
}

static void in_child(void)
{
	own = NULL;
	profi_papi_forget_turn();
}

static const char *set_up(const char *list, const char *flops)
{
	const char *failure;

	excuse_allocations(true);
	failure = profi_papi_share(list, flops);
	excuse_allocations(false);
	if (!failure && pthread_atfork(before_fork, in_parent, in_child) != 0)
		return "there was no memory for a handler of forks";
	return failure;
}

/* False if called from inside itself. */
static bool prepare(const char *list, const char *flops)
{
	static __thread volatile bool is_inside;

	if (is_inside)
		return false;
	is_inside = true;
	if (profi_papi_take_turn()) {
		if (PROFI_LOAD(obstacle) == unfinished)
			PROF_IMPL_STORE(obstacle, set_up(list, flops));
		profi_papi_end_turn();
	}
	is_inside = false;
	return true;
}

static void start(const char *const *wanted, unsigned wanted_count)
{
	const char *failure = PROFI_LOAD(obstacle);

	names = wanted;
	count = wanted_count;
	if (failure)
		refuse_all(failure);
}

const struct profi_counter_source profi_counter_source = {prepare, start, read_counters, finish};
