/* SPDX-License-Identifier: MIT */
#include <stdarg.h>
#include <stdio.h>

#include "base/escape.h"
#include "base/units.h"
#include "report/text/text.h"

enum {
	MOST_WORDS_BYTES = 6 * PROFI_PAGE_COLUMNS,
};

static void add(struct profi_paragraph *paragraph, const char *punctuation, const char *text)
{
	/* The last column is kept for the punctuation that may follow. */
	const size_t page = PROFI_PAGE_COLUMNS - 1;
	char phrase[PROFI_PAGE_BYTES];
	size_t width =
		profi_columns(profi_clip(phrase, sizeof phrase, text, page - paragraph->indent));

	if (paragraph->column) {
		profi_put(paragraph->sink, punctuation);
		paragraph->column += strlen(punctuation) + 1;
		if (paragraph->column + width <= page) {
			profi_put_char(paragraph->sink, ' ');
		} else {
			profi_put_char(paragraph->sink, '\n');
			profi_put_spaces(paragraph->sink, paragraph->indent);
			paragraph->column = paragraph->indent;
		}
	}
	profi_put(paragraph->sink, phrase);
	paragraph->column += width;
}

void profi_paragraph_add(struct profi_paragraph *paragraph, const char *punctuation,
			 const char *format, ...)
{
	char phrase[PROFI_PAGE_BYTES + PROFI_PAGE_COLUMNS];
	va_list arguments;

	va_start(arguments, format);
	(void)vsnprintf(phrase, sizeof phrase, format, arguments);
	va_end(arguments);
	add(paragraph, punctuation, phrase);
}

void profi_paragraph_add_words(struct profi_paragraph *paragraph, const char *punctuation,
			       const char *text)
{
	char words[MOST_WORDS_BYTES];
	char *rest = NULL;

	profi_clip(words, sizeof words, text, SIZE_MAX);
	for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
		add(paragraph, punctuation, word);
		punctuation = "";
	}
}

void profi_paragraph_add_amount(struct profi_paragraph *paragraph, const char *punctuation,
				double amount, const char *unit, uint64_t ns)
{
	struct profi_figure total = profi_figure_amount(amount, unit);

	if (ns)
		profi_paragraph_add(paragraph, punctuation, "%s at %s/s", total.text,
				    profi_figure_amount(amount * 1e9 / (double)ns, unit).text);
	else
		profi_paragraph_add(paragraph, punctuation, "%s", total.text);
}

void profi_paragraph_add_count(struct profi_paragraph *paragraph, const char *punctuation,
			       uint64_t count, const char *noun)
{
	profi_paragraph_add(paragraph, punctuation, "%s %s%s", profi_figure_count(count).text, noun,
			    count == 1 ? "" : "s");
}

void profi_paragraph_end(struct profi_paragraph *paragraph)
{
	profi_put_char(paragraph->sink, '\n');
	paragraph->column = 0;
}
