/* SPDX-License-Identifier: MIT */
#ifndef PROFI_HTML_HASH_H
#define PROFI_HTML_HASH_H

#include "base/sink.h"

/* The source by which a Content-Security-Policy allows this text and no other: 'sha256-BASE64'. */
void profi_put_hash_source(struct profi_sink *sink, const char *text);

#endif
