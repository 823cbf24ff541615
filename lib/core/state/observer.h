/* SPDX-License-Identifier: MIT */
/*
 * How the core tells services and modules what happens, without knowing any of them. Those of a
 * feature are added as the library is loaded, and return at once unless they were asked for.
 */
#ifndef PROFI_OBSERVER_H
#define PROFI_OBSERVER_H

#include <prof.h>

#include <stdbool.h>

struct profi_caller;
struct profi_chunk;
struct profi_device_work;
struct profi_link;
struct profi_log;
struct profi_message;
struct profi_node;
struct profi_profile;
struct profi_ticket;

/* Each member may be NULL. Those with an int give 0 or a negative errno value. */
struct profi_observer {
	/* The life of the process, without the lock. */
	void (*load)(void); /* before any setting is known */
	/*
	 * On each thread that is about to start prof: for work that needs the loader, under whose
	 * lock a constructor may be waiting for prof. False if called from inside that work.
	 */
	bool (*prepare)(void);
	void (*after_reset)(void); /* on the thread that called prof_reset */
	int (*drain)(bool wait); /* charges device work that has ended; with wait, all that will */
	void (*before_report)(void); /* on a thread that is about to take a whole snapshot */
	void (*heartbeat)(void);     /* the process is still there; on any thread, and no lock */
	void (*exit_unmerged)(void); /* the process exits, and no job has taken its profile */
	void (*finish)(void);        /* at exit, before the last snapshot */
	/* Adds to a snapshot that is for a report, what takes too long for one that is not. */
	int (*annotate)(struct profi_profile *profile);
	bool (*has_work)(void);      /* annotate needs a report, though nothing was recorded here */
	void (*loaded)(void);        /* libraries have been */
	void (*unloaded)(void);      /* a library has been; leaves came before, with NULL */
	void (*thread_begins)(void); /* on a new thread, if follow_threads is set */
	/* To write files, over the link if any. The snapshot is empty if no report needs one. */
	void (*conclude)(struct profi_profile *snapshot, struct profi_link *link);

	/* The same, with the lock. */
	void (*configure)(void);    /* the settings are fixed, and the clock does not run yet */
	void (*start)(void);        /* it runs and the main log exists, but nothing records */
	void (*stay_off)(void);     /* in place of those two, if prof is disabled */
	void (*new_origin)(void);   /* before either: the run is taken to begin now */
	void (*leave_parent)(void); /* first thing in the child of a fork: stop sharing memory */
	void (*after_fork)(void);   /* next, before the core forgets its parent's record */
	void (*reset)(void);        /* also after after_fork */
	int (*collect)(struct profi_profile *profile); /* adds to a whole snapshot */
	void (*unlock)(void);                          /* as the lock is let go */

	/* Threads, with the lock. */
	void (*new_log)(struct profi_log *log); /* before anything records in it */
	/* Exited threads have recorded the earlier profile, plus the latest unless it is NULL. */
	void (*retire)(const struct profi_profile *earlier, const struct profi_profile *latest,
		       uint64_t thread_number);
	void (*device)(const struct profi_ticket *ticket, const struct profi_device_work *work,
		       bool is_refund);
	/* What a counter gained in an open call, up to before_report. False if it is not known. */
	bool (*read_open)(const struct profi_log *log, const struct profi_node *node,
			  unsigned counter, uint64_t *amount);

	/* On the log's thread, without the lock. */
	void (*catch_up)(struct profi_log *log); /* before it first records, and after any notice */
	void (*child_starts)(void); /* in the child of a fork, at least for its first call */
	/* Now and then, while a thread other than the main one records outside any event or place.
	 */
	void (*works_alone)(struct profi_log *log);
	/* If there are counters: it begins or ends work at a place. The guest is set for both. */
	void (*visits_place)(struct profi_log *log, bool begins);
	void (*thread_ends)(struct profi_log *log); /* its calls have been closed */
	/*
	 * It has unread samples, and is about to leave an event, a place or a stage. With NULL, on
	 * any thread and perhaps with the lock, all threads are, or a pause begins or ends.
	 */
	void (*leaves)(struct profi_log *log);
	/* Figures for the innermost call's event, from that place in the code. They last. Or NULL.
	 */
	struct profi_caller *(*new_caller)(struct profi_log *log, uintptr_t return_address);

	/*
	 * The same, once the log has a timeline, with the very ticks that go into the profile.
	 * begin comes before each START that is not inline, of which a node's first is one. To
	 * hear of the ends of those that are, it sets PROFI_KEY_OBSERVED.
	 */
	void (*begin)(struct profi_log *log, struct profi_node *node);
	/* After the call has left the stack. One that is aside took no time from those below. */
	void (*end)(struct profi_log *log, struct profi_node *node, uint64_t start, uint64_t ticks,
		    bool is_aside);
	/* What an open call has moved. */
	void (*message)(struct profi_log *log, const struct profi_node *node,
			const struct profi_message *message);
	/* After a visit to a stage. The start is 0 if the thread only followed the main one. */
	void (*stage)(struct profi_log *log, prof_stage_t left, uint64_t start, uint64_t ticks);
	/*
	 * A short way to stop the innermost call and tell of its end, if no other observer has an
	 * end. Its only other mark may be for work, which profi_end_work() can record. NULL on
	 * failure.
	 */
	const void *(*try_stop)(struct prof_impl_log *self);

	/* The chunks of an arena that is shared, for the one observer that has made it so. */
	struct profi_chunk *(*take_chunk)(size_t size); /* a zeroed one that was kept, or NULL */
	void (*share_chunk)(struct profi_chunk *chunk);
	void (*keep_chunk)(struct profi_chunk *chunk); /* in place of unmapping it */
};

#define PROFI_MAX_OBSERVERS 31

extern struct profi_observers {
	const struct profi_observer *all[PROFI_MAX_OBSERVERS + 1]; /* ends with NULL */
	/* Set at the start. */
	bool hear_calls;
	bool follow_threads;                                 /* or earlier */
	const void *(*try_stop)(struct prof_impl_log *self); /* or NULL */
} profi_observers PROF_IMPL_HIDDEN;

/* For good, and on any thread. One that hears calls must be added by the start. 0 or -ENOSPC. */
int profi_observe(const struct profi_observer *observer);

/* NOLINTBEGIN(bugprone-macro-parentheses): these are names and lists of arguments */
#define PROFI_EACH_OBSERVER(each, member)                                            \
	for (const struct profi_observer *each, *const *next_ = profi_observers.all; \
	     (each = __atomic_load_n(next_, __ATOMIC_ACQUIRE)); next_++)             \
		if (each->member)

#define PROFI_TELL(member, arguments)                  \
	do {                                           \
		PROFI_EACH_OBSERVER (observer, member) \
			observer->member arguments;    \
	} while (0)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Tells all to drain, and gives the first error. No lock may be held. */
int profi_drain(bool wait);

#endif
