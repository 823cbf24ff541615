/* SPDX-License-Identifier: MIT */
/* The events that lose the most at the largest size, in words. */
#include <math.h>
#include <stdio.h>

#include "analysis/scale/accounts.h"
#include "analysis/scale/scale.h"
#include "analysis/spots.h"
#include "base/sort.h"
#include "base/units.h"

#define LEAST_SHARE 0.02 /* of the run's time */

enum {
	NAME_COLUMNS = 48,
};

static const char *const explanations[PROFI_SCALE_CAUSES + 1] = {
	[PROFI_SCALE_SERIAL] = "a serial part: its work is done by one, repeated by all, or slower "
			       "side by side",
	[PROFI_SCALE_IMBALANCE] = "imbalance: the others wait for the rank or thread with the most "
				  "of its work",
	[PROFI_SCALE_WAITING] = "waiting that no uneven event explains: ranks work in turn, or a "
				"different one is late each time",
	[PROFI_SCALE_TRANSFER] = "transfer: MPI's own work takes that long, with no rank late",
	[PROFI_SCALE_CAUSES] = "waiting or transfer, which these profiles do not tell apart",
};

/* PROFI_SCALE_CAUSES for one that is not known. */
static int largest_cause(const struct profi_scale_figures *it, double *ns)
{
	const double *losses = it->losses.ns;
	int largest = PROFI_SCALE_SERIAL;
	double in_mpi = it->lost_ns - losses[PROFI_SCALE_SERIAL] - losses[PROFI_SCALE_IMBALANCE];

	for (int cause = 0; cause < PROFI_SCALE_CAUSES; cause++)
		if (losses[cause] > losses[largest])
			largest = cause;
	*ns = losses[largest];
	if (!isnan(losses[PROFI_SCALE_WAITING]) || in_mpi <= *ns)
		return largest;
	*ns = in_mpi;
	return PROFI_SCALE_CAUSES;
}

static struct profi_phrase quoted(const char *name)
{
	char clipped[4 * NAME_COLUMNS + 1];

	return profi_phrase_of("\"%s\"", profi_clip(clipped, sizeof clipped, name, NAME_COLUMNS));
}

/* The event from which an MPI call or an OpenMP construct spends most of its time, or NULL. */
static const char *caller_of(const struct profi_profile *run, const struct profi_scale_row *row)
{
	const struct profi_row *call =
		profi_profile_find_row(run, PROFI_ROW_EVENT, row->stage, row->name);
	const struct profi_path *paths = run->paths.items;

	if (!call || !(profi_is_mpi_call(run, call) || profi_scale_name_begins(run, call, "omp ")))
		return NULL;
	PROFI_EACH_ITEM (const struct profi_path, path, run->paths)
		if (path->stage == call->stage && path->name == call->name &&
		    path->parent != PROFI_NONE &&
		    path->values[PROFI_TIME].count > call->values[PROFI_TIME].count / 2)
			return profi_text(run, paths[path->parent].name);
	return NULL;
}

static struct profi_phrase title_of(const struct profi_scale *scale,
				    const struct profi_scale_row *row)
{
	const struct profi_profile *run = &scale->sizes[scale->size_count - 1].runs->profile;
	const char *caller = row->name ? caller_of(run, row) : NULL;
	struct profi_phrase title = {"The time outside events"};

	if (row->name)
		title = quoted(row->name);
	if (scale->many_stages)
		title = profi_phrase_of("%s (stage %s)", title.text, quoted(row->stage).text);
	return caller ? profi_phrase_of("%s, mostly in %s,", title.text, quoted(caller).text)
		      : title;
}

static bool is_spot_of(const struct profi_profile *run, const struct profi_spot *spot,
		       const struct profi_scale_row *row)
{
	return !profi_compare_texts(profi_text(run, spot->stage), row->stage) &&
	       !profi_compare_texts(profi_text(run, spot->event), row->name);
}

/* A function's mean time in a row, over a size's runs, on the thread where that is longest. */
static double sampled_ns(const struct profi_scale_size *size, const struct profi_scale_row *row,
			 const char *function)
{
	double ns = 0;

	for (const struct profi_scale_run *it = size->runs; it < size->runs + size->run_count;
	     it++) {
		const struct profi_profile *run = &it->profile;

		if (!run->hot_spots.count)
			return (double)NAN;
		PROFI_EACH_ITEM (const struct profi_spot, spot, run->hot_spots)
			if (!strcmp(profi_spot_name(run, spot), function) &&
			    is_spot_of(run, spot, row))
				ns += (double)spot->figures.max_thread_ns /
				      (double)profi_max(run->runs.count, 1);
	}
	return ns / (double)size->run_count;
}

/* A sentence on the function that has most of a row's loss, if the runs have hot spots. */
static struct profi_phrase hot_spot_of(const struct profi_scale *scale,
				       const struct profi_scale_row *row)
{
	const struct profi_scale_size *last = &scale->sizes[scale->size_count - 1];
	const struct profi_profile *run = &last->runs->profile;
	const double ideal = profi_scale_ideal(scale, scale->size_count - 1);
	struct profi_phrase sentence = {""}, title;
	double most_ns = row->weight_ns / 2;

	PROFI_EACH_ITEM (const struct profi_spot, spot, run->hot_spots) {
		const char *name = profi_spot_name(run, spot);
		double ns;

		if (spot->figures.count < PROFI_LEAST_SAMPLES || !is_spot_of(run, spot, row))
			continue;
		ns = sampled_ns(last, row, name) -
		     ideal * sampled_ns(&scale->sizes[last->baseline], row, name);
		if (ns > most_ns) {
			most_ns = ns;
			sentence =
				profi_phrase_of(" By the samples, that is mostly in %s.",
						profi_spot_title(run, spot, title.text,
								 sizeof title.text, NAME_COLUMNS));
		}
	}
	return sentence;
}

/* The longest event of a stage that the baseline has and the last size lacks, or NULL. */
static const struct profi_scale_row *gone_from(const struct profi_scale *scale, const char *stage)
{
	const size_t last = scale->size_count - 1, baseline = scale->sizes[last].baseline;
	const struct profi_scale_row *gone = NULL;
	double most_ns = LEAST_SHARE * scale->rows[0].cells[baseline].wall_ns;

	for (const struct profi_scale_row *it = scale->rows; it < scale->rows + scale->row_count;
	     it++)
		if (it->kind == PROFI_SCALE_EVENT && !it->cells[last].runs &&
		    it->cells[baseline].wall_ns > most_ns && strcmp(it->stage, stage) == 0) {
			most_ns = it->cells[baseline].wall_ns;
			gone = it;
		}
	return gone;
}

/* Work that the baseline lacks is all loss, even if it scales well or stands in for other work. */
static struct profi_phrase explanation_of(const struct profi_scale *scale,
					  const struct profi_scale_row *row, int cause)
{
	const size_t baseline = scale->sizes[scale->size_count - 1].baseline;
	const struct profi_scale_row *gone = gone_from(scale, row->stage);
	struct profi_phrase text;

	if (cause != PROFI_SCALE_SERIAL || row->cells[baseline].runs)
		return profi_phrase_of("%s", explanations[cause]);
	text = profi_phrase_of("work that is missing at %s",
			       profi_scale_size_title(scale, baseline).text);
	return gone ? profi_phrase_of("%s, unless it replaces the %s of %s there", text.text,
				      profi_figure_time(gone->cells[baseline].wall_ns).text,
				      quoted(gone->name).text)
		    : text;
}

static void describe(const struct profi_scale *scale, struct profi_scale_finding *finding)
{
	const struct profi_scale_row *row = finding->row;
	const size_t last = scale->size_count - 1;
	const struct profi_scale_figures it = profi_scale_figures_of(scale, row, last);
	const size_t baseline = scale->sizes[last].baseline;
	const struct profi_figure share =
		profi_figure_share(it.lost_ns, scale->rows[0].cells[last].wall_ns);
	struct profi_phrase how = profi_phrase_of("over its time at %s",
						  profi_scale_size_title(scale, baseline).text);
	double ns;
	int cause = largest_cause(&it, &ns);

	finding->cause = cause < PROFI_SCALE_CAUSES ? profi_scale_cause_keys[cause] : NULL;
	if (scale->has_ideal && ns < 0.9 * it.lost_ns)
		how = profi_phrase_of("%s of it to %s", profi_figure_time(ns).text,
				      explanation_of(scale, row, cause).text);
	else if (scale->has_ideal)
		how = profi_phrase_of("to %s", explanation_of(scale, row, cause).text);
	else
		finding->cause = NULL;
	(void)snprintf(finding->text, sizeof finding->text, "%s %s %s at %s (%s of the run), %s.%s",
		       title_of(scale, row).text, scale->has_ideal ? "loses" : "adds",
		       profi_figure_time(it.lost_ns).text, profi_scale_size_title(scale, last).text,
		       share.text, how.text, hot_spot_of(scale, row).text);
}

void profi_scale_find(struct profi_scale *scale)
{
	double least_ns = LEAST_SHARE * scale->rows[0].cells[scale->size_count - 1].wall_ns;

	for (size_t i = 0; i < scale->row_count && scale->finding_count < PROFI_SCALE_MOST_FINDINGS;
	     i++) {
		const struct profi_scale_row *row = &scale->rows[i];
		struct profi_scale_finding *finding = &scale->findings[scale->finding_count];

		if (row->kind < PROFI_SCALE_OUTSIDE || row->weight_ns <= least_ns)
			continue;
		finding->row = row;
		describe(scale, finding);
		scale->finding_count++;
	}
}
