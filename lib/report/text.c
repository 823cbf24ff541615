/* SPDX-License-Identifier: MIT */
/* The report for people: the run, each stage's tree and ranks, the top events, and problems. */
#include "report/text.h"

#include "report/escape.h"
#include "report/units.h"

enum {
	HANGING_INDENT = 4,
	NAME_WIDTH = 48, /* in running text */
	MOST_PEAKS = 8,
	MOST_PROBLEMS = 40,
	MOST_PROBLEMS_OF_A_KIND = 5,
	FEW_PROBLEMS = 20, /* up to this many, all are listed */
};

/* Some of a list of lines. */
struct span {
	uint32_t first, end;
};

struct page {
	struct profi_sink *sink;
	const struct profi_order *order;
	struct profi_outline outline;
	struct profi_paragraph text;
	struct profi_counter_table counters;
	uint32_t marks;     /* all that were shown */
	bool follows_table; /* of the same stage */
	bool hinted;
};

static const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

static void add_count(struct page *page, const char *punctuation, uint64_t count, const char *noun)
{
	profi_paragraph_add(&page->text, punctuation, "%s %s%s", profi_figure_count(count).text,
			    noun, plural(count));
}

static struct profi_figure time_of(uint64_t ns)
{
	return profi_figure_time((double)ns);
}

static struct profi_figure share_of_run(const struct page *page, uint64_t ns)
{
	return profi_figure_share((double)ns, (double)page->order->summary.elapsed_ns);
}

/* Work that has no wording of its own goes by its key: "12 retries", "3 ms wait time". */
static void add_by_key(struct page *page, const char *punctuation, enum profi_metric_id id,
		       union profi_value value)
{
	enum profi_unit unit = profi_metrics[id].unit;
	bool timed = unit == PROFI_UNIT_NS || unit == PROFI_UNIT_SECONDS;
	struct profi_figure figure = profi_figure_count(value.count);
	char words[NAME_WIDTH];
	char *underscore;

	if (timed)
		figure = profi_figure_time(1e9 * profi_value_real(id, value));
	else if (unit == PROFI_UNIT_REAL)
		figure = profi_figure_amount(value.real, "");
	profi_clip(words, sizeof words, profi_metrics[id].key, sizeof words);
	underscore = strrchr(words, '_');
	if (timed && underscore)
		*underscore = '\0';
	while ((underscore = strchr(words, '_')))
		*underscore = ' ';
	profi_paragraph_add(&page->text, punctuation, "%s %s", figure.text, words);
}

/* Other than traffic and device work, which have lines of their own. */
static bool holds_work(const struct profi_row *row, enum profi_metric_id id)
{
	return (profi_metrics[id].places & PROFI_IN_TOTALS) && row->values[id].count &&
	       !profi_traffic_covers(id) && !profi_device_covers(id);
}

static bool has_work(const struct profi_row *row)
{
	for (enum profi_metric_id id = 0; id < PROFI_STORED_METRICS; id++) {
		if (holds_work(row, id))
			return true;
	}
	return false;
}

/* With rates, unless the time is 0. */
static void add_work(struct page *page, const char *punctuation, const struct profi_row *row,
		     uint64_t ns)
{
	for (enum profi_metric_id id = 0; id < PROFI_STORED_METRICS; id++) {
		if (!holds_work(row, id))
			continue;
		if (id == PROFI_FLOPS)
			profi_paragraph_add_amount(&page->text, punctuation, row->values[id].real,
						   "flop", ns);
		else if (id == PROFI_BYTES)
			profi_paragraph_add_amount(&page->text, punctuation,
						   (double)row->values[id].count, "B", ns);
		else
			add_by_key(page, punctuation, id, row->values[id]);
		punctuation = ",";
	}
}

static void put_traffic(struct page *page, const char *title, const struct profi_row *row,
			double whole_ns)
{
	if (!profi_traffic_is_in(row))
		return;
	profi_paragraph_add(&page->text, "", "%s", title);
	profi_traffic_add(&page->text, ":", row, whole_ns);
	profi_paragraph_end(&page->text);
}

static void put_title(struct page *page)
{
	const struct profi_order *order = page->order;
	const char *command = profi_profile_find_metadata(order->profile, "command");
	bool is_unfinished = profi_profile_is_unfinished(order->profile);
	const char *noun = is_unfinished ? "Unfinished profile" : "Profile";
	char clipped[PROFI_PAGE_BYTES];

	if (command && *command)
		profi_paragraph_add(
			&page->text, "", "%s of %s", noun,
			profi_clip(clipped, sizeof clipped, command, is_unfinished ? 70 : 80));
	else
		profi_paragraph_add(&page->text, "", "%s", noun);
	if (!order->profile->runs.count)
		return;
	profi_paragraph_add(&page->text, ":", "%s elapsed",
			    time_of(order->summary.elapsed_ns).text);
	if (order->summary.paused_ns)
		profi_paragraph_add(&page->text, "", "(%s paused)",
				    time_of(order->summary.paused_ns).text);
	if (order->profile->runs.count > 1)
		add_count(page, ",", order->profile->runs.count, "run");
	if (order->summary.ranks > 1)
		add_count(page, ",", order->summary.ranks, "rank");
	if (order->summary.threads &&
	    !(order->threads_are_ranks && order->summary.threads <= order->summary.ranks))
		add_count(page, ",", order->summary.threads, "thread");
}

static void add_flops_source(struct page *page)
{
	const char *source = profi_profile_find_metadata(page->order->profile, "flops_source");
	char clipped[PROFI_PAGE_BYTES];

	if (source)
		profi_paragraph_add(&page->text, ";", "%sflops from %s",
				    page->order->totals.values[PROFI_DEVICE_FLOPS].count ? "host "
											 : "",
				    profi_clip(clipped, sizeof clipped, source, NAME_WIDTH));
}

static void put_peaks(struct page *page)
{
	const struct profi_order *order = page->order;
	uint32_t count = order->profile->peaks.count;
	char name[PROFI_PAGE_BYTES];

	if (!count)
		return;
	profi_paragraph_add(&page->text, "", "High-water marks%s",
			    order->summary.ranks > 1 ? " (the highest of any rank)" : "");
	for (uint32_t i = 0; i < count && i < MOST_PEAKS; i++) {
		profi_clip(name, sizeof name, profi_text(order->profile, order->peaks[i].name),
			   NAME_WIDTH);
		profi_paragraph_add(&page->text, i ? ";" : ":", "%s %s", name,
				    profi_figure_amount((double)order->peaks[i].bytes, "B").text);
	}
	if (count > MOST_PEAKS)
		profi_paragraph_add(&page->text, ";", "%s more",
				    profi_figure_count(count - MOST_PEAKS).text);
	profi_paragraph_end(&page->text);
}

static void put_run(struct page *page)
{
	const struct profi_run *run = &page->order->summary;
	const char *clock = profi_profile_find_metadata(page->order->profile, "clock");
	char clipped[PROFI_PAGE_BYTES];

	page->text.indent = 0;
	put_title(page);
	profi_paragraph_end(&page->text);
	add_work(page, "", &page->order->totals, run->elapsed_ns);
	add_flops_source(page);
	if (clock)
		profi_paragraph_add(&page->text, ";", "clock %s",
				    profi_clip(clipped, sizeof clipped, clock, NAME_WIDTH));
	if (run->overhead_ns)
		profi_paragraph_add(&page->text, ";", "prof's overhead about %s (%s)",
				    time_of(run->overhead_ns).text,
				    share_of_run(page, run->overhead_ns).text);
	if (page->text.column)
		profi_paragraph_end(&page->text);
	page->text.indent = HANGING_INDENT;
	put_traffic(page, "MPI", &page->order->totals, page->order->all_threads_ns);
	profi_traffic_put_sizes(&page->text, &page->order->profile->message_bytes);
	profi_traffic_put_pairs(&page->text, page->order);
	profi_device_put_work(&page->text, "Device work", &page->order->totals);
	profi_device_put_names(&page->text, page->order);
	put_peaks(page);
	profi_series_put(&page->text, page->order);
	if (page->order->event_count)
		profi_counters_put_unread(&page->text, page->order);
}

static void add_stage_figures(struct page *page, const struct profi_stage_view *stage)
{
	const union profi_value *values = stage->total->values;
	uint64_t longest = values[PROFI_MAX_THREAD].count;
	bool summed = values[PROFI_TIME].count > longest;

	profi_paragraph_add(&page->text, ":", "%s", time_of(longest).text);
	if (page->order->summary.elapsed_ns)
		profi_paragraph_add(&page->text, ",", "%s of the run",
				    share_of_run(page, longest).text);
	if (summed)
		profi_paragraph_add(&page->text, ",", "%s summed over %s",
				    time_of(values[PROFI_TIME].count).text,
				    page->order->threads_are_ranks ? "ranks" : "threads");
	if (stage->first_event == stage->end_event && stage->first_node == stage->end_node)
		profi_paragraph_add(&page->text, ",", "no events");
	else if (values[PROFI_SELF].count)
		profi_paragraph_add(&page->text, ",", "%s%s outside events",
				    time_of(values[PROFI_SELF].count).text,
				    summed ? " of that" : "");
}

static void put_heading(struct page *page, const struct profi_stage_view *stage)
{
	char name[PROFI_PAGE_BYTES];
	char symbols[PROFI_MARKS_BYTES];

	profi_put_char(page->sink, '\n');
	profi_clip(name, sizeof name, *stage->name ? stage->name : "\"\"", NAME_WIDTH);
	profi_paragraph_add(&page->text, "", "Stage %s", name);
	if (stage->total->values[PROFI_THREADS].count || stage->total->values[PROFI_TIME].count)
		add_stage_figures(page, stage);
	if (*profi_marks_symbols(symbols, stage->total->flags))
		profi_paragraph_add(&page->text, "", "%s", symbols);
	page->marks |= stage->total->flags;
	profi_paragraph_end(&page->text);
}

/* The top of the page has said the same of a run's only stage. */
static void put_stage_work(struct page *page, const struct profi_stage_view *stage)
{
	bool only = page->order->stage_count == 1;

	if (has_work(stage->total) && !(only && page->order->summary.ranks > 1)) {
		profi_paragraph_add(&page->text, "", "  Work");
		add_work(page, ":", stage->total, stage->total->values[PROFI_MAX_THREAD].count);
		profi_paragraph_end(&page->text);
	}
	if (only)
		return;
	put_traffic(page, "  MPI", stage->total, (double)stage->all_threads_ns);
	profi_device_put_work(&page->text, "  Device work", stage->total);
}

static void put_outside(struct page *page, const struct profi_row *outside)
{
	const union profi_value *values = outside->values;

	put_traffic(page, "  MPI outside events", outside, 0);
	profi_device_put_work(&page->text, "  Device work outside events", outside);
	if (!has_work(outside))
		return;
	profi_paragraph_add(&page->text, "", "  Logged outside events");
	add_work(page, ":", outside, 0);
	profi_paragraph_end(&page->text);
	if (page->hinted || !(values[PROFI_FLOPS].count || values[PROFI_BYTES].count))
		return;
	profi_put(page->sink, "  To charge it to an event, log flops and bytes inside an event "
			      "started on the same thread.\n");
	page->hinted = true;
}

static void put_table(struct page *page, const struct profi_layout *layout,
		      const struct profi_lines *lines, struct span span)
{
	if (span.first == span.end)
		return;
	if (page->follows_table)
		profi_put_char(page->sink, '\n');
	page->follows_table = true;
	profi_layout_put(page->sink, layout, lines->items + span.first, span.end - span.first);
	for (uint32_t i = span.first; i < span.end; i++)
		page->marks |= lines->items[i].row.flags;
}

static void put_other_stages(struct page *page)
{
	struct profi_row total = {0};
	struct profi_row outside = {0};
	uint64_t ns = 0;
	uint32_t count = 0;

	for (uint32_t i = 0; i < page->order->stage_count; i++) {
		const struct profi_stage_view *stage = &page->order->stages[i];

		if (page->outline.stage_shown[i])
			continue;
		count++;
		ns += stage->total->values[PROFI_MAX_THREAD].count;
		profi_values_merge(total.values, stage->total->values, PROFI_STORED_METRICS);
		profi_values_merge(outside.values, stage->outside->values, PROFI_STORED_METRICS);
	}
	if (!count)
		return;
	profi_put_char(page->sink, '\n');
	add_count(page, "", count, "shorter stage");
	profi_paragraph_add(&page->text, ":", "%s, %s of the run", time_of(ns).text,
			    share_of_run(page, ns).text);
	add_work(page, ";", &total, ns);
	profi_traffic_add(&page->text, ";", &total, 0);
	profi_paragraph_end(&page->text);
	profi_device_put_work(&page->text, "  Device work", &total);
	put_outside(page, &outside);
}

/* Moves on from the lines of an earlier stage. */
static struct span next_span(struct span span, const struct profi_lines *lines, uint32_t stage)
{
	span.first = span.end;
	while (span.end < lines->count && lines->items[span.end].stage == stage)
		span.end++;
	return span;
}

/* A tree of device work alone would only repeat the table of that work. */
static bool has_host_lines(const struct profi_lines *tree, struct span span)
{
	for (uint32_t i = span.first; i < span.end; i++) {
		if (!profi_is_device_only(&tree->items[i].row))
			return true;
	}
	return false;
}

static void put_stages(struct page *page, const struct profi_layout *layout)
{
	const struct profi_order *order = page->order;
	const struct profi_outline *outline = &page->outline;
	struct profi_layout by_rank = profi_layout_fit(order, PROFI_TABLE_RANKS, &outline->ranks);
	struct profi_layout on_device =
		profi_layout_fit(order, PROFI_TABLE_DEVICE, &outline->device);
	struct profi_layout in_memory =
		profi_layout_fit(order, PROFI_TABLE_MEMORY, &outline->memory);
	struct span tree = {0}, ranks = {0}, device = {0}, memory = {0}, counted = {0};

	for (uint32_t i = 0; i < order->stage_count; i++) {
		if (!outline->stage_shown[i])
			continue;
		tree = next_span(tree, &outline->tree, i);
		ranks = next_span(ranks, &outline->ranks, i);
		device = next_span(device, &outline->device, i);
		memory = next_span(memory, &outline->memory, i);
		counted = next_span(counted, &outline->counted, i);
		put_heading(page, &order->stages[i]);
		put_stage_work(page, &order->stages[i]);
		if (has_host_lines(&outline->tree, tree))
			put_table(page, layout, &outline->tree, tree);
		put_outside(page, order->stages[i].outside);
		put_table(page, &by_rank, &outline->ranks, ranks);
		put_table(page, &on_device, &outline->device, device);
		put_table(page, &in_memory, &outline->memory, memory);
		if (counted.first < counted.end)
			profi_counters_put(page->sink, &page->counters,
					   outline->counted.items + counted.first,
					   counted.end - counted.first);
		page->follows_table = false;
	}
	put_other_stages(page);
}

static void put_top(struct page *page)
{
	const struct profi_lines *top = &page->outline.top;
	struct profi_layout layout = profi_layout_fit(page->order, PROFI_TABLE_TOP, top);

	if (!top->count)
		return;
	profi_put(page->sink, "\nTop events by self time (times per call include nested events)\n");
	put_table(page, &layout, top, (struct span){0, top->count});
}

static void put_legend(struct page *page, bool threaded)
{
	const char *noun = page->order->threads_are_ranks ? "rank" : "thread";
	bool has_ranks = page->outline.ranks.count;
	bool has_device = page->outline.device.count;
	bool has_memory = page->outline.memory.count;

	if (threaded || has_ranks || has_device || has_memory || page->marks ||
	    page->counters.showed_partial || page->counters.left_out)
		profi_put_char(page->sink, '\n');
	if (threaded) {
		profi_paragraph_add(
			&page->text, "",
			"A sum adds all %ss. \"of run\" and rates go by the longest %s.", noun,
			noun);
		profi_paragraph_end(&page->text);
	}
	if (has_ranks)
		profi_put(page->sink, "min, mean and max: over the ranks that took part. imbal: "
				      "max over mean. slowest: the rank with max.\n"
				      "msgs and length: messages sent and their mean size. reduce: "
				      "reductions. Counts add all ranks.\n");
	if (has_device)
		profi_put(page->sink, "Device figures add all commands, and an event's include "
				      "those enqueued inside it.\n"
				      "Gflop/s go by device time, and GB/s by the part of it that "
				      "moved bytes.\n");
	if (has_memory)
		profi_put(page->sink, "Memory is resident in the whole process. Growth adds all "
				      "calls; the peak is the highest in any.\n");
	profi_counters_put_legend(page->sink, &page->counters);
	profi_marks_put_legend(page->sink, page->marks);
}

static void put_problem(struct page *page, const struct profi_problem *problem)
{
	const struct profi_profile *profile = page->order->profile;
	const char *name = profi_text(profile, problem->name);
	char clipped[PROFI_PAGE_BYTES];

	profi_clip(clipped, sizeof clipped, profi_text(profile, problem->kind), NAME_WIDTH);
	profi_paragraph_add(&page->text, "", "  %s", clipped);
	if (*name)
		profi_paragraph_add(&page->text, "", "\"%s\"",
				    profi_clip(clipped, sizeof clipped, name, NAME_WIDTH));
	if (problem->count > 1)
		profi_paragraph_add(&page->text, "", "(%s times)",
				    profi_figure_count(problem->count).text);
	profi_paragraph_add_words(&page->text, ":", profi_text(profile, problem->message));
	profi_paragraph_end(&page->text);
}

/* A flood of one kind must not hide the others. */
static void put_problems(struct page *page)
{
	uint32_t count = page->order->profile->problems.count;
	uint32_t kind = PROFI_NONE;
	uint32_t of_kind = 0;
	uint32_t listed = 0;

	if (count)
		profi_put(page->sink, "\nProblems\n");
	for (uint32_t i = 0; i < count && listed < MOST_PROBLEMS; i++) {
		const struct profi_problem *problem = profi_order_problem(page->order, i);

		of_kind = problem->kind == kind ? of_kind + 1 : 1;
		kind = problem->kind;
		if (count <= FEW_PROBLEMS || of_kind <= MOST_PROBLEMS_OF_A_KIND) {
			put_problem(page, problem);
			listed++;
		}
	}
	if (listed == count)
		return;
	profi_paragraph_add(&page->text, "", "  (%s more; a .json output lists them all)",
			    profi_figure_count(count - listed).text);
	profi_paragraph_end(&page->text);
}

static void put_page(struct page *page)
{
	const struct profi_order *order = page->order;
	struct profi_layout tree = profi_layout_fit(order, PROFI_TABLE_TREE, &page->outline.tree);
	bool empty = !order->event_count && !order->profile->paths.count;

	put_run(page);
	if (!empty || order->stage_count > 1 || has_work(&order->totals) ||
	    profi_traffic_is_in(&order->totals) || order->totals.values[PROFI_DEVICE_CALLS].count)
		put_stages(page, &tree);
	if (empty)
		profi_put(page->sink, "\nNo events were recorded.\n");
	put_top(page);
	put_legend(page, tree.threaded);
	put_problems(page);
}

int profi_write_text(struct profi_sink *sink, const struct profi_order *order)
{
	struct page page = {.sink = sink, .order = order, .text.sink = sink};
	int error = profi_outline_build(&page.outline, order);

	page.counters = profi_counters_choose(order);
	if (!error)
		put_page(&page);
	profi_outline_free(&page.outline);
	return error;
}
