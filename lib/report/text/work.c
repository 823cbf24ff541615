/* SPDX-License-Identifier: MIT */
/* Flops, bytes and other work, in words. */
#include "base/escape.h"
#include "base/units.h"
#include "report/text/text.h"

/* Work that has no wording of its own goes by its key: "12 retries", "3 ms wait time". */
static void add_by_key(struct profi_paragraph *text, const char *punctuation,
		       enum profi_metric_id id, union profi_value value)
{
	enum profi_unit unit = profi_metrics[id].unit;
	bool timed = unit == PROFI_UNIT_NS || unit == PROFI_UNIT_SECONDS;
	struct profi_figure figure = profi_figure_count(value.count);
	char words[PROFI_NAME_COLUMNS];
	char *underscore;

	if (timed)
		figure = profi_figure_time(1e9 * profi_value_real(id, value));
	else if (unit == PROFI_UNIT_REAL)
		figure = profi_figure_amount(value.real, "");
	profi_clip(words, sizeof words, profi_metrics[id].key, sizeof words);
	underscore = strrchr(words, '_');
	if (timed && underscore)
		*underscore = '\0';
	while ((underscore = strchr(words, '_')))
		*underscore = ' ';
	profi_paragraph_add(text, punctuation, "%s %s", figure.text, words);
}

/* Other than traffic, device work and teams, which have lines of their own. */
static bool holds_work(const struct profi_row *row, enum profi_metric_id id)
{
	return (profi_metrics[id].places & PROFI_IN_TOTALS) && row->values[id].count &&
	       !profi_traffic_covers(id) && !profi_device_covers(id) && id != PROFI_TEAM_TIME &&
	       id != PROFI_TEAM_THREADS && id != PROFI_TEAM_WORK;
}

bool profi_work_is_in(const struct profi_row *row)
{
	for (enum profi_metric_id id = 0; id < PROFI_STORED_METRICS; id++) {
		if (holds_work(row, id))
			return true;
	}
	return false;
}

void profi_work_add(struct profi_paragraph *text, const char *punctuation,
		    const struct profi_row *row, uint64_t ns)
{
	for (enum profi_metric_id id = 0; id < PROFI_STORED_METRICS; id++) {
		if (!holds_work(row, id))
			continue;
		if (id == PROFI_FLOPS)
			profi_paragraph_add_amount(text, punctuation, row->values[id].real, "flop",
						   ns);
		else if (id == PROFI_BYTES)
			profi_paragraph_add_amount(text, punctuation, (double)row->values[id].count,
						   "B", ns);
		else
			add_by_key(text, punctuation, id, row->values[id]);
		punctuation = ",";
	}
}
