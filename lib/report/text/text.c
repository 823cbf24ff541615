/* SPDX-License-Identifier: MIT */
/* The report for people: the run, findings, each stage's tree and ranks, the top events, problems.
 */
#include "report/text/text.h"

#include <errno.h>

#include "analysis/efficiency.h"
#include "base/escape.h"
#include "base/units.h"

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
	bool hinted, showed_history, showed_hot_spots;
};

static struct profi_figure time_of(uint64_t ns)
{
	return profi_figure_time((double)ns);
}

static struct profi_figure share_of_run(const struct page *page, uint64_t ns)
{
	return profi_figure_share((double)ns, (double)page->order->summary.elapsed_ns);
}

/* A stage's self time is that of the threads that entered it, whatever others do meanwhile. */
static bool has_events_of_others(const struct profi_order *order,
				 const struct profi_stage_view *stage)
{
	const union profi_value *total = stage->total->values;
	uint64_t most_ns = profi_since(total[PROFI_TIME].count + total[PROFI_TIME].count / 100,
				       total[PROFI_SELF].count);

	for (uint32_t i = stage->first_node; order->goes_by_wall && i < stage->end_node; i++)
		if (profi_order_path(order, i)->values[PROFI_RANK_TIME].count > most_ns)
			return true;
	return false;
}

static void add_stage_figures(struct page *page, const struct profi_stage_view *stage)
{
	const union profi_value *values = stage->total->values;
	const struct profi_efficiency efficiency = profi_stage_efficiency(page->order, stage);
	uint64_t wall = values[PROFI_WALL].count;
	bool summed = values[PROFI_TIME].count > wall;
	bool is_of_ranks = page->order->threads_are_ranks ||
			   (page->order->goes_by_wall &&
			    values[PROFI_TIME].count <= values[PROFI_RANK_TIME].count);

	profi_paragraph_add(&page->text, ":", "%s", time_of(wall).text);
	if (page->order->summary.elapsed_ns)
		profi_paragraph_add(&page->text, ",", "%s of the run",
				    share_of_run(page, wall).text);
	/* The top of the page has given that of a run's only stage. The sum makes room for it. */
	if (page->order->stage_count > 1 && efficiency.is_known) {
		if (efficiency.has_ranks && stage->first_event != stage->end_event)
			profi_paragraph_add(&page->text, ",", "%s of it outside events",
					    profi_figure_share((double)values[PROFI_SELF].count,
							       (double)values[PROFI_TIME].count)
						    .text);
		profi_efficiency_add(&page->text, ",", "efficiency", &efficiency,
				     efficiency.parallel >= PROFI_ACCEPTABLE_EFFICIENCY);
		if (efficiency.has_ranks)
			return;
	}
	if (summed)
		profi_paragraph_add(&page->text, ",", "%s summed over %s",
				    time_of(values[PROFI_TIME].count).text,
				    is_of_ranks ? "ranks" : "threads");
	if (stage->first_event == stage->end_event && stage->first_node == stage->end_node)
		profi_paragraph_add(&page->text, ",", "no events");
	else if (values[PROFI_SELF].count)
		profi_paragraph_add(
			&page->text, ",", "%s%s outside %s", time_of(values[PROFI_SELF].count).text,
			summed ? " of that" : "",
			has_events_of_others(page->order, stage) ? "its own thread's events"
								 : "events");
}

static void put_heading(struct page *page, const struct profi_stage_view *stage)
{
	char name[PROFI_PAGE_BYTES];
	char symbols[PROFI_MARKS_BYTES];

	profi_put_char(page->sink, '\n');
	profi_clip(name, sizeof name, *stage->name ? stage->name : "\"\"", PROFI_NAME_COLUMNS);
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

	if (profi_work_is_in(stage->total) && !(only && page->order->summary.ranks > 1)) {
		profi_paragraph_add(&page->text, "", "  Work");
		profi_work_add(&page->text, ":", stage->total,
			       stage->total->values[PROFI_WALL].count);
		profi_paragraph_end(&page->text);
	}
	if (only)
		return;
	profi_traffic_put(&page->text, "  MPI", stage->total, &stage->times);
	profi_device_put_work(&page->text, "  Device work", stage->total);
}

static void put_outside(struct page *page, const struct profi_row *outside)
{
	const union profi_value *values = outside->values;

	profi_traffic_put(&page->text, "  MPI outside events", outside, NULL);
	profi_device_put_work(&page->text, "  Device work outside events", outside);
	if (!profi_work_is_in(outside))
		return;
	profi_paragraph_add(&page->text, "", "  Logged outside events");
	profi_work_add(&page->text, ":", outside, 0);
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

static void put_spots(struct page *page, const struct profi_stage_view *stage)
{
	for (enum profi_spot_kind kind = 0; kind < PROFI_SPOT_KINDS; kind++) {
		if (profi_spots_put(page->sink, page->order, stage, kind, page->follows_table)) {
			page->follows_table = true;
			page->showed_hot_spots |= kind == PROFI_HOT_SPOT;
		}
	}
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
		ns += stage->total->values[PROFI_WALL].count;
		profi_values_merge(total.values, stage->total->values, PROFI_STORED_METRICS);
		total.flags |= stage->total->flags & PROFI_LACKS_WAIT;
		profi_values_merge(outside.values, stage->outside->values, PROFI_STORED_METRICS);
	}
	if (!count)
		return;
	profi_put_char(page->sink, '\n');
	profi_paragraph_add_count(&page->text, "", count,
				  page->order->profile->sorting.by == PROFI_BY_METRIC
					  ? "other stage"
					  : "shorter stage");
	profi_paragraph_add(&page->text, ":", "%s, %s of the run", time_of(ns).text,
			    share_of_run(page, ns).text);
	profi_work_add(&page->text, ";", &total, ns);
	profi_traffic_add(&page->text, ";", &total, NULL);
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
		put_spots(page, &order->stages[i]);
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
	profi_put(page->sink, page->order->goes_by_wall ? "\nTop events by own wall time"
							: "\nTop events by self time");
	profi_put(page->sink, " (times per call include nested events)\n");
	page->showed_history = profi_layout_has_history(&layout);
	put_table(page, &layout, top, (struct span){0, top->count});
}

static void put_threads_legend(struct page *page, const struct profi_layout *tree)
{
	const struct profi_order *order = page->order;
	const char *noun = order->threads_are_ranks ? "rank" : "thread";
	bool has_ranks = order->summary.ranks > 1;

	if (!profi_layout_says_wall(tree)) {
		profi_paragraph_add(
			&page->text, "",
			"A sum adds all %ss. \"of run\" and rates go by the longest %s.", noun,
			noun);
		profi_paragraph_end(&page->text);
		return;
	}
	profi_put(page->sink, "wall: the time with at least one thread in it");
	profi_put(page->sink, has_ranks ? ", on the longest rank" : "");
	profi_put(page->sink, ". \"of run\" and rates go by it.\n");
	if (order->goes_by_wall && page->outline.top.count) {
		profi_put(page->sink, "own wall: its part outside nested events");
		profi_put(page->sink, has_ranks ? ", summed over ranks. " : ". ");
	}
	profi_put(page->sink, "A sum adds all calls of all threads.\n");
	if (profi_layout_has_imbalance(tree))
		profi_put(page->sink, "imbal in a tree: the longest thread over the mean, where "
				      "threads ran side by side.\n");
}

static void put_legend(struct page *page, const struct profi_layout *tree)
{
	bool threaded = tree->threaded;
	bool has_ranks = page->outline.ranks.count;
	bool has_device = page->outline.device.count;
	bool has_memory = page->outline.memory.count;

	if (threaded || has_ranks || has_device || has_memory || page->showed_history ||
	    page->showed_hot_spots || (page->marks & ~PROFI_LACKS_ANY) ||
	    page->counters.showed_partial || page->counters.left_out)
		profi_put_char(page->sink, '\n');
	if (threaded)
		put_threads_legend(page, tree);
	if (has_ranks)
		profi_put(page->sink,
			  "imbal: max over mean. slowest: most time outside MPI. ~wait: estimated. "
			  "length: of a mean message.\n");
	if (page->showed_history)
		profi_put(page->sink, "history: the time per call from the run's start to its end, "
				      "from _ for the least to # for the most.\n");
	if (page->showed_hot_spots)
		profi_put(page->sink, "~time: sampled, outside nested events, over all threads. "
				      "~share: of the event, from 10 samples on.\n");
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

static int put_page(struct page *page)
{
	const struct profi_order *order = page->order;
	struct profi_layout tree = profi_layout_fit(order, PROFI_TABLE_TREE, &page->outline.tree);
	bool empty = !order->event_count && !order->profile->paths.count &&
		     !order->profile->hot_spots.count;

	profi_run_put(&page->text, order);
	if (profi_findings_put(&page->text, order))
		return -ENOMEM;
	if (!empty || order->stage_count > 1 || profi_work_is_in(&order->totals) ||
	    profi_traffic_is_in(&order->totals) || order->totals.values[PROFI_DEVICE_CALLS].count)
		put_stages(page, &tree);
	if (empty)
		profi_put(page->sink, "\nNo events were recorded.\n");
	put_top(page);
	put_legend(page, &tree);
	profi_estimates_put(&page->text, order);
	profi_problems_put(&page->text, order);
	return 0;
}

int profi_write_text(struct profi_sink *sink, const struct profi_order *order)
{
	struct page page = {.sink = sink, .order = order, .text.sink = sink};
	int error = profi_outline_build(&page.outline, order);

	page.counters = profi_counters_choose(order);
	if (!error)
		error = put_page(&page);
	profi_outline_free(&page.outline);
	return error;
}
