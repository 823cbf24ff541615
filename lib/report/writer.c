/* SPDX-License-Identifier: MIT */
#include "report/writer.h"

#include <string.h>

#include "prof.h"

static const struct {
	uint32_t bit;
	const char *word;
} words[] = {
	{PROF_INFO_ESTIMATED, "estimated"}, {PROF_INFO_OPEN, "open"},
	{PROF_INFO_MISUSED, "misused"},     {PROF_INFO_TORN, "torn"},
	{PROF_INFO_BOUNDED, "bounded"},     {PROF_INFO_PARTIAL, "partial"},
	{PROFI_PATH_WORKERS, "workers"},
};

bool profi_put_value(struct profi_sink *sink, enum profi_unit unit, union profi_value value)
{
	if (unit == PROFI_UNIT_COUNT)
		profi_put_count(sink, value.count);
	else if (unit == PROFI_UNIT_NS)
		profi_put_seconds(sink, value.count);
	else
		return profi_put_real(sink, value.real);
	return true;
}

void profi_put_flags(struct profi_sink *sink, uint32_t flags, const char *quote,
		     const char *separator)
{
	const char *before = "";

	for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
		if (!(flags & words[i].bit))
			continue;
		profi_put(sink, before);
		profi_put(sink, quote);
		profi_put(sink, words[i].word);
		profi_put(sink, quote);
		before = separator;
	}
}

uint32_t profi_flag_of(const char *word)
{
	for (size_t i = 0; i < sizeof words / sizeof *words; i++)
		if (strcmp(word, words[i].word) == 0)
			return words[i].bit;
	return 0;
}
