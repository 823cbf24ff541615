/* SPDX-License-Identifier: MIT */
/* What the searches for each kind of finding share. */
#ifndef PROFI_FINDINGS_SEARCH_H
#define PROFI_FINDINGS_SEARCH_H

#include "analysis/findings/finding.h"
#include "analysis/order.h"
#include "base/phrase.h"
#include "base/units.h"

struct profi_search {
	const struct profi_order *order;
	double run_ns;   /* less its pauses */
	double least_ns; /* a smaller saving is not worth a finding */
	struct profi_findings *found;
};

/* Each looks for the kinds that its file names. */
void profi_search_ranks(struct profi_search *search);
void profi_search_threads(struct profi_search *search);
void profi_search_messages(struct profi_search *search);
void profi_search_device(struct profi_search *search);
void profi_search_drift(struct profi_search *search);
void profi_search_timing(struct profi_search *search);

/* Begins a finding. Its cause is an event's row, a stage's, or NULL. */
struct profi_finding *profi_finding_add(struct profi_search *search, const char *kind,
					const struct profi_row *cause, double saves_ns);
__attribute__((format(printf, 2, 3))) void profi_finding_say(struct profi_finding *finding,
							     const char *format, ...);

/* Ends it, as in " Even shares would save about 450 ms (56.2% of the run)." */
void profi_finding_advise(const struct profi_search *search, struct profi_finding *finding,
			  const char *remedy);

/* An event in quotes, with its stage if the profile has several; or else a stage. */
struct profi_phrase profi_row_title(const struct profi_search *search, const struct profi_row *row);

/* How much of something an event accounts for; 0 if nothing. */
typedef double (*profi_measure)(const struct profi_search *search, const struct profi_row *row,
				const void *arg);

/* A cause shows in every event around it, and is the shortest of them. NULL if none has so much. */
const struct profi_row *profi_innermost(const struct profi_search *search, profi_measure measure,
					const void *arg, double least);

static inline double profi_larger(double a, double b)
{
	return a > b ? a : b;
}

static inline double profi_smaller(double a, double b)
{
	return a < b ? a : b;
}

static inline double profi_figure_of(const struct profi_row *row, enum profi_metric_id id)
{
	return (double)row->values[id].count;
}

static inline double profi_calls_per_thread(const struct profi_row *row)
{
	return profi_figure_of(row, PROFI_CALLS) /
	       (double)profi_max(row->values[PROFI_THREADS].count, 1);
}

static inline double profi_mean_call_ns(const struct profi_row *row)
{
	return profi_figure_of(row, PROFI_TIME) /
	       (double)profi_max(row->values[PROFI_CALLS].count, 1);
}

/* Those that could have been in the row's stage; at least 1. */
double profi_ranks_of(const struct profi_search *search, const struct profi_row *row);

bool profi_name_begins(const struct profi_search *search, const struct profi_row *row,
		       const char *start);

#endif
