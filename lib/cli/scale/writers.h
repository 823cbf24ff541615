/* SPDX-License-Identifier: MIT */
/* The formats of a scaling study. */
#ifndef CLI_SCALE_WRITERS_H
#define CLI_SCALE_WRITERS_H

#include "analysis/scale/scale.h"

/* Each returns 0 or a negative errno value. A failure to write stays in the sink. */
int cli_scale_write_text(struct profi_sink *sink, const struct profi_scale *scale);
int cli_scale_write_csv(struct profi_sink *sink, const struct profi_scale *scale);
int cli_scale_write_json(struct profi_sink *sink, const struct profi_scale *scale);
int cli_scale_write_html(struct profi_sink *sink, const struct profi_scale *scale);

/* That of the first size's first run, or NULL. */
static inline const char *cli_scale_command(const struct profi_scale *scale)
{
	return profi_profile_find_metadata(&scale->sizes[0].runs[0].profile, "command");
}

#endif
