/* SPDX-License-Identifier: MIT */
/* What the text report says of the sampler's series. */
#include "profile/series.h"
#include "base/escape.h"
#include "base/units.h"
#include "report/text/text.h"

enum {
	MOST_SERIES = 4,
	MOST_GAUGES = 8,
	NAME_WIDTH = 48,
};

/* Of the whole series. False where it is unavailable. */
static bool summarise(const struct profi_series *series, enum profi_track_kind kind, double *mean,
		      double *peak)
{
	const struct profi_track *track = profi_series_track(series, kind, PROFI_NONE);

	if (!track ||
	    !profi_track_mean(track, &series->axis, 0, profi_axis_bins(&series->axis), mean))
		return false;
	*peak = track->peak;
	return true;
}

static void add_threads(struct profi_paragraph *text, const struct profi_series *series,
			bool has_ranks)
{
	double mean, peak;

	if (summarise(series, PROFI_TRACK_CONCURRENCY, &mean, &peak)) {
		profi_paragraph_add(text, ":", "mean %.2f threads in events%s", mean,
				    has_ranks ? " over all ranks" : "");
		profi_paragraph_add(text, ",", "peak %.0f%s", peak,
				    has_ranks ? " in one rank" : "");
	}
	if (summarise(series, PROFI_TRACK_THREAD_CAP, &mean, &peak))
		profi_paragraph_add(text, ";", "%sthread cap %.4g%s",
				    mean < 0.9999 * peak ? "mean " : "", mean,
				    has_ranks ? " a rank" : "");
	profi_paragraph_add(text, ";", "%s sample%s", profi_figure_count(series->samples).text,
			    series->samples == 1 ? "" : "s");
}

static void add_resources(struct profi_paragraph *text, const struct profi_series *series,
			  bool has_ranks)
{
	double mean, peak;

	if (summarise(series, PROFI_TRACK_MEMORY, &mean, &peak)) {
		profi_paragraph_add(text, "", "Resident memory: mean %s%s",
				    profi_figure_amount(mean, "B").text,
				    has_ranks ? " over all ranks" : "");
		profi_paragraph_add(text, ",", "peak %s%s", profi_figure_amount(peak, "B").text,
				    has_ranks ? " in one rank" : "");
	} else {
		profi_paragraph_add(text, "", "Resident memory unavailable");
	}
	if (summarise(series, PROFI_TRACK_POWER, &mean, &peak))
		profi_paragraph_add(text, ";", "mean power %s a node",
				    profi_figure_amount(mean, "W").text);
	else
		profi_paragraph_add(text, ";", "power unavailable");
}

static void put_gauges(struct profi_paragraph *text, const struct profi_profile *profile,
		       const struct profi_series *series)
{
	const struct profi_track *track = NULL;
	char name[PROFI_PAGE_BYTES];
	uint32_t count = 0;
	double mean;

	while ((track = profi_series_next_track(profile, series, track))) {
		if (track->kind != PROFI_TRACK_GAUGE ||
		    !profi_track_mean(track, &series->axis, 0, profi_axis_bins(&series->axis),
				      &mean) ||
		    ++count > MOST_GAUGES)
			continue;
		if (count == 1)
			profi_paragraph_add(text, "", "Means of gauges");
		profi_clip(name, sizeof name, profi_text(profile, track->name), NAME_WIDTH);
		profi_paragraph_add(text, count == 1 ? ":" : ";", "%s %.4g", name, mean);
	}
	if (count > MOST_GAUGES)
		profi_paragraph_add(text, ";", "%s more",
				    profi_figure_count(count - MOST_GAUGES).text);
	if (count)
		profi_paragraph_end(text);
}

static void put_series(struct profi_paragraph *text, const struct profi_profile *profile,
		       const struct profi_run *run, const struct profi_series *series)
{
	profi_paragraph_add(text, "", "Concurrency");
	if (profile->runs.count > 1)
		profi_paragraph_add(text, "", "of run %08x", run->id[0]);
	if (!series->samples) {
		profi_paragraph_add(text, ":", "unavailable, as no sample was taken");
		profi_paragraph_end(text);
		return;
	}
	add_threads(text, series, run->ranks > 1);
	profi_paragraph_end(text);
	add_resources(text, series, run->ranks > 1);
	profi_paragraph_end(text);
	put_gauges(text, profile, series);
}

void profi_series_put(struct profi_paragraph *text, const struct profi_order *order)
{
	const struct profi_profile *profile = order->profile;
	uint32_t count = 0;

	for (uint32_t i = 0; i < profile->runs.count; i++) {
		const struct profi_series *series =
			profi_profile_find_series(profile, order->runs[i].id);

		if (series && ++count <= MOST_SERIES)
			put_series(text, profile, &order->runs[i], series);
	}
	if (count <= MOST_SERIES)
		return;
	profi_paragraph_add(text, "", "(Sampled runs left out: %s; a .json output has them all)",
			    profi_figure_count(count - MOST_SERIES).text);
	profi_paragraph_end(text);
}
