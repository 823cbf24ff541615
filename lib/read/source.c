/* SPDX-License-Identifier: MIT */
#include "read/source.h"

#include <stdarg.h>
#include <stdio.h>

void profi_remark(const struct profi_source *source, const char *format, ...)
{
	char remark[1024];
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(remark, sizeof remark, format, arguments);
	va_end(arguments);
	source->options->complain("%s: %s", profi_show(source->path).text, remark);
}
