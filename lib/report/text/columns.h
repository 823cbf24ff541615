/* SPDX-License-Identifier: MIT */
/* The columns of all tables of the text report, by their position. */
#ifndef PROFI_TEXT_COLUMNS_H
#define PROFI_TEXT_COLUMNS_H

#include "report/text/text.h"

enum {
	PROFI_CELL_BYTES = 64,
};

extern const size_t profi_column_count;

/* NULL for a column that the layout's table does not have. */
const char *profi_column_title(const struct profi_layout *layout, size_t position);

/* On a full page, the highest goes first; 0 stays. */
unsigned profi_column_spare(size_t position);
bool profi_column_is_text(size_t position);

/* It is a sum over threads, and another column has the same as wall time. */
bool profi_column_has_wall_beside(const struct profi_layout *layout, size_t position);
void profi_column_fill(char *cell, const struct profi_layout *layout, size_t position,
		       const struct profi_line *line);

/* In the tree, the columns are the host's, so device work has words in their place. */
bool profi_line_has_note(const struct profi_layout *layout, const struct profi_line *line);

/* In at most PROFI_PAGE_BYTES. */
void profi_note_fill(char *note, const struct profi_row *row);

#endif
