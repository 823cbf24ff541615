/* SPDX-License-Identifier: MIT */
/* The stored form of a profile, from which every other format can be made. */
#include <errno.h>
#include <math.h>

#include "base/decimal.h"
#include "profile/programs.h"
#include "profile/series.h"
#include "report/json/parallel.h"
#include "report/json/values.h"

/* Labels are most of a large file, so they are made at compile time, and copied at a fixed size. */
#define LABEL(id, key, ...) {"\"" key "\": ", sizeof "\"" key "\": " - 1},
static const struct label {
	char text[31];
	uint8_t length;
} labels[] = {PROFI_METRICS(LABEL)};

static void put_flags(struct profi_sink *sink, uint32_t flags)
{
	profi_put(sink, ", \"flags\": [");
	profi_put_flags(sink, flags, "\"", ", ");
	profi_put_char(sink, ']');
}

/* A path's sum over ranks is one of wall times, and is known only where they are. */
static bool was_not_stored(const struct profi_row *row, enum profi_metric_id id, unsigned place)
{
	if (id == PROFI_WORK || id == PROFI_MAX_WORK)
		return row->flags & PROFI_LACKS_WORK;
	return (row->flags & PROFI_LACKS_WALL) &&
	       (id == PROFI_WALL || (id == PROFI_RANK_TIME && place == PROFI_IN_TREE));
}

static char *metric_text(char *out, enum profi_metric_id id, bool defined, union profi_value value)
{
	enum profi_unit unit = profi_metrics[id].unit;

	memcpy(out, &labels[id], sizeof *labels);
	out += labels[id].length;
	if (defined && (unit == PROFI_UNIT_COUNT || !value.count))
		return profi_decimal_count(out, value.count);
	if (defined && unit == PROFI_UNIT_NS)
		return profi_decimal_seconds(out, value.count);
	return defined && isfinite(value.real) ? profi_decimal_real(out, value.real)
					       : mempcpy(out, "null", strlen("null"));
}

static void put_metrics(struct profi_sink *sink, const struct profi_order *order, bool first,
			const struct profi_row *row, unsigned place)
{
	bool one_process = order->summary.ranks <= 1 && order->profile->runs.count <= 1;
	unsigned unwanted = one_process ? PROFI_SPREAD : 0;
	unsigned sparse = PROFI_SPARSE | (place == PROFI_IN_TREE ? PROFI_SPARSE_IN_TREE : 0);
	unsigned count = place == PROFI_IN_TREE ? PROFI_TREE_METRICS : PROFI_METRIC_COUNT;
	char *out = profi_sink_room(sink,
				    count * (strlen(", ") + sizeof *labels + PROFI_DECIMAL_BYTES));

	for (enum profi_metric_id id = 0; id < count; id++) {
		const struct profi_metric *metric = &profi_metrics[id];
		union profi_value value;
		bool defined;

		if ((metric->places & (place | unwanted)) != place)
			continue;
		defined = profi_row_value(row, id, &value);
		/* That a call waited for nobody is worth saying. */
		if ((metric->places & sparse) &&
		    (metric->needs == PROFI_NOTHING ? !value.count : !defined) &&
		    !(id == PROFI_MPI_WAIT && defined && row->values[PROFI_MPI_TIME].count))
			continue;
		if (was_not_stored(row, id, place))
			continue;
		if (!first) {
			*out++ = ',';
			*out++ = ' ';
		}
		out = metric_text(out, id, defined, value);
		first = false;
	}
	profi_sink_advance(sink, out);
}

static void put_histogram(struct profi_sink *sink, const struct profi_histogram *histogram)
{
	profi_put_char(sink, '[');
	for (uint32_t i = 0; i < histogram->length; i++) {
		if (i)
			profi_put(sink, ", ");
		profi_put_char(sink, '[');
		profi_put_count(sink, histogram->buckets[i].low);
		profi_put(sink, ", ");
		profi_put_count(sink, histogram->buckets[i].count);
		profi_put_char(sink, ']');
	}
	profi_put_char(sink, ']');
}

static void put_run_figures(struct profi_sink *sink, const struct profi_run *run)
{
	put_count(sink, "ranks", run->ranks);
	put_count(sink, "threads", run->threads);
	put_seconds(sink, "elapsed_s", run->elapsed_ns);
	put_seconds(sink, "paused_s", run->paused_ns);
	put_seconds(sink, "overhead_s", run->overhead_ns);
}

static void put_bins(struct profi_sink *sink, const struct profi_axis *axis,
		     const struct profi_track *track)
{
	profi_put(sink, ", \"bins\": [");
	for (uint32_t bin = 0; bin < profi_axis_bins(axis); bin++) {
		double mean = 0;
		bool is_defined = profi_track_mean(track, axis, bin, bin + 1, &mean);

		profi_put(sink, bin ? ", [" : "[");
		put_real(sink, is_defined, mean);
		profi_put(sink, ", ");
		put_real(sink, true, track->bins[bin].sum);
		profi_put(sink, ", ");
		profi_put_count(sink, track->bins[bin].ns);
		profi_put_char(sink, ']');
	}
	profi_put_char(sink, ']');
}

static void put_track(struct profi_sink *sink, const struct profi_profile *profile,
		      const struct profi_axis *axis, const struct profi_track *track)
{
	double mean = 0;
	bool is_defined = profi_track_mean(track, axis, 0, profi_axis_bins(axis), &mean);

	profi_json_put_text(sink, "{", "kind", profi_track_kind_key(track->kind));
	if (track->name == PROFI_NONE)
		profi_put(sink, ", \"name\": null");
	else
		profi_json_put_text(sink, ", ", "name", profi_text(profile, track->name));
	put_key(sink, ", ", "mean");
	put_real(sink, is_defined, mean);
	put_key(sink, ", ", "peak");
	put_real(sink, true, track->peak);
	put_bins(sink, axis, track);
	profi_put_char(sink, '}');
}

static void put_series(struct profi_sink *sink, const struct profi_profile *profile,
		       const struct profi_series *series)
{
	const struct profi_track *track = NULL;
	const char *before = "\n   ";

	profi_put(sink, ", \"series\": {\"samples\": ");
	profi_put_count(sink, series->samples);
	put_seconds(sink, "bin_s", UINT64_C(1) << series->axis.shift);
	if (series->samples) {
		put_seconds(sink, "first_s", series->axis.first_ns);
		put_seconds(sink, "last_s", series->axis.last_ns);
	} else {
		profi_put(sink, ", \"first_s\": null, \"last_s\": null");
	}
	profi_put(sink, ", \"tracks\": [");
	for (; (track = profi_series_next_track(profile, series, track)); before = ",\n   ") {
		profi_put(sink, before);
		put_track(sink, profile, &series->axis, track);
	}
	profi_put(sink, "\n  ]}");
}

static void put_processes(struct profi_sink *sink, const struct profi_run *run)
{
	if (run->job_ranks > run->ranks)
		put_count(sink, "job_ranks", run->job_ranks);
	/* In nanoseconds they would not survive a tool that reads numbers as doubles. */
	if (run->start_date_ns) {
		put_count(sink, "start_date_us", run->start_date_ns / 1000);
		put_count(sink, "end_date_us", run->end_date_ns / 1000);
	}
	if (run->pid)
		put_count(sink, "pid", run->pid);
	if (run->is_forked)
		profi_put(sink, ", \"forked\": true");
}

static void put_run(struct profi_sink *sink, const struct profi_order *order, uint32_t i)
{
	const struct profi_run *run = &order->runs[i];
	const struct profi_series *series = profi_profile_find_series(order->profile, run->id);

	profi_put(sink, "\"id\": \"");
	for (size_t word = 0; word < sizeof run->id / sizeof *run->id; word++)
		profi_put_hex(sink, run->id[word], 8);
	profi_put_char(sink, '"');
	put_run_figures(sink, run);
	put_processes(sink, run);
	if (series)
		put_series(sink, order->profile, series);
}

static void put_program(struct profi_sink *sink, const struct profi_profile *profile,
			const struct profi_program *program)
{
	profi_json_put_text(sink, "{", "name", profi_text(profile, program->name));
	if (program->file != program->name)
		profi_json_put_text(sink, ", ", "file", profi_text(profile, program->file));
	put_count(sink, "fingerprint", program->fingerprint);
	profi_put(sink, ", \"rank_ranges\": [");
	for (uint32_t i = 0; i < program->range_count; i++) {
		profi_put(sink, i ? ", [" : "[");
		profi_put_count(sink, program->ranges[i].first);
		profi_put(sink, ", ");
		profi_put_count(sink, program->ranges[i].last);
		profi_put_char(sink, ']');
	}
	profi_put(sink, "]}");
}

static void put_programs(struct profi_sink *sink, const struct profi_order *order)
{
	const struct profi_program *program = NULL;
	const char *before = ",\n \"programs\": [\n  ";

	if (!order->profile->programs.count)
		return;
	for (; (program = profi_programs_next(order->profile, program)); before = ",\n  ") {
		profi_put(sink, before);
		put_program(sink, order->profile, program);
	}
	profi_put(sink, "\n ]");
}

static void put_metadata(struct profi_sink *sink, const struct profi_order *order, uint32_t i)
{
	const struct profi_metadata *metadata = profi_order_metadata(order, i);

	profi_json_put_text(sink, "", "key", profi_text(order->profile, metadata->key));
	profi_json_put_text(sink, ", ", "value", profi_text(order->profile, metadata->value));
	put_count(sink, "rank", metadata->rank);
}

static void put_stage(struct profi_sink *sink, const struct profi_order *order, uint32_t i)
{
	const struct profi_stage_view *stage = &order->stages[i];

	profi_json_put_text(sink, "", "name", stage->name);
	put_flags(sink, stage->total->flags);
	put_metrics(sink, order, false, stage->total, PROFI_IN_STAGE);
	profi_json_put_efficiency(sink, ", ", profi_stage_efficiency(order, stage));
	profi_json_put_spread(sink, ", ", NULL, stage->total->spread);
	profi_put(sink, ", \"outside\": {");
	put_metrics(sink, order, true, stage->outside, PROFI_IN_TOTALS);
	profi_put_char(sink, '}');
}

static void put_counters(struct profi_sink *sink, const struct profi_order *order,
			 const struct profi_row *row)
{
	profi_put(sink, ", \"counters\": {");
	for (uint32_t i = 0; i < order->profile->counter_names.count; i++) {
		struct profi_counter_sum sum =
			profi_row_counter(order->profile, row, order->counters[i]);

		profi_put(sink, i ? ", " : "");
		profi_json_put_counter_name(sink, profi_text(order->profile, order->counters[i]));
		profi_put(sink, sum.calls ? ": " : ": null");
		if (sum.calls)
			profi_put_count(sink, sum.value);
	}
	profi_put_char(sink, '}');
}

static void put_counter_calls(struct profi_sink *sink, const struct profi_order *order,
			      const struct profi_row *row)
{
	bool any = false;

	for (uint32_t i = 0; i < order->profile->counter_names.count; i++) {
		uint64_t calls = profi_row_counter(order->profile, row, order->counters[i]).calls;

		if (!calls || calls >= row->values[PROFI_CALLS].count)
			continue;
		profi_put(sink, any ? ", " : ", \"counter_calls\": {");
		profi_json_put_counter_name(sink, profi_text(order->profile, order->counters[i]));
		profi_put(sink, ": ");
		profi_put_count(sink, calls);
		any = true;
	}
	if (any)
		profi_put_char(sink, '}');
}

static void put_ratios(struct profi_sink *sink, const struct profi_order *order,
		       const struct profi_row *row)
{
	for (uint32_t i = 0; i < order->ratio_count; i++) {
		double ratio = 0;
		bool is_defined = profi_ratio_value(order->profile, &order->ratios[i], row, &ratio);

		put_key(sink, i ? ", " : ", \"ratios\": {", order->ratios[i].key);
		put_real(sink, is_defined, ratio);
	}
	if (order->ratio_count)
		profi_put_char(sink, '}');
}

static void put_counter_names(struct profi_sink *sink, const struct profi_order *order)
{
	profi_put(sink, ",\n \"counters\": [");
	for (uint32_t i = 0; i < order->profile->counter_names.count; i++) {
		profi_put(sink, i ? ", " : "");
		profi_json_put_counter_name(sink, profi_text(order->profile, order->counters[i]));
	}
	profi_put_char(sink, ']');
}

static void put_event(struct profi_sink *sink, const struct profi_order *order, uint32_t i)
{
	const struct profi_row *row = profi_order_event(order, i);

	profi_order_prefetch_event(order, i);
	profi_json_put_text(sink, "", "stage", profi_text(order->profile, row->stage));
	profi_json_put_text(sink, ", ", "name", profi_text(order->profile, row->name));
	if (row->class_name == PROFI_NONE)
		profi_put(sink, ", \"class\": null");
	else
		profi_json_put_text(sink, ", ", "class",
				    profi_text(order->profile, row->class_name));
	put_flags(sink, row->flags);
	put_metrics(sink, order, false, row, PROFI_IN_EVENT);
	put_counters(sink, order, row);
	put_counter_calls(sink, order, row);
	put_ratios(sink, order, row);
	profi_put(sink, ", \"histogram\": ");
	put_histogram(sink, &row->durations_ns);
	profi_json_put_course(sink, row->course);
	profi_json_put_spread(sink, ", ", NULL, row->spread);
}

static void put_node(struct profi_sink *sink, const struct profi_order *order, uint32_t i)
{
	const struct profi_path *path = profi_order_path(order, i);
	struct profi_row row = {.flags = path->flags};

	profi_order_prefetch_path(order, i);
	profi_json_put_text(sink, "", "stage", profi_text(order->profile, path->stage));
	profi_json_put_text(sink, ", ", "name", profi_text(order->profile, path->name));
	if (order->nodes[i].parent == PROFI_NONE)
		profi_put(sink, ", \"parent\": null");
	else
		put_count(sink, "parent", order->nodes[i].parent);
	put_flags(sink, path->flags);
	memcpy(row.values, path->values, sizeof path->values);
	put_metrics(sink, order, false, &row, PROFI_IN_TREE);
	profi_json_put_spread(sink, ", ", NULL, path->spread);
	profi_json_put_samples(sink, path->samples);
}

static void put_peer(struct profi_sink *sink, const struct profi_order *order, uint32_t i)
{
	const struct profi_peer *peer = &order->peers[i];

	if (peer->to == PROFI_NONE) {
		profi_put(sink, "\"from\": null, \"to\": null");
	} else {
		put_key(sink, "", "from");
		profi_put_count(sink, peer->from);
		put_count(sink, "to", peer->to);
	}
	put_count(sink, "messages", peer->messages);
	put_count(sink, "bytes", peer->bytes);
}

static void put_peak(struct profi_sink *sink, const struct profi_order *order, uint32_t i)
{
	profi_json_put_text(sink, "", "name", profi_text(order->profile, order->peaks[i].name));
	put_count(sink, "bytes", order->peaks[i].bytes);
}

static void put_problem(struct profi_sink *sink, const struct profi_order *order, uint32_t i)
{
	const struct profi_problem *problem = profi_order_problem(order, i);

	profi_json_put_text(sink, "", "kind", profi_text(order->profile, problem->kind));
	profi_json_put_text(sink, ", ", "name", profi_text(order->profile, problem->name));
	put_count(sink, "count", problem->count);
	profi_json_put_text(sink, ", ", "message", profi_text(order->profile, problem->message));
}

static void
put_array(struct profi_sink *sink, const struct profi_order *order, const char *key, uint32_t count,
	  void (*put_members)(struct profi_sink *, const struct profi_order *, uint32_t))
{
	put_key(sink, ",\n ", key);
	profi_put_char(sink, '[');
	for (uint32_t i = 0; i < count && !sink->error; i++) {
		profi_put(sink, i ? ",\n  {" : "\n  {");
		put_members(sink, order, i);
		profi_put_char(sink, '}');
	}
	profi_put(sink, count ? "\n ]" : "]");
}

int profi_write_json(struct profi_sink *sink, const struct profi_order *order)
{
	const struct profi_profile *profile = order->profile;

	profi_put(sink, "{\"format\": \"prof\", \"version\": 1");
	if (profi_profile_has_problem(profile, PROFI_UNFINISHED))
		profi_put(sink, ", \"unfinished\": true");
	put_run_figures(sink, &order->summary);
	profi_json_put_efficiency(sink, ",\n ", profi_run_efficiency(order));
	if (profi_json_put_findings(sink, order))
		return -ENOMEM;
	profi_put(sink, ",\n \"totals\": {");
	put_metrics(sink, order, true, &order->totals, PROFI_IN_TOTALS);
	profi_put_char(sink, '}');
	put_array(sink, order, "runs", profile->runs.count, put_run);
	put_programs(sink, order);
	profi_json_put_spread(sink, ",\n ", profile, profile->spread);
	put_array(sink, order, "metadata", profile->metadata.count, put_metadata);
	put_counter_names(sink, order);
	put_array(sink, order, "stages", order->stage_count, put_stage);
	put_array(sink, order, "events", order->event_count, put_event);
	put_array(sink, order, "tree", profile->paths.count, put_node);
	profi_json_put_spots(sink, order);
	put_array(sink, order, "peers", profile->peers.count, put_peer);
	put_key(sink, ",\n ", "message_sizes");
	put_histogram(sink, &profile->message_bytes);
	put_array(sink, order, "peaks", profile->peaks.count, put_peak);
	put_array(sink, order, "problems", profile->problems.count, put_problem);
	profi_put(sink, "\n}\n");
	return 0;
}
