/* SPDX-License-Identifier: MIT */
/* libpapi, loaded at run time so that programs need not link it. */
#ifndef PROFI_PAPI_LIBRARY_H
#define PROFI_PAPI_LIBRARY_H

#include <papi.h>
#include <stdbool.h>

#define PROFI_PAPI_CALLS(X)       \
	X(add_event)              \
	X(add_events)             \
	X(add_named_event)        \
	X(cleanup_eventset)       \
	X(create_eventset)        \
	X(destroy_eventset)       \
	X(event_name_to_code)     \
	X(get_component_info)     \
	X(get_event_component)    \
	X(get_eventset_component) \
	X(is_initialized)         \
	X(library_init)           \
	X(num_components)         \
	X(query_event)            \
	X(query_named_event)      \
	X(read)                   \
	X(register_thread)        \
	X(remove_event)           \
	X(start)                  \
	X(stop)                   \
	X(strerror)               \
	X(thread_id)              \
	X(thread_init)            \
	X(unregister_thread)

struct profi_papi_calls {
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a member's name */
#define MEMBER(name) __typeof__(PAPI_##name) *name;
	PROFI_PAPI_CALLS(MEMBER)
#undef MEMBER
};

extern struct profi_papi_calls profi_papi;

/* Whether the process has a libpapi. */
bool profi_papi_is_loaded(void);

/*
 * To load or initialise PAPI takes the loader's lock, which a thread holds while a constructor
 * calls prof. So threads take turns at it without prof's lock, and none waits for good: false if it
 * gave up. The last is for the child of a fork.
 */
bool profi_papi_take_turn(void);
void profi_papi_end_turn(void);
void profi_papi_forget_turn(void);

/* These need the turn. A text says why one failed, and lasts. */
const char *profi_papi_load(void);
const char *profi_papi_initialize(void);

/* Some components, as those for GPUs, load their libraries when they first hear of an event. */
void profi_papi_wake_components(const char *list);

/* Stops a set if it runs, and destroys it. Does nothing if there is no such set. */
void profi_papi_discard(int set);

bool profi_papi_is_sde(int component);
const char *profi_papi_error_text(int error);

/* Each reports a counter as unavailable: PAPI does not know its name, or refused to count it. */
void profi_papi_explain_name(unsigned counter, const char *name, int error);
void profi_papi_explain_refusal(unsigned counter, int component, int error);

#endif
