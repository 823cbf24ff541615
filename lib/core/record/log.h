/* SPDX-License-Identifier: MIT */
/*
 * A thread's log, whole. Its owner writes it without a lock, and takes the registry's lock only to
 * clear it or to replace an array. Readers hold that lock, and load what the owner may be changing.
 */
#ifndef PROFI_LOG_H
#define PROFI_LOG_H

#include "core/record/charges.h"
#include "core/record/partner.h"
#include "core/record/usual_stop.h"
#include "core/state/observer.h"
#include "core/state/places.h"
#include "core/state/registry.h"
#include "profile/course.h"

enum {
	PROFI_MAX_DEPTH = 1 << 14,
	PROFI_MAX_NODES = 1 << 22,
	PROFI_MAX_SUBSCRIBERS = 16,
};

/* In a node's key: STOP must go through the library. */
#define PROFI_KEY_SLOW 0x40000000U

/* In a node's key: a module has counted something in the open call. */
#define PROFI_KEY_COUNTS 0x20000000U

/* In a node's key, for good: STOP must tell the observers. */
#define PROFI_KEY_OBSERVED 0x10000000U

/* In a node's key: it is timed in full for now, and an overhead budget is told of each call. */
#define PROFI_KEY_BUDGETED 0x08000000U

/* Of an MPI call's node: one for each role and size. samples.h explains it. */
struct profi_wait_log {
	struct profi_wait_log *older;
	uint64_t next_call; /* the number of the next one to sample, from 0 */
	struct profi_wait_sample sample;
};

/* In a stage's root, the total is the stage's, and what is open was counted outside events. */
struct profi_counts {
	uint32_t marked; /* a bit for each open count that is in use */
	uint64_t open[PROFI_COUNT_KINDS];
	uint64_t total[PROFI_COUNT_KINDS];
	struct profi_wait_log *latest_sampling, *newest_sampling;
};

/* Device work. Any thread adds to it, under the lock. In a stage's root, that outside events. */
struct profi_device_sums {
	uint64_t sequence; /* odd during a change, for a reader in another process */
	uint64_t calls;
	uint64_t ns;
	uint64_t queued_ns;
	uint64_t bytes;
	uint64_t transfer_ns;
	double flops;
};

/* A node's course, in ticks. Under the node's sequence. progress.c explains it. */
struct profi_progress {
	uint64_t calls, total_ticks, moment; /* the node's, at the last update */
	struct profi_course course;
};

/* Over a node's finished calls. A time is in ticks, and a real is whole and may be negative. */
struct profi_node_figures {
	int64_t values[PROFI_NODE_KINDS];
	struct profi_progress *progress; /* NULL until the node has had time enough */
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

/* The buckets that a node has needed so far. A wider copy replaces it. */
struct profi_window {
	uint32_t first;
	uint32_t length;
	uint64_t counts[];
};

/* Doubles, but for calls. Sums of distances from the first call keep the deviation exact. */
struct profi_flops {
	uint64_t total;
	uint64_t calls; /* that logged any work */
	uint64_t first;
	uint64_t distances;
	uint64_t squares;
};

enum {
	PROFI_BURST = 4
};

/* What an overhead budget keeps for a node. budget.c explains it. */
struct profi_estimate {
	/* For readers, under the node's sequence. */
	uint64_t gap;           /* untimed calls that no burst has stood for yet, with the skips */
	uint64_t untimed_calls; /* the earlier ones, which are in the node's times */
	uint64_t hidden_ticks;  /* estimates for nested events, still in an estimated self time */
	uint64_t self_mean;     /* a double: ticks of recent calls, less those timed inside them */
	uint64_t variance;      /* a double: of the node's total ticks */
	bool has_estimated_child;

	bool is_exempt;
	bool is_over_budget;
	uint32_t timed_calls; /* in this burst or window */
	uint32_t slow_windows;
	uint64_t window_ticks;
	struct profi_timed_call {
		uint64_t ticks, self_ticks;
	} burst[PROFI_BURST];
	uint64_t last_ticks;   /* when the gap began */
	double mean_ticks;     /* of recent calls */
	double unused_ticks;   /* that have passed, and that no estimate has claimed */
	double owed_ticks;     /* that were estimated, but could not be claimed yet */
	double deferred_ticks; /* owed only if the calls become short again soon */
};

/* What a node keeps once its event is shared. Under the node's sequence. wall.c explains it. */
struct profi_sharing {
	struct profi_wall *walls[PROFI_WALL_LEVELS];
	struct profi_overlap overlaps[PROFI_WALL_LEVELS];
	uint64_t told_ticks;  /* the part of the node's total that is in the walls */
	uint64_t since_ticks; /* when the calls that are not began, at the earliest; 0 if unknown */
	uint64_t refused_ticks; /* of the first of those, if it began just then; or 0 */
	bool may_overlap;       /* its own calls may, as spans do */
	bool is_listed;
	struct profi_node *next_listed; /* among those that may have calls to tell of */
};

/*
 * A guest is a node with a parent and no event. While a thread works at another's place, it is the
 * bottom of the stack in place of the stage's root, and gathers the work for its ancestors. Those
 * copy the place's path, and are not open. tree.c explains folded nodes and markers.
 */
struct profi_node {
	_Alignas(64) struct prof_impl_node head;
	struct profi_node *parent; /* in the tree; a stage's root has none */
	struct profi_name *event;  /* NULL in a stage's root, and in a guest */
	uint64_t reentries;
	uint64_t open_reentries; /* those still to be stopped */

	/*
	 * After an overlap or a change of stage an open call lies on another frame than the one it
	 * began on, and covers that one only from this moment. Otherwise 0.
	 */
	uint64_t moved_ticks;

	struct profi_flops flops;
	uint64_t bytes;
	uint32_t zeroings_asked; /* by prof_zero_flops on any thread; the flops are void ... */
	uint32_t zeroings_done;  /* ... until the owner has caught up */

	/* What this thread has done for another's calls. Its other work goes in the usual sums. */
	uint64_t credit_flops;    /* a double */
	uint32_t credit_zeroings; /* they are void unless this is what has been asked */

	uint32_t call_reentries; /* those of the open call */
	struct profi_counts *counts;
	struct profi_device_sums *device;
	struct profi_counter_sum *counters; /* one for each counter */
	struct profi_node_figures *figures;
	struct profi_estimate *estimate;
	struct profi_sharing *sharing;
	struct profi_hook_frame *hook_frame;
	struct profi_timeline_frame *timeline_frame; /* the observer's own, as is the cost */
	struct profi_node *older;                    /* all nodes of the log */
	struct profi_node *same_event;               /* those of one event */
	union {
		struct profi_node
			*marker; /* of a folded node: where the tree shows its latest call */
		struct profi_node
			*fallback; /* of another: NULL unless it is for calls on an orphan */
	};
	prof_place_t place; /* 0 until it is asked for */
	int32_t file;       /* of the START that made the node, among the registry's texts; or 0 */
	int32_t line;
	uint32_t number; /* in order of creation, from 0 */
	uint32_t timeline_cost;
	uint16_t depth;
	bool has_credit;
	bool is_grafted; /* its time is not its parent's thread's */
	bool is_partial; /* any thread sets it, under the lock */
	bool is_timed;   /* a call has been prepared for it */
	bool is_torn;    /* only in a copy that was made from a live file */
	bool is_folded;  /* it adds to its event's row, and is not in the tree */
	bool is_marker;  /* it is in the tree, and has no row */
	bool is_orphan;  /* orphans.c explains these two */
	bool was_skipped;
};

_Static_assert(sizeof(struct profi_node) <= 6 * 64, "most of a large log is nodes");

/*
 * The root is timed like a call, for as long as the thread holds the stage rather than follows it.
 * Its children are the outermost events, and its open work is what was logged outside any.
 */
struct profi_stage_log {
	struct prof_impl_stage head;
	const struct profi_name *name;
	struct profi_stage_log *older;
	struct profi_device_sums *device;
	uint64_t pushes;
	uint64_t first_ticks;   /* 0 if the thread has only followed the main one here */
	uint64_t covered_ticks; /* inside events, in past visits */
	struct profi_node root;
};

struct profi_slot {
	struct profi_node *nodes;
	uint64_t unrecorded;   /* STARTs that were off or dropped, whose STOPs are no misuse */
	bool was_skipped;      /* a STOP of the event */
	prof_event_t follower; /* the next event to be started by name, last time */
	const struct profi_name *guess; /* the same, if it was also the time before */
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

	/* The registry as the owner last saw it. */
	uint32_t open_gate;
	bool paused;
	bool exited;
	bool has_ended;  /* its thread has run prof's destructor, and may yet record in another */
	bool is_watched; /* by an observer, which must see every START, so the gate stays closed */
	bool has_waited; /* for a round of destructors, before it closes events that are open */
	uint64_t notices;
	uint64_t resets;
	uint64_t switches;

	uint32_t slot_count; /* the length of slots and of head.cache */
	prof_event_t last_named;
	struct profi_slot *slots;
	uint64_t slotless_starts;

	struct profi_node *newest_node;
	/* By path, all but the newest node of each event; at most half full. */
	struct profi_node **index;
	uint32_t index_size, index_count;
	bool has_overlapped; /* or folded: the open calls need not be the innermost's ancestors */
	bool has_folded;

	struct profi_orphan *orphans, *spare_orphans; /* the first in the order of the stack */
	struct profi_debt *spare_debts;
	uint64_t orphan_groups;

	struct profi_node *guest; /* NULL unless it works at a place inside an event */
	const struct profi_place *place;
	struct profi_node **guests; /* by the id of a place */
	uint32_t guest_count;
	struct profi_node *listed; /* see struct profi_sharing */
	/* Until when each reason to tell the walls early has used up its share of the time. */
	uint64_t calls_paid_ticks, settling_paid_ticks;

	uint32_t stage_count;
	struct profi_stage_log **stages; /* by id */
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

/* Each of the three begins with its inline part. */
static inline struct profi_log *profi_log_of(struct prof_impl_log *head)
{
	return (struct profi_log *)head;
}

static inline struct profi_node *profi_node_of(struct prof_impl_node *head)
{
	return (struct profi_node *)head;
}

static inline struct profi_stage_log *profi_stage_of(struct prof_impl_stage *head)
{
	return (struct profi_stage_log *)head;
}

static inline struct profi_node *profi_top(const struct profi_log *log)
{
	return profi_node_of(PROFI_LOAD(log->head.top));
}

static inline struct profi_node *profi_below(const struct profi_node *node)
{
	return profi_node_of(PROFI_LOAD(node->head.below));
}

/* What started on an orphan moves out from under it, once its STOP is known to have been skipped.
 */
static inline struct profi_node *profi_parent(const struct profi_node *node)
{
	return PROFI_LOAD(node->parent->was_skipped) && !node->is_folded && node->fallback
		       ? node->fallback
		       : node->parent;
}

/* The nearest ancestor that has an event, or else the stage's root. */
static inline struct profi_node *profi_caller(const struct profi_node *node)
{
	struct profi_node *parent = profi_parent(node);

	return parent->event || !parent->parent ? parent : parent->parent;
}

/* NULL until the node's second call. */
static inline struct profi_window *profi_window_of(const struct profi_node *node)
{
	return (struct profi_window *)PROFI_LOAD(node->head.window);
}

/* For the log's own thread. NULL if the event is not open there. */
static inline struct profi_node *profi_open_node(const struct profi_log *log, prof_event_t event)
{
	struct prof_impl_node *head;

	if ((uint32_t)event >= log->slot_count)
		return NULL;
	head = log->head.cache[event];
	return head->start_ticks ? profi_node_of(head) : NULL;
}

/* For how long an open call is known to have covered the frame below it. */
static inline uint64_t profi_covered_ticks(const struct profi_node *node, uint64_t now)
{
	if (node->head.skips)
		return 0;
	return profi_since(now, node->moved_ticks ? node->moved_ticks : node->head.start_ticks);
}

/* Lays an open call on another frame. */
static inline void profi_node_move(struct profi_node *node, struct profi_node *below, uint64_t now)
{
	node->head.key |= PROFI_KEY_SLOW;
	PROF_IMPL_STORE(node->moved_ticks, now);
	PROF_IMPL_STORE(node->head.below, &below->head);
}

/* Before the thread leaves an event, a place or a stage. */
static inline void profi_before_leaving(struct profi_log *log)
{
	if (PROF_IMPL_UNLIKELY(profi_has_unread_samples(log->head.samples)))
		PROFI_TELL(leaves, (log));
}

/* What the cache holds for an event with no node: it is closed, and lies on nothing. */
extern struct profi_node profi_no_node PROF_IMPL_HIDDEN;

/* At the start. The handler gets the log of each thread that exits with one. */
int profi_own_log_start(void (*thread_exits)(void *log));

/* NULL if the calling thread has not recorded yet. */
struct profi_log *profi_own_log(void);
void profi_set_own_log(struct profi_log *log);

bool profi_log_add_slots(struct profi_log *log, prof_event_t event);

/* Makes the window hold the bucket. False, and a problem, without memory. */
bool profi_widen_window(struct profi_log *log, struct profi_node *node, uint32_t bucket);

/* Makes every thread look at the registry before it records anything more. */
void profi_notify(void);

/* Takes time that prof has just spent out of the thread's open calls. */
void profi_skip_time(struct profi_log *log, uint64_t ticks);

/* Makes the owner's next call catch up. */
static inline void profi_log_fall_behind(struct profi_log *log)
{
	log->open_gate = UINT32_MAX;
	PROF_IMPL_STORE(log->head.gate, 0);
}

#endif
