/* SPDX-License-Identifier: MIT */
/* What the Kokkos tool's callbacks cost. They are called directly, so none of it is Kokkos's. */
#include <stdio.h>

#include "measure.h"
#include "modules/kokkos/tool.h"

enum {
	PAIRS = 20000,
	ROUNDS = 21
};

static const struct profi_kokkos_space host = {"Host"};
static uint32_t section_id;

static void kernel(void)
{
	uint64_t id;

	kokkosp_begin_parallel_for("sparse matvec", 0, &id);
	kokkosp_end_parallel_for(id);
}

static void unlabelled_kernel(void)
{
	uint64_t id;

	kokkosp_begin_parallel_reduce(
		"N7physics6smoothIN6Kokkos4ViewIPPdJNS1_11LayoutRightENS1_9HostSpaceEEEELi2EEE", 0,
		&id);
	kokkosp_end_parallel_reduce(id);
}

static void fence(void)
{
	uint64_t id;

	kokkosp_begin_fence("wait for halos", 0, &id);
	kokkosp_end_fence(id);
}

static void region(void)
{
	kokkosp_push_profile_region("assemble");
	kokkosp_pop_profile_region();
}

static void section(void)
{
	kokkosp_start_profile_section(section_id);
	kokkosp_stop_profile_section(section_id);
}

static void deep_copy(void)
{
	kokkosp_begin_deep_copy(host, "next", NULL, host, "now", NULL, 4096);
	kokkosp_end_deep_copy();
}

static void allocation(void)
{
	kokkosp_allocate_data(host, "scratch", NULL, 4096);
	kokkosp_deallocate_data(host, "scratch", NULL, 4096);
}

static void measure(const char *name, void (*pair)(void))
{
	double ns[ROUNDS], ratios[ROUNDS];

	for (int round = 0; round < ROUNDS; round++) {
		double began_ns = now_ns(), middle_ns;

		read_counter_twice(PAIRS);
		middle_ns = now_ns();
		for (int i = 0; i < PAIRS; i++)
			pair();
		ns[round] = (now_ns() - middle_ns) / PAIRS;
		ratios[round] = ns[round] * PAIRS / (middle_ns - began_ns);
	}
	printf("%-34s %8.0f %10.2f\n", name, spread_of(ns, ROUNDS).median,
	       spread_of(ratios, ROUNDS).median);
}

int main(void)
{
	kokkosp_init_library(0, 20210225, 0, NULL);
	kokkosp_create_profile_section("output", &section_id);
	if (!section_id)
		give_up("prof is not recording");
	printf("%-34s %8s %10s\n", "Kokkos, per pair of callbacks", "ns", "over floor");
	measure("kernel", kernel);
	measure("kernel named by a long type", unlabelled_kernel);
	measure("fence", fence);
	measure("region", region);
	measure("section", section);
	measure("deep copy", deep_copy);
	measure("allocation and release", allocation);
	kokkosp_finalize_library();
	return 0;
}
