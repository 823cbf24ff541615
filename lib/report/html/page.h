/* SPDX-License-Identifier: MIT */
/* The files of report/page/, which the build joins into two texts that end in a NUL. */
#ifndef PROFI_HTML_PAGE_H
#define PROFI_HTML_PAGE_H

extern const unsigned char profi_page_style[];
extern const unsigned char profi_page_script[];

#endif
