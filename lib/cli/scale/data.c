/* SPDX-License-Identifier: MIT */
/* The study for programs: CSV, JSON, and the page that shows the JSON. */
#include <math.h>
#include <stddef.h>

#include "cli/scale/writers.h"
#include "report/csv.h"
#include "report/html/page.h"
#include "report/json/values.h"

#define AT(member) offsetof(struct profi_scale_figures, member)

extern const struct profi_page profi_scale_page;

static const char *const kinds[] = {"run", "stage", "outside", "event"};

static const struct {
	const char *key;
	size_t offset;
	bool is_time;
} figures[] = {
	{"wall_s", AT(wall_ns), true},
	{"speedup", AT(speedup), false},
	{"efficiency", AT(efficiency), false},
	{"min_wall_s", AT(least_ns), true},
	{"max_wall_s", AT(most_ns), true},
	{"min_speedup", AT(least_speedup), false},
	{"max_speedup", AT(most_speedup), false},
	{"min_efficiency", AT(least_efficiency), false},
	{"max_efficiency", AT(most_efficiency), false},
	{"caused_s", AT(caused_ns), true},
	{"lost_s", AT(lost_ns), true},
	{"serial_s", AT(losses.ns[PROFI_SCALE_SERIAL]), true},
	{"imbalance_s", AT(losses.ns[PROFI_SCALE_IMBALANCE]), true},
	{"waiting_s", AT(losses.ns[PROFI_SCALE_WAITING]), true},
	{"transfer_s", AT(losses.ns[PROFI_SCALE_TRANSFER]), true},
};

enum {
	FIGURES = sizeof figures / sizeof *figures
};

static void put_time(struct profi_sink *sink, double ns)
{
	uint64_t whole = profi_whole((ns < 0 ? -ns : ns) + 0.5);

	if (ns < 0 && whole)
		profi_put_char(sink, '-');
	profi_put_seconds(sink, whole);
}

static void put_figure(struct profi_sink *sink, const struct profi_scale_figures *it, size_t which,
		       const char *missing)
{
	double value = *(const double *)((const char *)it + figures[which].offset);

	if (!isfinite(value))
		profi_put(sink, missing);
	else if (figures[which].is_time)
		put_time(sink, value);
	else
		profi_put(sink, profi_phrase_of("%.6g", value).text);
}

static void put_text_field(struct profi_sink *sink, const char *text)
{
	if (text)
		profi_csv_put_field(sink, text);
	profi_put_char(sink, ',');
}

static void put_record(struct profi_sink *sink, const struct profi_scale *scale,
		       const struct profi_scale_row *row, size_t size)
{
	const struct profi_scale_figures it = profi_scale_figures_of(scale, row, size);
	const struct profi_scale_place *place = &scale->sizes[size].place;

	put_text_field(sink, row->stage);
	put_text_field(sink, row->name);
	profi_put_count(sink, place->ranks);
	profi_put_char(sink, ',');
	profi_put_count(sink, place->threads);
	profi_put_char(sink, ',');
	for (size_t i = 0; i < FIGURES; i++) {
		put_figure(sink, &it, i, "");
		profi_put_char(sink, ',');
	}
	put_text_field(sink, kinds[row->kind]);
	put_text_field(sink, place->value);
	profi_put_count(sink, row->cells[size].runs);
	profi_put(sink, "\r\n");
}

int cli_scale_write_csv(struct profi_sink *sink, const struct profi_scale *scale)
{
	profi_put(sink, "stage,name,ranks,threads,");
	for (size_t i = 0; i < FIGURES; i++)
		put_text_field(sink, figures[i].key);
	profi_put(sink, "kind,value,runs\r\n");
	for (size_t i = 0; i < scale->row_count; i++)
		for (size_t size = 0; size < scale->size_count; size++)
			put_record(sink, scale, &scale->rows[i], size);
	return 0;
}

static void put_member(struct profi_sink *sink, const char *before, const char *key,
		       const char *text)
{
	if (text) {
		profi_json_put_text(sink, before, key, text);
		return;
	}
	put_key(sink, before, key);
	profi_put(sink, "null");
}

static void put_size(struct profi_sink *sink, const struct profi_scale *scale, size_t position)
{
	const struct profi_scale_size *size = &scale->sizes[position];

	put_member(sink, "{", "title", profi_scale_size_title(scale, position).text);
	put_count(sink, "ranks", size->place.ranks);
	put_count(sink, "threads", size->place.threads);
	put_member(sink, ", ", "value", size->place.value);
	put_count(sink, "runs", size->run_count);
	put_count(sink, "baseline", size->baseline);
	profi_put_char(sink, '}');
}

static void put_identity(struct profi_sink *sink, const struct profi_scale_row *row)
{
	put_member(sink, "{", "kind", kinds[row->kind]);
	put_member(sink, ", ", "stage", row->stage);
	put_member(sink, ", ", "name", row->name);
}

static void put_finding(struct profi_sink *sink, const struct profi_scale *scale, size_t position)
{
	const struct profi_scale_finding *finding = &scale->findings[position];

	put_identity(sink, finding->row);
	put_member(sink, ", ", "cause", finding->cause);
	put_key(sink, ", ", "lost_s");
	put_time(sink, finding->row->weight_ns);
	put_member(sink, ", ", "text", finding->text);
	profi_put_char(sink, '}');
}

static void put_warning(struct profi_sink *sink, const struct profi_scale *scale, size_t position)
{
	profi_json_put_string(sink, scale->warnings[position].text);
}

static void put_cell(struct profi_sink *sink, const struct profi_scale *scale,
		     const struct profi_scale_row *row, size_t size)
{
	const struct profi_scale_figures it = profi_scale_figures_of(scale, row, size);

	put_key(sink, "{", "runs");
	profi_put_count(sink, row->cells[size].runs);
	for (size_t i = 0; i < FIGURES; i++) {
		put_key(sink, ", ", figures[i].key);
		put_figure(sink, &it, i, "null");
	}
	profi_put_char(sink, '}');
}

static void put_row(struct profi_sink *sink, const struct profi_scale *scale, size_t position)
{
	const struct profi_scale_row *row = &scale->rows[position];

	put_identity(sink, row);
	put_key(sink, ", ", "sizes");
	for (size_t size = 0; size < scale->size_count; size++) {
		profi_put(sink, size ? ", " : "[");
		if (row->cells[size].runs)
			put_cell(sink, scale, row, size);
		else
			profi_put(sink, "null");
	}
	profi_put(sink, "]}");
}

static void put_array(struct profi_sink *sink, const struct profi_scale *scale, const char *key,
		      size_t count,
		      void (*put_item)(struct profi_sink *, const struct profi_scale *, size_t))
{
	put_key(sink, ",\n ", key);
	profi_put_char(sink, '[');
	for (size_t i = 0; i < count; i++) {
		profi_put(sink, i ? ",\n  " : "\n  ");
		put_item(sink, scale, i);
	}
	profi_put_char(sink, ']');
}

int cli_scale_write_json(struct profi_sink *sink, const struct profi_scale *scale)
{
	profi_put(sink, "{\"format\": \"prof-scale\", \"version\": 1");
	put_member(sink, ",\n ", "scaling",
		   !scale->has_ideal ? NULL
		   : scale->is_weak  ? "weak"
				     : "strong");
	put_member(sink, ", ", "by", scale->key);
	put_member(sink, ", ", "command", cli_scale_command(scale));
	put_array(sink, scale, "warnings", scale->warning_count, put_warning);
	put_array(sink, scale, "sizes", scale->size_count, put_size);
	put_array(sink, scale, "findings", scale->finding_count, put_finding);
	put_array(sink, scale, "rows", scale->row_count, put_row);
	profi_put(sink, "}\n");
	return 0;
}

static int write_data(struct profi_sink *sink, const void *scale)
{
	return cli_scale_write_json(sink, scale);
}

int cli_scale_write_html(struct profi_sink *sink, const struct profi_scale *scale)
{
	int error;

	profi_page_begin(sink, &profi_scale_page, "Scaling");
	error = profi_page_put_data(sink, "scale-data", write_data, scale);
	if (!error)
		profi_page_end(sink, &profi_scale_page);
	return error;
}
