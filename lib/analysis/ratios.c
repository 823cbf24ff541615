/* SPDX-License-Identifier: MIT */
#include "analysis/ratios.h"

#include <string.h>

enum {
	MOST_PAIRS = 3,
};

/* Each side of a pair lists names for one quantity. Pairs that measure more come first. */
static const struct formula {
	const char *key;
	const char *title;
	bool is_share;
	struct {
		const char *over, *under;
	} pairs[MOST_PAIRS];
} formulas[PROFI_MOST_RATIOS] = {
	{"ipc",
	 "IPC",
	 false,
	 {{"PAPI_TOT_INS PERF::INSTRUCTIONS PERF::PERF_COUNT_HW_INSTRUCTIONS",
	   "PAPI_TOT_CYC PERF::CYCLES PERF::CPU-CYCLES PERF::PERF_COUNT_HW_CPU_CYCLES"}}},
	{"l1_miss_rate",
	 "L1 miss",
	 true,
	 {{"PAPI_L1_TCM", "PAPI_L1_TCA"},
	  {"PAPI_L1_DCM", "PAPI_L1_DCA"},
	  {"PERF::L1-DCACHE-LOAD-MISSES", "PERF::L1-DCACHE-LOADS"}}},
	{"l2_miss_rate",
	 "L2 miss",
	 true,
	 {{"PAPI_L2_TCM", "PAPI_L2_TCA"}, {"PAPI_L2_DCM", "PAPI_L2_DCA"}}},
	{"l3_miss_rate",
	 "L3 miss",
	 true,
	 {{"PAPI_L3_TCM", "PAPI_L3_TCA"}, {"PAPI_L3_DCM", "PAPI_L3_DCA"}}},
	{"llc_miss_rate",
	 "LLC miss",
	 true,
	 {{"PERF::CACHE-MISSES PERF::PERF_COUNT_HW_CACHE_MISSES",
	   "PERF::CACHE-REFERENCES PERF::PERF_COUNT_HW_CACHE_REFERENCES"},
	  {"PERF::LLC-LOAD-MISSES", "PERF::LLC-LOADS"}}},
	{"branch_miss_rate",
	 "branch miss",
	 true,
	 {{"PERF::BRANCH-MISSES PERF::PERF_COUNT_HW_BRANCH_MISSES",
	   "PAPI_BR_INS PERF::BRANCHES PERF::BRANCH-INSTRUCTIONS "
	   "PERF::PERF_COUNT_HW_BRANCH_INSTRUCTIONS"},
	  {"PAPI_BR_MSP", "PAPI_BR_CN"},
	  {"PAPI_BR_MSP", "PAPI_BR_INS"}}},
};

/* PAPI ignores case. strcasecmp would go by the program's locale. */
static bool is_spelt(const char *name, const char *capitals, size_t length)
{
	for (size_t i = 0; i < length; i++) {
		if ((name[i] >= 'a' && name[i] <= 'z' ? name[i] - 'a' + 'A' : name[i]) !=
		    capitals[i])
			return false;
	}
	return !name[length];
}

bool profi_counter_was_read(const struct profi_profile *profile, uint32_t counter)
{
	const struct profi_counter *counters = profile->counters.items;

	for (uint32_t i = 0; i < profile->counters.count; i++) {
		if (counters[i].counter == counter && counters[i].sum.calls)
			return true;
	}
	return false;
}

/* Of two spellings of one name, the least, so that the order of a merge does not matter. */
static uint32_t find_counter(const struct profi_profile *profile, const char *list, bool read_only)
{
	const struct profi_counter_name *names = profile->counter_names.items;
	uint32_t found = PROFI_NONE;

	for (; *list && found == PROFI_NONE; list += strspn(list, " ")) {
		size_t length = strcspn(list, " ");

		for (uint32_t i = 0; i < profile->counter_names.count; i++) {
			const char *name = profi_text(profile, names[i].name);

			if (is_spelt(name, list, length) &&
			    (found == PROFI_NONE || strcmp(name, profi_text(profile, found)) < 0) &&
			    (!read_only || profi_counter_was_read(profile, names[i].name)))
				found = names[i].name;
		}
		list += length;
	}
	return found;
}

static bool find_pair(const struct profi_profile *profile, const struct formula *formula,
		      bool read_only, struct profi_ratio *ratio)
{
	for (size_t i = 0; i < MOST_PAIRS && formula->pairs[i].over; i++) {
		*ratio = (struct profi_ratio){
			formula->key, formula->title, formula->is_share,
			find_counter(profile, formula->pairs[i].over, read_only),
			find_counter(profile, formula->pairs[i].under, read_only)};
		if (ratio->over != PROFI_NONE && ratio->under != PROFI_NONE)
			return true;
	}
	return false;
}

/* One pair serves all rows, so that they can be compared. */
uint32_t profi_ratios_find(const struct profi_profile *profile,
			   struct profi_ratio found[PROFI_MOST_RATIOS])
{
	uint32_t count = 0;

	for (size_t i = 0; i < PROFI_MOST_RATIOS; i++) {
		if (find_pair(profile, &formulas[i], true, &found[count]) ||
		    find_pair(profile, &formulas[i], false, &found[count]))
			count++;
	}
	return count;
}

/* Two partial counters with as many calls may still come from different threads or ranks. */
bool profi_ratio_value(const struct profi_profile *profile, const struct profi_ratio *ratio,
		       const struct profi_row *row, double *value)
{
	struct profi_counter_sum over = profi_row_counter(profile, row, ratio->over);
	struct profi_counter_sum under = profi_row_counter(profile, row, ratio->under);

	if (!over.calls || over.calls != under.calls ||
	    over.calls < row->values[PROFI_CALLS].count || !under.value)
		return false;
	*value = (double)over.value / (double)under.value;
	return true;
}
