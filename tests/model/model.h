/* SPDX-License-Identifier: MIT */
/*
 * What prof(7) says that a sequence of calls means, with no thought for speed. The model lists
 * every call, and hands out each nanosecond and flop as it comes; a figure is a sum over the list.
 */
#ifndef TESTS_MODEL_MODEL_H
#define TESTS_MODEL_MODEL_H

#include "support/test.h"

enum {
	EVENTS = 6,
	STAGES = 3,  /* the first is main */
	THREADS = 4, /* alive at once; the first is the main thread */
	CLASSES = 2,
	PATTERNS = 5,
	MAX_STEPS = 400,
	MAX_LIVES = THREADS + MAX_STEPS,
	MAX_CALLS = 1 << 17,
	ANY = -1,
};

extern const char *const event_names[EVENTS], *const stage_names[STAGES];
extern const char *const class_names[CLASSES], *const patterns[PATTERNS];

/* clang-format off */
#define ACTIONS(X) \
	X(SPEND) X(START) X(STOP) X(FLOPS) X(BYTES) X(ZERO_FLOPS) X(PUSH) X(POP) \
	X(PAUSE) X(RESUME) X(SET_CLASS) X(SWITCH_EVENTS) X(SWITCH_CLASS) X(RESET) \
	X(EXIT_THREAD) X(LOOP) X(COMPARE)
/* clang-format on */

enum action {
#define ACTION_ID(name) DO_##name,
	ACTIONS(ACTION_ID)
#undef ACTION_ID
	ACTION_COUNT
};

enum naming {
	BY_LITERAL,
	BY_STRING,
	BY_HANDLE,
	NAMINGS
};

/* Any sequence of steps has a meaning. */
struct step {
	enum action action;
	int thread;
	int subject; /* an event, a stage or a pattern */
	enum naming naming;
	int64_t amount; /* nanoseconds, work, a class, whether to switch on, or a loop's rounds */
};

struct call {
	int life; /* of its thread: one that has exited comes back as another */
	int stage, event;
	char path[2 * EVENTS + 1]; /* a digit for the stage and the name, of each from the root */
	bool is_open, spans_reset, is_forgotten;
	int depth; /* re-entries that have not stopped */
	double reentries, ns, self_ns, flops, bytes;
	int left_by; /* 0, or a number for the STOP of an outer call that left it open */
	double kept_ns, kept_self_ns, kept_flops, kept_bytes; /* as they were at that STOP */
	bool has_held_calls;                                  /* that started since */
};

/* What a call that was left open has had as its own, and is another's if its STOP was skipped. */
struct loan {
	struct call *borrower;
	struct call *lender; /* NULL for the time and work outside events */
	struct share *share; /* of that, if it is */
	double ns, flops, bytes;
};

struct thread {
	int life;
	struct call *open[EVENTS]; /* in the order of their starts */
	int open_count;
	int unrecorded[EVENTS];
	int pushed[MAX_STEPS];
	int pushed_count;
	bool started_in_this_visit;
	bool was_skipped[EVENTS];
};

/* One life's share of one stage. */
struct share {
	double pushes, ns, self_ns, flops, bytes, outside_flops, outside_bytes;
	bool took_part;
};

enum misuse {
	STRAY_STOP,
	OVERLAP,
	LEFT_OPEN,
	BAD_FLOPS,
	BAD_BYTES,
	STRAY_POP,
	MISUSES
};

struct model {
	struct thread threads[THREADS];
	int lives;
	struct share shares[MAX_LIVES][STAGES];
	double elapsed_ns, paused_ns;
	double first_ns[STAGES];     /* when it was entered; infinite if it has not been */
	double first_use_ns[STAGES]; /* the same, but for returns to it that took no time */
	int pauses;
	struct step switches[MAX_STEPS];
	int switch_count;
	const char *classes[EVENTS];
	uint64_t misuses[MISUSES][EVENTS + 1]; /* the last are those of no event */
	size_t call_count;
	struct call *calls;
	size_t loan_count;
	struct loan *loans;
	int overlaps;
	bool has_moved_paths; /* from under a skipped call: test_clock_skips.c checks where to */
};

extern struct model model;

void model_begin(void);
void model_take(struct step step);
void model_end(void);

int model_stage(int thread);

/*
 * Whether to start the event, or with ANY to exit, would end a skipped call next to one that
 * another STOP left open. The manual does not say whose self time they had.
 */
bool model_skips_twice(int thread, int event);

#endif
