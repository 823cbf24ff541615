/* SPDX-License-Identifier: MIT */
/* The profile inside an HTML report, as prof wrote the page or as a browser saved it again. */
#ifndef PROFI_READ_PAGE_H
#define PROFI_READ_PAGE_H

#include <stddef.h>

enum profi_page_kind {
	PROFI_NO_PAGE,
	PROFI_PAGE_REPORT,
	PROFI_PAGE_TRUNCATED, /* a report that ends before its profile does */
	PROFI_PAGE_OTHER,
};

/* Makes a report its JSON, which stays in the lines where it was. Other bytes are left alone. */
enum profi_page_kind profi_page_unwrap(char *bytes, size_t *size);

#endif
