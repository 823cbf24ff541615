/* SPDX-License-Identifier: MIT */
#include "report/html/page.h"

#include <string.h>

void profi_page_begin(struct profi_sink *sink, const struct profi_page *page, const char *title)
{
	profi_put(sink,
		  "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
		  "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
		  "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; "
		  "style-src ");
	profi_put(sink, page->style_hash);
	profi_put(sink, "; script-src ");
	profi_put(sink, page->script_hash);
	profi_put(sink,
		  "\">\n<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
		  "<title>");
	profi_put(sink, title);
	profi_put(sink, "</title>\n<style>");
	profi_put(sink, (const char *)page->style);
	profi_put(sink, "</style>\n<body>\n<p id=\"unread\">This report is still loading, or "
			"JavaScript is off, or the file is not whole.</p>\n");
}

/* Only a "<" can end a script element. JSON has it only in strings, where an escape will do. */
static void put_inert(struct profi_sink *sink, const char *json, size_t length)
{
	const char *end = json + length, *bracket;

	while ((bracket = memchr(json, '<', (size_t)(end - json)))) {
		profi_put_bytes(sink, json, (size_t)(bracket - json));
		profi_put(sink, "\\u003c");
		json = bracket + 1;
	}
	profi_put_bytes(sink, json, (size_t)(end - json));
}

int profi_page_put_data(struct profi_sink *sink, const char *id,
			int (*write_json)(struct profi_sink *sink, const void *data),
			const void *data)
{
	struct profi_sink json;
	int error = profi_sink_open(&json, -1);

	if (error)
		return error;
	error = write_json(&json, data);
	if (!json.error)
		json.error = error;
	profi_put(sink, "<script type=\"application/json\" id=\"");
	profi_put(sink, id);
	profi_put(sink, "\">\n");
	if (!json.error)
		put_inert(sink, json.data, json.length);
	profi_put(sink, "</script>\n");
	return profi_sink_close(&json);
}

void profi_page_end(struct profi_sink *sink, const struct profi_page *page)
{
	profi_put(sink, "<script type=\"module\">");
	profi_put(sink, (const char *)page->script);
	profi_put(sink, "</script>\n</html>\n");
}
