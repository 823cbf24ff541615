/* SPDX-License-Identifier: MIT */
/* What the text report says beside its figures: findings and problems. */
#include <errno.h>

#include "analysis/findings/findings.h"
#include "base/escape.h"
#include "base/heap.h"
#include "base/units.h"
#include "report/text/text.h"

enum {
	MOST_PROBLEMS = 40,
	MOST_PROBLEMS_OF_A_KIND = 5,
	FEW_PROBLEMS = 20, /* up to this many, all are listed */
};

/* A figure stays with its unit. */
static size_t word_length(const char *text)
{
	size_t length = strcspn(text, " ");
	bool is_figure =
		length && text[length] && text[length - 1] >= '0' && text[length - 1] <= '9';

	return is_figure && strcspn(text + length + 1, " ,.;:") <= strlen("ms")
		       ? length + 1 + strcspn(text + length + 1, " ")
		       : length;
}

int profi_findings_put(struct profi_paragraph *text, const struct profi_order *order)
{
	struct profi_findings *found = profi_findings_find(order);

	if (!found)
		return -ENOMEM;
	if (found->count)
		profi_put(text->sink, "\nFindings\n");
	for (uint32_t i = 0; i < found->count; i++) {
		const char *word = found->items[i].text;

		profi_paragraph_add(text, "", " ");
		for (size_t length; *word; word += length + (word[length] == ' ')) {
			length = word_length(word);
			profi_paragraph_add(text, "", "%.*s", (int)length, word);
		}
		profi_paragraph_end(text);
	}
	profi_free(found);
	return 0;
}

static void put_problem(struct profi_paragraph *text, const struct profi_order *order,
			const struct profi_problem *problem)
{
	const struct profi_profile *profile = order->profile;
	const char *name = profi_text(profile, problem->name);
	char clipped[PROFI_PAGE_BYTES];

	profi_clip(clipped, sizeof clipped, profi_text(profile, problem->kind), PROFI_NAME_COLUMNS);
	profi_paragraph_add(text, "", "  %s", clipped);
	if (*name)
		profi_paragraph_add(text, "", "\"%s\"",
				    profi_clip(clipped, sizeof clipped, name, PROFI_NAME_COLUMNS));
	if (problem->count > 1)
		profi_paragraph_add(text, "", "(%s times)",
				    profi_figure_count(problem->count).text);
	profi_paragraph_add_words(text, ":", profi_text(profile, problem->message));
	profi_paragraph_end(text);
}

/* A flood of one kind must not hide the others. */
void profi_problems_put(struct profi_paragraph *text, const struct profi_order *order)
{
	uint32_t count = order->profile->problems.count;
	uint32_t kind = PROFI_NONE;
	uint32_t of_kind = 0;
	uint32_t listed = 0;

	if (count)
		profi_put(text->sink, "\nProblems\n");
	for (uint32_t i = 0; i < count && listed < MOST_PROBLEMS; i++) {
		const struct profi_problem *problem = profi_order_problem(order, i);

		of_kind = problem->kind == kind ? of_kind + 1 : 1;
		kind = problem->kind;
		if (count <= FEW_PROBLEMS || of_kind <= MOST_PROBLEMS_OF_A_KIND) {
			put_problem(text, order, problem);
			listed++;
		}
	}
	if (listed == count)
		return;
	profi_paragraph_add(text, "", "  (%s more; a .json output lists them all)",
			    profi_figure_count(count - listed).text);
	profi_paragraph_end(text);
}
