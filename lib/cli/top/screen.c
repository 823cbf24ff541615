/* SPDX-License-Identifier: MIT */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/escape.h"
#include "cli/top/view.h"

static const char *const colours[] = {
	[CLI_HEADING] = "\033[1m",
	[CLI_NOTABLE] = "\033[33m",
	[CLI_ALARMING] = "\033[31m",
};

static void put_line(struct cli_screen *screen, enum cli_style style, const char *head,
		     const char *text)
{
	bool has_colour = screen->has_colour && style != CLI_PLAIN;
	size_t head_columns = profi_min(strlen(head), screen->columns);
	char shown[8192];

	if (screen->used_lines == screen->lines)
		return;
	/* On a terminal the newline comes before a line, since one after the last would scroll. */
	if (screen->is_terminal)
		fputs(screen->used_lines ? "\n\033[K" : "\033[H\033[K", stdout);
	printf("%s%.*s%s%s%s", has_colour ? colours[style] : "", (int)head_columns, head,
	       profi_clip(shown, sizeof shown, text, screen->columns - head_columns),
	       has_colour ? "\033[m" : "", screen->is_terminal ? "" : "\n");
	screen->used_lines++;
}

void cli_line(struct cli_screen *screen, enum cli_style style, const char *head, const char *format,
	      ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		text = NULL;
	va_end(arguments);
	put_line(screen, style, head, text ? text : "(out of memory)");
	free(text);
}

void cli_empty_line(struct cli_screen *screen)
{
	put_line(screen, CLI_PLAIN, "", "");
}

size_t cli_fitting(size_t count, size_t lines)
{
	if (count <= lines)
		return count;
	return lines > 1 ? lines - 1 : lines;
}
