/* SPDX-License-Identifier: MIT */
/* A page that needs no other file: data as JSON, and the script and style that show it. */
#ifndef PROFI_HTML_PAGE_H
#define PROFI_HTML_PAGE_H

#include "base/sink.h"

/*
 * The build makes one from the files of page/. The texts end in a NUL, and each has the source by
 * which a Content-Security-Policy allows it: 'sha256-BASE64'.
 */
struct profi_page {
	const unsigned char *style;
	const char *style_hash;
	const unsigned char *script;
	const char *script_hash;
};

/* The title is markup, and so never a user's text. */
void profi_page_begin(struct profi_sink *sink, const struct profi_page *page, const char *title);

/* An element that holds the JSON which a function writes. 0 or a negative errno value. */
int profi_page_put_data(struct profi_sink *sink, const char *id,
			int (*write_json)(struct profi_sink *sink, const void *data),
			const void *data);

void profi_page_end(struct profi_sink *sink, const struct profi_page *page);

#endif
