/* SPDX-License-Identifier: MIT */
/* A profile as a sorted list of facts. It relies on no writer, since those are under test. */
#include <math.h>

#include "model/profiles.h"
#include "profile/series.h"
#include "support/test.h"

struct fact {
	char *what;
	uint64_t count;
	double real;
};

struct facts {
	const struct profi_profile *profile;
	char subject[400];
	struct fact *items;
	size_t count, capacity;
};

#define ABOUT(facts, ...) snprintf((facts)->subject, sizeof(facts)->subject, __VA_ARGS__)
#define FOR_EACH(item, table)        \
	for ((item) = (table).items; \
	     (item) && (item) < (__typeof__(item))(table).items + (table).count; (item)++)

static const char *text(const struct facts *facts, uint32_t id)
{
	return id == PROFI_NONE ? "(none)" : profi_text(facts->profile, id);
}

static void note(struct facts *facts, const char *key, uint64_t count, double real)
{
	struct fact fact = {NULL, count, real};

	assert_true(asprintf(&fact.what, "%s: %s", facts->subject, key) > 0);
	if (facts->count == facts->capacity) {
		facts->capacity = 2 * facts->capacity + 256;
		facts->items = reallocarray(facts->items, facts->capacity, sizeof fact);
		assert_non_null(facts->items);
	}
	facts->items[facts->count++] = fact;
}

static void note_metric(struct facts *facts, enum profi_metric_id id, union profi_value value)
{
	const struct profi_metric *metric = &profi_metrics[id];
	bool is_real = metric->unit == PROFI_UNIT_REAL || metric->unit == PROFI_UNIT_SECONDS;

	/* A 0 says nothing, unless the metric could have been undefined. */
	if (value.count || metric->needs != PROFI_NOTHING)
		note(facts, metric->key, is_real ? 0 : value.count, is_real ? value.real : 0);
}

static void note_at(struct facts *facts, uint64_t position, uint64_t count, double real)
{
	char key[24];

	snprintf(key, sizeof key, "%ju", (uintmax_t)position);
	note(facts, key, count, real);
}

static void note_histogram(struct facts *facts, const struct profi_histogram *histogram)
{
	for (uint32_t i = 0; i < histogram->length; i++)
		note_at(facts, histogram->buckets[i].low, histogram->buckets[i].count, 0);
}

static void note_spread(struct facts *facts, const struct profi_spread *spread)
{
	for (uint32_t i = 0; spread && i < spread->count; i++) {
		const struct profi_rank_bin *bin = &spread->bins[i];
		const uint64_t figures[] = {bin->ranks,        bin->time.sum_ns, bin->time.least_ns,
					    bin->time.most_ns, bin->work.sum_ns, bin->work.least_ns,
					    bin->work.most_ns};

		for (size_t j = 0; bin->ranks && j < LENGTH(figures); j++)
			note(facts, format("figure %zu at rank %u", j, bin->busiest), figures[j],
			     0);
	}
}

static void note_course(struct facts *facts, const struct profi_course *course)
{
	for (uint32_t i = 0; course && i < profi_course_length(course); i++)
		note(facts, format("bin %u of width %u", i, course->shift), course->bins[i].time,
		     (double)course->bins[i].call_parts);
}

static void note_row(struct facts *facts, const struct profi_row *row)
{
	static const unsigned places[] = {[PROFI_ROW_EVENT] = PROFI_IN_EVENT,
					  [PROFI_ROW_STAGE] = PROFI_IN_STAGE,
					  [PROFI_ROW_OUTSIDE] = PROFI_IN_TOTALS};
	union profi_value value;

	ABOUT(facts, "row of kind %u, %s in %s", row->kind, text(facts, row->name),
	      text(facts, row->stage));
	if (row->kind != PROFI_ROW_OUTSIDE)
		note(facts, text(facts, row->class_name), row->flags, 0);
	for (enum profi_metric_id id = 0; id < PROFI_METRIC_COUNT; id++)
		if (profi_metrics[id].places & places[row->kind] &&
		    profi_row_value(row, id, &value))
			note_metric(facts, id, value);
	note_histogram(facts, &row->durations_ns);
	note_course(facts, row->course);
	if (row->kind != PROFI_ROW_OUTSIDE)
		note_spread(facts, row->spread);
}

static void note_path(struct facts *facts, const struct profi_path *path)
{
	const struct profi_path *paths = facts->profile->paths.items;
	int length =
		ABOUT(facts, "path in %s of %s", text(facts, path->stage), text(facts, path->name));

	for (uint32_t at = path->parent; at != PROFI_NONE; at = paths[at].parent) {
		assert_true((size_t)length < sizeof facts->subject);
		length += snprintf(facts->subject + length, sizeof facts->subject - (size_t)length,
				   " < %s", text(facts, paths[at].name));
	}
	note(facts, "flags", path->flags, 0);
	note_spread(facts, path->spread);
	for (enum profi_metric_id id = 0; id < PROFI_TREE_METRICS; id++)
		note_metric(facts, id, path->values[id]);
}

static void note_run(struct facts *facts, const struct profi_run *run)
{
	ABOUT(facts, "run %x %x %x", run->id[0], run->id[1], run->id[2]);
	note(facts, "ranks", run->ranks, 0);
	note(facts, "threads", run->threads, 0);
	note(facts, "elapsed", run->elapsed_ns, 0);
	note(facts, "paused", run->paused_ns, 0);
	note(facts, "overhead", run->overhead_ns, 0);
}

static void note_series(struct facts *facts, const struct profi_series *series)
{
	const uint32_t *id = series->run_id;
	const struct profi_track *track;

	ABOUT(facts, "series %x %x %x", id[0], id[1], id[2]);
	note(facts, "shift", series->axis.shift, 0);
	note(facts, "first", series->axis.first_ns, 0);
	note(facts, "last", series->axis.last_ns, 0);
	note(facts, "samples", series->samples, 0);
	FOR_EACH (track, series->tracks) {
		ABOUT(facts, "track %x of kind %u, %s", id[1], track->kind,
		      text(facts, track->name));
		note(facts, "peak", 0, track->peak);
		for (uint32_t bin = 0; bin < PROFI_MAX_BINS; bin++)
			if (track->bins[bin].ns || track->bins[bin].sum != 0)
				note_at(facts, bin, track->bins[bin].ns, track->bins[bin].sum);
	}
}

static void note_texts(struct facts *facts)
{
	const struct profi_problem *problem;
	const struct profi_metadata *entry;
	const struct profi_peak *peak;

	FOR_EACH (problem, facts->profile->problems) {
		ABOUT(facts, "problem %s of %s", text(facts, problem->kind),
		      text(facts, problem->name));
		note(facts, text(facts, problem->message), problem->count, 0);
	}
	FOR_EACH (entry, facts->profile->metadata) {
		ABOUT(facts, "metadata %s", text(facts, entry->key));
		note(facts, text(facts, entry->value), entry->rank, 0);
	}
	ABOUT(facts, "peak");
	FOR_EACH (peak, facts->profile->peaks)
		note(facts, text(facts, peak->name), peak->bytes, 0);
}

static void note_counts(struct facts *facts)
{
	const struct profi_counter_name *name;
	const struct profi_counter *counter;
	const struct profi_peer *peer;

	ABOUT(facts, "counter");
	FOR_EACH (name, facts->profile->counter_names)
		note(facts, text(facts, name->name), 0, 0);
	FOR_EACH (counter, facts->profile->counters) {
		ABOUT(facts, "counter %s of %s in %s", text(facts, counter->counter),
		      text(facts, counter->name), text(facts, counter->stage));
		note(facts, "value", counter->sum.value, 0);
		note(facts, "calls", counter->sum.calls, 0);
	}
	FOR_EACH (peer, facts->profile->peers) {
		ABOUT(facts, "from %u to %u", peer->from, peer->to);
		note(facts, "messages", peer->messages, 0);
		note(facts, "bytes", peer->bytes, 0);
	}
	ABOUT(facts, "message sizes");
	note_histogram(facts, &facts->profile->message_bytes);
}

static int by_what(const void *a, const void *b)
{
	return strcmp(((const struct fact *)a)->what, ((const struct fact *)b)->what);
}

/* The last fact says that there are no more. */
static struct facts facts_of(const struct profi_profile *profile)
{
	struct facts facts = {.profile = profile};
	const struct profi_series *series;
	const struct profi_path *path;
	const struct profi_row *row;
	const struct profi_run *run;

	FOR_EACH (row, profile->rows)
		note_row(&facts, row);
	FOR_EACH (path, profile->paths)
		note_path(&facts, path);
	FOR_EACH (run, profile->runs)
		note_run(&facts, run);
	FOR_EACH (series, profile->series)
		note_series(&facts, series);
	note_texts(&facts);
	note_counts(&facts);
	ABOUT(&facts, "~");
	note(&facts, "the end", 0, 0);
	qsort(facts.items, facts.count, sizeof *facts.items, by_what);
	return facts;
}

void assert_same_profile(const struct profi_profile *actual, const struct profi_profile *expected,
			 double tolerance, const char *context)
{
	struct facts got = facts_of(actual), wanted = facts_of(expected);

	for (size_t i = 0; i < got.count && i < wanted.count; i++) {
		struct fact a = got.items[i], b = wanted.items[i];

		if (by_what(&a, &b) || a.count != b.count ||
		    !(a.real == b.real ||
		      (isfinite(b.real) && fabs(a.real - b.real) <= tolerance * fabs(b.real))))
			fail_with("%s: there is\n%s = %ju, %.17g\nin place of\n%s = %ju, %.17g",
				  context, a.what, (uintmax_t)a.count, a.real, b.what,
				  (uintmax_t)b.count, b.real);
		free(a.what);
		free(b.what);
	}
	free(got.items);
	free(wanted.items);
}
