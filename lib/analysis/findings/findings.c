/* SPDX-License-Identifier: MIT */
#include "analysis/findings/findings.h"

#include "analysis/findings/search.h"
#include "base/heap.h"

#define LEAST_SAVING_NS 1e7 /* the scheduler alone causes as much */
#define LEAST_SHARE 0.1

struct profi_findings *profi_findings_find(const struct profi_order *order)
{
	static void (*const searches[])(struct profi_search *) = {
		profi_search_ranks,  profi_search_threads, profi_search_messages,
		profi_search_device, profi_search_drift,   profi_search_timing};
	double run_ns = (double)profi_since(order->summary.elapsed_ns, order->summary.paused_ns);
	struct profi_search search = {order, run_ns,
				      profi_larger(LEAST_SHARE * run_ns, LEAST_SAVING_NS),
				      profi_malloc(sizeof *search.found)};

	if (!search.found)
		return NULL;
	search.found->count = 0;
	/* The events that a filter leaves would be blamed for what the others did. */
	if (run_ns < LEAST_SAVING_NS || profi_profile_has_problem(order->profile, "filtered"))
		return search.found;
	for (size_t i = 0; i < sizeof searches / sizeof *searches; i++)
		searches[i](&search);
	return search.found;
}
