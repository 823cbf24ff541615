/* SPDX-License-Identifier: MIT */
/* A comparison as one RFC 4180 table. What is not known is an empty field. */
#include "report/csv.h"

#include "cli/diff/output.h"
#include "cli/diff/words.h"
#include "report/writer.h"

static void put_text(struct profi_sink *sink, const char *text)
{
	profi_put_char(sink, ',');
	profi_csv_put_field(sink, text ? text : "");
}

static void put_real(struct profi_sink *sink, bool is_known, double real)
{
	profi_put_char(sink, ',');
	if (is_known)
		profi_put_real(sink, real);
}

static void put_time(struct profi_sink *sink, bool is_known, double ns)
{
	profi_put_char(sink, ',');
	if (is_known)
		profi_put_seconds(sink, profi_whole(ns + 0.5));
}

static void put_row(struct profi_sink *sink, const struct profi_diff *diff,
		    const struct profi_diff_row *row)
{
	const uint64_t sizes[] = {diff->old.ranks.most, diff->new.ranks.most,
				  diff->old.threads.most, diff->new.threads.most};

	profi_put(sink, cli_diff_kinds[row->kind]);
	put_text(sink, row->stage);
	put_text(sink, row->name);
	put_text(sink, cli_diff_verdicts[row->verdict]);
	put_text(sink, !diff->gate.is_on ? NULL : row->fails ? "true" : "false");
	put_time(sink, row->in_old, row->ns.old);
	put_time(sink, row->in_new, row->ns.new);
	put_real(sink, profi_diff_has_change(row), profi_diff_growth(row->ns));
	put_real(sink, profi_diff_has_noise(diff, row), row->noise);
	put_real(sink, row->in_old && profi_diff_has_calls(row), row->calls.old);
	put_real(sink, row->in_new && profi_diff_has_calls(row), row->calls.new);
	for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
		profi_put_char(sink, ',');
		profi_put_count(sink, sizes[i]);
	}
	profi_put_char(sink, ',');
	profi_put_flags(sink, row->flags, "", " ");
	profi_put(sink, "\r\n");
}

int cli_diff_write_csv(struct profi_sink *sink, const struct cli_diff_report *report)
{
	profi_put(sink,
		  "kind,stage,name,verdict,fails,old_s,new_s,change,noise,old_calls,new_calls,"
		  "old_ranks,new_ranks,old_threads,new_threads,flags\r\n");
	for (size_t i = 0; i < report->diff->count; i++)
		put_row(sink, report->diff, &report->diff->rows[i]);
	return 0;
}
