/* SPDX-License-Identifier: MIT */
/* What to read, and whom to tell about it. The readers print nothing themselves. */
#ifndef PROFI_SOURCE_H
#define PROFI_SOURCE_H

#include "base/phrase.h"

/* The hooks are called on the caller's thread, with one printable line that has no newline. */
struct profi_read_options {
	const char *run_prefix; /* of the id of a live folder's run; NULL for the newest */
	const char *run_option; /* what remarks call the user's way to give that prefix */
	__attribute__((format(printf, 1, 2))) void (*complain)(const char *format, ...);
	void (*show_progress)(const char *text); /* NULL once the wait is over */
};

struct profi_source {
	const char *path;
	const struct profi_read_options *options;
};

/* Complains with the path in front. Users' text must come through profi_show(). */
__attribute__((format(printf, 2, 3))) void profi_remark(const struct profi_source *source,
							const char *format, ...);

#endif
