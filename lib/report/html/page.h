/* SPDX-License-Identifier: MIT */
/* The files of page/, which the build joins into two texts that end in a NUL. */
#ifndef PROFI_HTML_PAGE_H
#define PROFI_HTML_PAGE_H

extern const unsigned char profi_page_style[];
extern const unsigned char profi_page_script[];

/* The sources by which a Content-Security-Policy allows each of them: 'sha256-BASE64'. */
extern const char profi_page_style_hash[];
extern const char profi_page_script_hash[];

#endif
