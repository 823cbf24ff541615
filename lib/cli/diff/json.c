/* SPDX-License-Identifier: MIT */
/* A comparison as JSON. What is not known is null. */
#include "cli/diff/output.h"
#include "cli/diff/words.h"
#include "report/json/values.h"

static void put_number(struct profi_sink *sink, const char *key, bool is_known, double number)
{
	put_key(sink, ", ", key);
	put_real(sink, is_known, number);
}

static void put_time(struct profi_sink *sink, const char *key, bool is_known, double ns)
{
	if (is_known)
		put_seconds(sink, key, profi_whole(ns + 0.5));
	else
		put_number(sink, key, false, 0);
}

static void put_name(struct profi_sink *sink, const char *key, const char *name)
{
	if (name)
		profi_json_put_text(sink, ", ", key, name);
	else
		put_number(sink, key, false, 0);
}

static void put_truth(struct profi_sink *sink, const char *before, const char *key, bool truth)
{
	put_key(sink, before, key);
	profi_put(sink, truth ? "true" : "false");
}

void cli_diff_put_json_change(struct profi_sink *sink, const struct profi_diff *diff,
			      const struct profi_diff_row *row)
{
	profi_json_put_text(sink, "{", "kind", cli_diff_kinds[row->kind]);
	put_name(sink, "name", row->name);
	put_name(sink, "verdict", cli_diff_verdicts[row->verdict]);
	put_time(sink, "old_s", row->in_old, row->ns.old);
	put_time(sink, "new_s", row->in_new, row->ns.new);
	put_number(sink, "change", profi_diff_has_change(row), profi_diff_growth(row->ns));
	put_number(sink, "noise", profi_diff_has_noise(diff, row), row->noise);
	profi_put(sink, ", \"flags\": [");
	profi_put_flags(sink, row->flags, "\"", ", ");
	profi_put_char(sink, ']');
}

static void put_changed_counts(struct profi_sink *sink, const struct profi_diff_row *row)
{
	const char *before = "";

	profi_put(sink, ", \"changed_counts\": {");
	for (enum profi_metric_id id = 0; id < PROFI_STORED_METRICS; id++) {
		if (row->work[id].old == row->work[id].new)
			continue;
		put_key(sink, before, profi_metrics[id].key);
		put_key(sink, "{", "old");
		put_real(sink, row->in_old, row->work[id].old);
		put_number(sink, "new", row->in_new, row->work[id].new);
		profi_put_char(sink, '}');
		before = ", ";
	}
	profi_put_char(sink, '}');
}

static void put_row(struct profi_sink *sink, const struct profi_diff *diff,
		    const struct profi_diff_row *row)
{
	cli_diff_put_json_change(sink, diff, row);
	put_name(sink, "stage", row->kind == PROFI_DIFF_RUN ? NULL : row->stage);
	put_truth(sink, ", ", "fails", row->fails);
	put_number(sink, "pace_change", row->quick_evidence.old > 0,
		   profi_diff_growth(row->quick_evidence));
	put_number(sink, "old_calls", row->in_old && profi_diff_has_calls(row), row->calls.old);
	put_number(sink, "new_calls", row->in_new && profi_diff_has_calls(row), row->calls.new);
	put_changed_counts(sink, row);
	profi_put_char(sink, '}');
}

static void put_side(struct profi_sink *sink, const struct profi_diff_side *side)
{
	put_key(sink, ",\n ", side->title);
	put_key(sink, "{", "runs");
	profi_put_count(sink, side->count);
	put_count(sink, "ranks", side->ranks.most);
	put_count(sink, "threads", side->threads.most);
	profi_put_char(sink, '}');
}

static void put_gate(struct profi_sink *sink, const struct profi_diff *diff)
{
	put_key(sink, ",\n ", "gate");
	if (!diff->gate.is_on) {
		profi_put(sink, "null");
		return;
	}
	put_key(sink, "{", "failures");
	profi_put_count(sink, diff->failures);
	put_number(sink, "fail_above", true, diff->gate.limit);
	put_number(sink, "min_share", true, diff->gate.least_share);
	profi_put_char(sink, '}');
}

int cli_diff_write_json(struct profi_sink *sink, const struct cli_diff_report *report)
{
	const struct profi_diff *diff = report->diff;

	profi_put(sink, "{\"format\": \"prof-diff\", \"version\": 1");
	put_side(sink, &diff->old);
	put_side(sink, &diff->new);
	put_truth(sink, ",\n ", "sizes_differ", diff->sizes_differ);
	put_gate(sink, diff);
	profi_put(sink, ",\n \"warnings\": [");
	for (size_t i = 0; i < report->warnings.count; i++) {
		profi_put(sink, i ? ", " : "");
		profi_json_put_string(sink, report->warnings.lines[i].text);
	}
	profi_put(sink, "],\n \"rows\": [");
	for (size_t i = 0; i < diff->count; i++) {
		profi_put(sink, i ? ",\n  " : "\n  ");
		put_row(sink, diff, &diff->rows[i]);
	}
	profi_put(sink, "\n ]\n}\n");
	return 0;
}
