/* SPDX-License-Identifier: MIT */
/*
 * The formats. To add one, write its function in a file of its own and give it a row here: what
 * stands before it in a list for people, its extension, and the function.
 */
#ifndef PROFI_FORMATS_H
#define PROFI_FORMATS_H

/* clang-format off */
#define PROFI_FORMATS(ROW) \
	ROW("", ".txt", profi_write_text) \
	ROW(", ", ".json", profi_write_json) \
	ROW(", ", ".csv", profi_write_csv) \
	ROW(", ", ".folded", profi_write_folded) \
	ROW(" or ", ".html", profi_write_html)
/* clang-format on */

/* The extensions as one string literal, for messages. */
#define PROFI_FORMAT_LIST PROFI_FORMATS(PROFI_FORMAT_IN_LIST)
#define PROFI_FORMAT_IN_LIST(separator, extension, write) separator extension

#endif
