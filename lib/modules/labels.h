/* SPDX-License-Identifier: MIT */
/*
 * Events for the texts of another tool's annotations. Programs that were written for a timeline
 * often put a step number in each text, so there is a limit, past which texts share an event.
 */
#ifndef PROFI_LABELS_H
#define PROFI_LABELS_H

#include "base/sites.h"

/* A text in a domain, which keeps equal texts apart. A domain is a label too. */
struct profi_label {
	struct profi_site site; /* its scope is the domain, or NULL */
	prof_event_t event;     /* 0 for a domain */
	uint32_t number;        /* from 1 up */
	const struct profi_label *older;
	uint64_t open_spans; /* for a tool that has them */
};

/* One for each tool, and one more for its domains. */
struct profi_labels {
	const char *tool;       /* for messages */
	const char *class_name; /* NULL if these are domains */
	const char *others;     /* the text that stands for all that are past the limit */
	bool interleaves;       /* see PROFI_INTERLEAVES */

	/* May be NULL. How much of a text is its name, if the rest differs in every call; or 0. */
	size_t (*name_length)(const char *text);

	const struct profi_label *newest; /* an acquiring load may walk the list with no lock */
	uint32_t count;
};

/*
 * The same text always gives the same label, which lasts, and whose event is named "domain:text".
 * An empty text or none is "(unnamed)". NULL after a problem has been reported.
 */
struct profi_label *profi_label(struct profi_labels *labels, const struct profi_label *domain,
				const char *text);

/* Reports that problem, and gives NULL. */
void *profi_labels_lack_memory(const struct profi_labels *labels);

static inline prof_event_t profi_event_of(const struct profi_label *label)
{
	return label ? label->event : 0;
}

#endif
