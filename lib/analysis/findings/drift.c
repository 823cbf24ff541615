/* SPDX-License-Identifier: MIT */
/* An event whose calls grow longer as the run goes on. */
#include "analysis/findings/search.h"

#define PROFI_DRIFT PROFI_FINDING_KIND("drift")

#define LEAST_CALLS 8 /* on each thread */
#define LEAST_GROWTH 1.5
#define SLACK 0.9 /* a quarter may be so much quicker than the one before */
#define LEAST_STAYING 0.8
#define END_SHARE 0.02 /* of the calls, from which the length at either end is taken */

enum {
	QUARTERS = 4
};

struct drift {
	double first_ns, last_ns; /* of a call; both are 0 unless there is a drift */
};

/* The mean call of the first few, or with a step of -1 of the last few. */
static double at_end(const struct profi_row *row, uint32_t from, int step)
{
	double few = END_SHARE * profi_figure_of(row, PROFI_CALLS),
	       threads = profi_figure_of(row, PROFI_THREADS);
	struct profi_course_bin sum = {0};

	few = PROFI_CALL_PARTS * (few > threads ? few : threads);
	for (uint32_t i = from; i < PROFI_COURSE_BINS && (double)sum.call_parts < few;
	     i += (uint32_t)step) {
		sum.call_parts += row->course->bins[i].call_parts;
		sum.time += row->course->bins[i].time;
	}
	return profi_time_per_call(sum);
}

/* A spike or a warm-up is no drift: each quarter is as slow as the one before, and the later half
 * slower. */
static struct drift drift_of(const struct profi_row *row)
{
	uint32_t end = row->course ? profi_course_length(row->course) : 0, first = 0;
	double quarters[QUARTERS], filled[QUARTERS], start;

	if (!end || profi_calls_per_thread(row) < LEAST_CALLS)
		return (struct drift){0};
	while (first < end - 1 && !row->course->bins[first].call_parts)
		first++;
	for (uint32_t i = 0; i < QUARTERS; i++) {
		uint32_t from = first + (end - first) * i / QUARTERS,
			 to = first + (end - first) * (i + 1) / QUARTERS;
		const struct profi_course_bin sum = profi_course_sum(row->course, from, to);

		quarters[i] = profi_time_per_call(sum);
		filled[i] = (double)sum.time / (double)profi_max(to - from, 1);
		if (quarters[i] <= 0 || (i && quarters[i] < SLACK * quarters[i - 1]))
			return (struct drift){0};
	}
	if (quarters[3] < LEAST_GROWTH * quarters[0] || SLACK * quarters[2] < quarters[0])
		return (struct drift){0};
	/* The mean rises too when quick threads or ranks end, and leave the slow ones. */
	if (filled[3] < LEAST_STAYING * filled[0])
		return (struct drift){0};
	start = at_end(row, first, 1);
	return (struct drift){start < quarters[0] ? start : quarters[0], at_end(row, end - 1, -1)};
}

/* Waiting that grows has its cause on another rank or thread. */
static double lost_to_drift(const struct profi_search *search, const struct profi_row *row,
			    const void *unused)
{
	const struct drift drift = drift_of(row);
	double share = drift.first_ns > 0 ? 1 - drift.first_ns / profi_mean_call_ns(row) : 0;

	(void)unused;
	if (share <= 0 || profi_name_begins(search, row, "omp wait") ||
	    profi_name_begins(search, row, "omp imbalance"))
		return 0;
	return profi_figure_of(row, PROFI_MPI_TIME) < share * profi_figure_of(row, PROFI_TIME) / 2
		       ? share * profi_figure_of(row, PROFI_WALL)
		       : 0;
}

void profi_search_drift(struct profi_search *search)
{
	const struct profi_row *row =
		profi_innermost(search, lost_to_drift, NULL, search->least_ns);
	struct profi_finding *finding;

	if (!row)
		return;
	finding = profi_finding_add(search, PROFI_DRIFT, row, lost_to_drift(search, row, NULL));
	profi_finding_say(
		finding,
		"%s slows down as the run goes on, from about %s a call to %s. Look for data that "
		"grows or loses its order.",
		profi_row_title(search, row).text, profi_figure_time(drift_of(row).first_ns).text,
		profi_figure_time(drift_of(row).last_ns).text);
	profi_finding_advise(search, finding, "Keeping its first pace");
}
