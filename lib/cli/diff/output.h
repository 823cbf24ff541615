/* SPDX-License-Identifier: MIT */
/* Writing a comparison, in the format that an output's extension picks. */
#ifndef CLI_DIFF_OUTPUT_H
#define CLI_DIFF_OUTPUT_H

#include "analysis/diff/diff.h"
#include "base/sink.h"
#include "cli/diff/warnings.h"

#define CLI_DIFF_FORMAT_LIST ".txt, .csv, .json, .md or .html"

struct cli_diff_report {
	struct profi_diff *diff;
	struct cli_diff_warnings warnings;
	bool all;
	int stream; /* the descriptor of stdout or stderr, or -1 while a file is written */
};

bool cli_diff_is_output(const char *output);

/* To one of those. Says why if it fails. */
bool cli_diff_write(struct cli_diff_report report, const char *output);

/* Each gives 0 or a negative errno value. A failure to write stays in the sink. */
int cli_diff_write_text(struct profi_sink *sink, const struct cli_diff_report *report);
int cli_diff_write_csv(struct profi_sink *sink, const struct cli_diff_report *report);
int cli_diff_write_json(struct profi_sink *sink, const struct cli_diff_report *report);
int cli_diff_write_markdown(struct profi_sink *sink, const struct cli_diff_report *report);
int cli_diff_write_html(struct profi_sink *sink, const struct cli_diff_report *report);

/* The members of a row's JSON object that a frame has too. They open the object. */
void cli_diff_put_json_change(struct profi_sink *sink, const struct profi_diff *diff,
			      const struct profi_diff_row *row);

#endif
