/* SPDX-License-Identifier: MIT */
/* The parts of the archive that follow the life of the process. The build gives the list. */
#ifndef PROFI_SERVICES_H
#define PROFI_SERVICES_H

#include "core/state/mirror.h"
#include "profile/profile.h"

/* Each may be NULL. A service that was not asked for is called too, and returns at once. */
struct profi_service {
	void (*load)(void); /* as the library is loaded, before any setting is known */

	/* With the lock. */
	void (*start)(void);      /* the clock runs and the main log exists, but nothing records */
	void (*after_fork)(void); /* in the child, before the core forgets its parent's record */
	void (*reset)(void);      /* also after after_fork */
	int (*collect)(struct profi_profile *profile); /* adds to a whole snapshot */

	/* On the log's thread, without the lock. */
	void (*catch_up)(struct profi_log *log); /* before it first records, and after any notice */
	void (*thread_ends)(struct profi_log *log); /* its calls have been closed */

	/* Without the lock, and before the last snapshot is taken. */
	void (*finish)(void); /* at exit */

	/* Likewise, but after it, to write files. The snapshot is empty if no report needs one. */
	void (*conclude)(struct profi_profile *snapshot, struct profi_link *link); /* or no link */
};

/* Ends with NULL. */
extern const struct profi_service *const profi_services[] PROF_IMPL_HIDDEN;

#define PROFI_TELL_SERVICES(member, arguments)                                              \
	for (const struct profi_service *const *each = profi_services; *each; each++) {     \
		if ((*each)->member)                                                        \
			(*each)->member arguments; /* NOLINT(bugprone-macro-parentheses) */ \
	}

/* The public calls that services define. */
int profi_trace_objects(uint64_t first, uint64_t second, uint64_t third);
int profi_mark_thread(unsigned marks);
int profi_set_gauge(const char *name, double value);

#endif
