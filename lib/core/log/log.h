/* SPDX-License-Identifier: MIT */
/*
 * A thread's log, whole. Its owner writes it without a lock, and takes the registry's lock only to
 * clear it or to replace an array. Readers hold that lock, and load what the owner may be changing.
 */
#ifndef PROFI_LOG_H
#define PROFI_LOG_H

#include "core/log/index.h"
#include "core/log/node.h"
#include "core/log/partner.h"
#include "core/state/observer.h"
#include "core/state/registry.h"

enum {
	PROFI_MAX_DEPTH = 1 << 14,
	PROFI_MAX_NODES = 1 << 22,
	PROFI_MAX_SUBSCRIBERS = 16,
	PROFI_GUESS_BITS = 6,
	PROFI_RECENT_EVENTS = 256,
};

/* Messages by size and by peer, in a hash table that is at most half full. */
struct profi_tallies {
	struct profi_tally {
		uint64_t key; /* 0 in an empty slot */
		uint64_t messages;
		uint64_t bytes;
	} * slots;
	uint32_t capacity;
	uint32_t count;
	uint32_t peers;
};

/*
 * The root is timed like a call, for as long as the thread holds the stage rather than follows it.
 * Its children are the outermost events, and its open work is what was logged outside any.
 */
struct profi_stage_log {
	struct prof_impl_stage head;
	const struct profi_name *name;
	struct profi_stage_log *older;
	uint64_t permit; /* see cache.h */
	struct profi_device_sums *device;
	uint64_t pushes;
	uint64_t first_ticks;   /* 0 if the thread has only followed the main one here */
	uint64_t covered_ticks; /* inside events, in past visits */
	struct profi_node root;
};

/* Of an event whose calls have not all gone the usual way. */
struct profi_exceptions {
	prof_event_t event;
	bool was_skipped;    /* a STOP of it */
	uint64_t unrecorded; /* STARTs that were off or dropped, whose STOPs are no misuse */
};

/* The event whose name was last found at an address, and how often in a row. See by_name.h. */
struct profi_guess {
	const struct profi_name *event;
	uint64_t repeats;
};

/* Of stages or of annotations. Equal entries in a row are kept as one. */
struct profi_stack {
	struct profi_stack_entry {
		const struct profi_name *name;
		prof_event_t event;
		uint64_t repeats;
	} * entries;
	uint32_t depth;
	uint32_t capacity;
	uint64_t dropped;
};

struct profi_subscriber {
	uint64_t id;    /* these count up, and are never used again */
	uint32_t place; /* among the slots of a frame; a later subscriber may get the same */
	struct prof_hooks hooks;
};

/* A thread's own copy of the subscribers, oldest first, so that calling them takes no lock. */
struct profi_thread_hooks {
	bool want_events;
	bool running;                            /* a callback; what it records calls no hooks */
	uint64_t calling[PROFI_MAX_SUBSCRIBERS]; /* by place: the id that prof_unsubscribe waits on
						  */
	struct profi_node *ending; /* whose end callbacks run; NULL for a call that was dropped */
	int *errno_place;          /* the thread's own, which takes a call into libc to find */
	uint64_t subscriptions;
	uint32_t count;
	struct profi_subscriber subscribers[PROFI_MAX_SUBSCRIBERS];
};

/* What an open call keeps for the end callbacks. */
struct profi_hook_frame {
	uint64_t last_id; /* the newest subscriber that saw the begin; 0 if none did */
	const struct profi_name *stage;
	uint64_t slots[PROFI_MAX_SUBSCRIBERS];
};

/* cost.h explains it. */
struct profi_cost {
	uint64_t ticks; /* with the overhead of threads that had ended when this one began */
	uint64_t rare_ticks;
	uint64_t timings;
	uint32_t to_pass, gap, weight, reading_ticks;
};

struct profi_log {
	_Alignas(64) struct prof_impl_log head;

	const struct profi_names *names; /* of events, for the copies that have no registry */

	/* The registry as the owner last saw it. */
	uint64_t open_gate;
	bool paused;
	bool exited;
	bool has_ended;  /* its thread has run prof's destructor, and may yet record in another */
	bool is_watched; /* by an observer, which must see every START, so the gate stays closed */
	bool has_waited; /* for a round of destructors, before it closes events that are open */
	uint64_t notices;
	uint64_t resets;
	uint64_t switches;

	/* cache.h explains these. */
	uint64_t stage_gate, permits, void_permits;
	uint32_t evictions;
	bool has_evicted_open;

	struct profi_node *newest_node;
	struct profi_index events;     /* the newest node of each */
	struct profi_index paths;      /* all other nodes, but for guests and roots */
	struct profi_index guests;     /* by place */
	struct profi_index stages;     /* struct profi_stage_log */
	struct profi_index exceptions; /* by event */
	uint64_t unrecorded;           /* STARTs for which there was no room there */
	struct profi_used {
		struct profi_node **nodes;
		uint32_t count, capacity;
		bool is_whole;
	} used;              /* see changes.h */
	bool has_overlapped; /* or folded: the open calls need not be the innermost's ancestors */
	bool has_folded;

	struct profi_orphan *orphans, *spare_orphans; /* the first in the order of the stack */
	struct profi_debt *spare_debts;
	uint64_t orphan_groups;

	struct profi_node *guest; /* NULL unless it works at a place inside an event */
	const struct profi_place *place;
	struct profi_node *listed; /* see struct profi_sharing */
	/* Until when each reason to tell the walls early has used up its share of the time. */
	uint64_t calls_paid_ticks, settling_paid_ticks;

	struct profi_stage_log *newest_stage;
	struct profi_stack stage_stack;
	struct profi_stack attributes;
	struct profi_tallies tallies;
	struct profi_partner partner;
	struct profi_cost cost;
	void *hook_states[PROFI_MAX_SUBSCRIBERS]; /* by place, for services that subscribe */

	/* The heads of the lists when the file behind the arena stopped growing, as later items may
	 * lie outside it. */
	struct profi_node *last_shared_node;
	struct profi_stage_log *last_shared_stage;

	struct profi_guess guesses[1 << PROFI_GUESS_BITS];
	const struct profi_name *recent_events[PROFI_RECENT_EVENTS]; /* by hash */
	uint64_t random;
	uint32_t marks; /* PROF_THREAD_* */

	/* From here on, a log keeps its fields when it passes to another thread. */
	struct profi_arena arena; /* of the log itself, and all that the fields above point to */
	struct profi_log *next;
	uint64_t tickets; /* open ones, which point into the arena; any thread changes it */
	uint64_t thread_number;
	pid_t thread_id;
	struct profi_timeline *timeline; /* set by an observer that is to hear of calls */
	struct profi_thread_hooks hooks;
	struct profi_log *next_exited; /* NULL unless it is in the ring of those to be used again */
};

/* Each of the two begins with its inline part. */
static inline struct profi_log *profi_log_of(struct prof_impl_log *head)
{
	return (struct profi_log *)head;
}

static inline struct profi_stage_log *profi_stage_of(struct prof_impl_stage *head)
{
	return (struct profi_stage_log *)head;
}

static inline struct profi_node *profi_top(const struct profi_log *log)
{
	return profi_node_of(PROFI_LOAD(log->head.top));
}

static inline bool profi_has_unread_samples(const struct prof_impl_samples *samples)
{
	return samples && samples->written &&
	       __atomic_load_n(samples->written, __ATOMIC_RELAXED) !=
		       __atomic_load_n(&samples->read, __ATOMIC_ACQUIRE);
}

static inline bool profi_is_of_event(const void *node, const void *event)
{
	return ((const struct profi_node *)node)->event == event;
}

/* NULL if there is none. The others follow by same_event. For the owner, or with the lock. */
static inline struct profi_node *profi_newest_node_of(const struct profi_log *log,
						      const struct profi_name *event)
{
	return profi_index_find(&log->events, event->hash, profi_is_of_event, event);
}

/* NULL unless the thread has been in the stage. For the owner, or with the lock. */
struct profi_stage_log *profi_find_stage_log(const struct profi_log *log,
					     const struct profi_name *stage);

/* NULL if the event has none. The second makes them, and gives NULL only without memory. */
struct profi_exceptions *profi_find_exceptions(const struct profi_log *log, prof_event_t event);
struct profi_exceptions *profi_need_exceptions(struct profi_log *log, prof_event_t event);

/* So many STOPs of the event will find no call, and that is no misuse. */
void profi_excuse_stops(struct profi_log *log, prof_event_t event, uint64_t stops);

/* Before the thread leaves an event, a place or a stage. */
static inline void profi_before_leaving(struct profi_log *log)
{
	if (PROF_IMPL_UNLIKELY(profi_has_unread_samples(log->head.samples)))
		PROFI_TELL(leaves, (log));
}

/* At the start. The handler gets the log of each thread that exits with one. */
int profi_own_log_start(void (*thread_exits)(void *log));

/* NULL if the calling thread has not recorded yet. */
struct profi_log *profi_own_log(void);
void profi_set_own_log(struct profi_log *log);

/* Makes every thread look at the registry before it records anything more. */
void profi_notify(void);

/* Takes time that prof has just spent out of the thread's open calls. */
void profi_skip_time(struct profi_log *log, uint64_t ticks);

/* Makes the owner's next call catch up. */
static inline void profi_log_fall_behind(struct profi_log *log)
{
	log->open_gate = UINT64_MAX;
	PROF_IMPL_STORE(log->head.gate, 0);
}

#endif
