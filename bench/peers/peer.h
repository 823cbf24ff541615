/* SPDX-License-Identifier: MIT */
/*
 * prof's macros in a peer's terms. The peer's header gives peer_event_t, peer_event(), peer_start()
 * and peer_stop(), and PEER_SITE(), which turns a literal into an event.
 */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#define PROF_DISABLE
#include <prof.h>

#undef PROF_START
#undef PROF_STOP
#undef PROF_SCOPE
#undef PROF_FUNCTION
#undef PROF_EVENT_START
#undef PROF_EVENT_STOP
#undef prof_event

#define prof_event_t peer_event_t
#define prof_event peer_event
#define PROF_EVENT_START peer_start
#define PROF_EVENT_STOP peer_stop
#define PROF_START(name) peer_start(PEER_SITE(name))
#define PROF_STOP(name) peer_stop(PEER_SITE(name))
#define PROF_SCOPE(name) PEER_SCOPE(scope, name)
#define PROF_FUNCTION() PEER_SCOPE(function_scope, __func__)

#define PEER_SCOPE(variable, name)                                                   \
	peer_event_t variable __attribute__((cleanup(end_scope))) = PEER_SITE(name); \
	peer_start(variable)

/* One lookup serves both ends. */
#define PAIR_BY_NAME(name)                             \
	do {                                           \
		peer_event_t event = peer_event(name); \
		peer_start(event);                     \
		peer_stop(event);                      \
	} while (0)

static inline void end_scope(const peer_event_t *event)
{
	peer_stop(*event);
}

#endif
