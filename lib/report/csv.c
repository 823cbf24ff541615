/* SPDX-License-Identifier: MIT */
/* One RFC 4180 table, with a row for each stage and event. */
#include "report/csv.h"

#include "base/escape.h"
#include "report/writer.h"

/*
 * A spreadsheet takes a field that begins with an apostrophe as text. A name that begins with one
 * of its own gets a second, so that a reader can always remove the first.
 */
static bool needs_apostrophe(const char *text)
{
	char first = text[strspn(text, " \n")];

	return first && strchr("=+-@'", first);
}

/* The prefix is plain text of our own. */
static void put_prefixed(struct profi_sink *sink, const char *prefix, const char *text)
{
	/* Some spreadsheets split at semicolons and spaces too, or trim spaces. */
	bool quoted = strpbrk(text, ",\"\n; ") != NULL;

	if (quoted)
		profi_put_char(sink, '"');
	profi_put(sink, prefix);
	if (!*prefix && needs_apostrophe(text))
		profi_put_char(sink, '\'');
	while (*text) {
		struct profi_char c = profi_char_at(text);

		if (*text == '"' || *text == '\\')
			profi_put_char(sink, *text);
		if (c.kind == PROFI_CHAR_PLAIN || *text == '\n')
			profi_put_bytes(sink, text, c.bytes);
		else
			profi_put_escaped(sink, text, c.bytes);
		text += c.bytes;
	}
	if (quoted)
		profi_put_char(sink, '"');
}

void profi_csv_put_field(struct profi_sink *sink, const char *text)
{
	put_prefixed(sink, "", text);
}

static void put_header(struct profi_sink *sink, const struct profi_order *order)
{
	profi_put(sink, "stage,name,class,flags");
	for (enum profi_metric_id id = 0; id < PROFI_METRIC_COUNT; id++) {
		if (!(profi_metrics[id].places & PROFI_IN_EVENT))
			continue;
		profi_put_char(sink, ',');
		profi_put(sink, profi_metrics[id].key);
	}
	/* With a prefix, no counter's name can repeat the title of another column. */
	for (uint32_t i = 0; i < order->profile->counter_names.count; i++) {
		profi_put_char(sink, ',');
		put_prefixed(sink, "counters.", profi_text(order->profile, order->counters[i]));
	}
	for (uint32_t i = 0; i < order->ratio_count; i++) {
		profi_put_char(sink, ',');
		put_prefixed(sink, "ratios.", order->ratios[i].key);
	}
	profi_put(sink, "\r\n");
}

static void put_counters(struct profi_sink *sink, const struct profi_order *order,
			 const struct profi_row *row)
{
	for (uint32_t i = 0; i < order->profile->counter_names.count; i++) {
		struct profi_counter_sum sum =
			profi_row_counter(order->profile, row, order->counters[i]);

		profi_put_char(sink, ',');
		if (sum.calls)
			profi_put_count(sink, sum.value);
	}
	for (uint32_t i = 0; i < order->ratio_count; i++) {
		union profi_value value;

		profi_put_char(sink, ',');
		if (profi_ratio_value(order->profile, &order->ratios[i], row, &value.real))
			profi_put_value(sink, PROFI_UNIT_REAL, value);
	}
}

static void put_row(struct profi_sink *sink, const struct profi_order *order,
		    const struct profi_row *row)
{
	const struct profi_profile *profile = order->profile;

	profi_csv_put_field(sink, profi_text(profile, row->stage));
	profi_put_char(sink, ',');
	profi_csv_put_field(sink, profi_text(profile, row->name));
	profi_put_char(sink, ',');
	if (row->class_name != PROFI_NONE)
		profi_csv_put_field(sink, profi_text(profile, row->class_name));
	profi_put_char(sink, ',');
	profi_put_flags(sink, row->flags, "", " ");
	for (enum profi_metric_id id = 0; id < PROFI_METRIC_COUNT; id++) {
		union profi_value value;

		if (!(profi_metrics[id].places & PROFI_IN_EVENT))
			continue;
		profi_put_char(sink, ',');
		if (profi_row_value(row, id, &value))
			profi_put_value(sink, profi_metrics[id].unit, value);
	}
	put_counters(sink, order, row);
	profi_put(sink, "\r\n");
}

int profi_write_csv(struct profi_sink *sink, const struct profi_order *order)
{
	put_header(sink, order);
	for (uint32_t i = 0; i < order->event_count && !sink->error; i++) {
		profi_order_prefetch_event(order, i);
		put_row(sink, order, profi_order_event(order, i));
	}
	return 0;
}
