/* SPDX-License-Identifier: MIT */
/* A comparison as a page, which holds its JSON, and what page/diff/ needs beyond that. */
#include <errno.h>
#include <stdlib.h>

#include "cli/diff/output.h"
#include "cli/diff/words.h"
#include "report/html/page.h"
#include "report/json/values.h"

extern const struct profi_page profi_diff_page;

static int write_rows(struct profi_sink *sink, const void *report)
{
	return cli_diff_write_json(sink, report);
}

static void put_command(struct profi_sink *sink, const char *key,
			const struct profi_diff_side *side)
{
	const char *command = profi_profile_find_metadata(side->runs, "command");

	profi_json_put_text(sink, ", ", key, command ? command : "");
}

static void put_frame(struct profi_sink *sink, const struct profi_diff *diff,
		      const struct profi_diff_frame *frame)
{
	struct profi_diff_pair own = frame->own_ns;

	cli_diff_put_json_change(sink, diff, &frame->row);
	if (frame->parent != PROFI_NONE)
		put_count(sink, "parent", frame->parent);
	put_seconds(sink, "own_s", profi_whole((own.old > own.new ? own.old : own.new) + 0.5));
	profi_put_char(sink, '}');
}

static int write_view(struct profi_sink *sink, const void *data)
{
	struct profi_diff *diff = ((const struct cli_diff_report *)data)->diff;
	size_t count;
	struct profi_diff_frame *frames = profi_diff_frames(diff, &count);

	if (!frames)
		return -ENOMEM;
	profi_json_put_text(sink, "{", "headline", cli_diff_headline(diff).text);
	profi_json_put_text(sink, ", ", "basis", cli_diff_basis(diff).text);
	put_command(sink, "oldCommand", &diff->old);
	put_command(sink, "newCommand", &diff->new);
	profi_put(sink, ", \"frames\": [");
	for (size_t i = 0; i < count; i++) {
		profi_put(sink, i ? ",\n" : "\n");
		put_frame(sink, diff, &frames[i]);
	}
	profi_put(sink, "]}\n");
	free(frames);
	return 0;
}

int cli_diff_write_html(struct profi_sink *sink, const struct cli_diff_report *report)
{
	int error;

	profi_page_begin(sink, &profi_diff_page, "Comparison");
	error = profi_page_put_data(sink, "diff-data", write_rows, report);
	if (!error)
		error = profi_page_put_data(sink, "view-data", write_view, report);
	if (!error)
		profi_page_end(sink, &profi_diff_page);
	return error;
}
