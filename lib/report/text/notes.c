/* SPDX-License-Identifier: MIT */
/* The end of the text report: findings and problems. */
#include "analysis/findings.h"
#include "base/escape.h"
#include "base/units.h"
#include "report/text/text.h"

enum {
	MOST_PROBLEMS = 40,
	MOST_PROBLEMS_OF_A_KIND = 5,
	FEW_PROBLEMS = 20, /* up to this many, all are listed */
};

static void put_finding(struct profi_paragraph *text, const struct profi_finding *finding)
{
	char name[PROFI_PAGE_BYTES];

	profi_paragraph_add(text, "", "  \"%s\"",
			    profi_clip(name, sizeof name, finding->name, PROFI_NAME_COLUMNS));
	if (finding->stage_name)
		profi_paragraph_add(
			text, "", "in stage \"%s\"",
			profi_clip(name, sizeof name, finding->stage_name, PROFI_NAME_COLUMNS));
	profi_paragraph_add_words(text, "", finding->claim);
	profi_paragraph_end(text);
}

void profi_findings_put(struct profi_paragraph *text, const struct profi_order *order)
{
	struct profi_finding findings[PROFI_MOST_FINDINGS];
	uint32_t count = profi_findings_find(order, findings);

	if (count)
		profi_put(text->sink, "\nFindings\n");
	for (uint32_t i = 0; i < count; i++)
		put_finding(text, &findings[i]);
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
