/* SPDX-License-Identifier: MIT */
/* What NVTX's calls cost with prof as their tool. The figures include NVTX's own few instructions.
 */
#include <nvtx3/nvToolsExt.h>
#include <stdio.h>

#include "measure.h"

enum {
	PAIRS = 2000, /* so that few rounds are interrupted */
	ROUNDS = 201
};

static nvtxDomainHandle_t domain;
static nvtxEventAttributes_t plain = {.version = NVTX_VERSION,
				      .size = sizeof plain,
				      .messageType = NVTX_MESSAGE_TYPE_ASCII,
				      .message.ascii = "assemble the matrix"};
static nvtxEventAttributes_t registered = {.version = NVTX_VERSION,
					   .size = sizeof registered,
					   .messageType = NVTX_MESSAGE_TYPE_REGISTERED};

static void push_text(void)
{
	nvtxRangePushA("sparse matvec");
	nvtxRangePop();
}

static void push_in_domain(void)
{
	nvtxDomainRangePushEx(domain, &plain);
	nvtxDomainRangePop(domain);
}

static void push_registered(void)
{
	nvtxDomainRangePushEx(domain, &registered);
	nvtxDomainRangePop(domain);
}

static void push_wide(void)
{
	nvtxRangePushW(L"sparse matvec");
	nvtxRangePop();
}

static void mark(void)
{
	nvtxMarkA("converged");
}

static void start_and_end(void)
{
	nvtxRangeEnd(nvtxRangeStartA("request"));
}

static void measure(const char *name, void (*pair)(void))
{
	double ns[ROUNDS], floor_ns[ROUNDS], median;

	for (int round = 0; round < ROUNDS; round++) {
		double start = now_ns();

		for (int i = 0; i < PAIRS; i++)
			pair();
		ns[round] = now_ns() - start;
		start = now_ns();
		read_counter_twice(PAIRS);
		floor_ns[round] = now_ns() - start;
	}
	median = spread_of(ns, ROUNDS).median;
	printf("%-34s %8.0f %10.2f\n", name, median / PAIRS,
	       median / spread_of(floor_ns, ROUNDS).median);
}

int main(void)
{
	domain = nvtxDomainCreateA("solver");
	if (!domain)
		give_up("NVTX has not loaded prof");
	registered.message.registered = nvtxDomainRegisterStringA(domain, "smooth");
	printf("%-34s %8s %10s\n", "NVTX, per pair", "ns", "over floor");
	measure("push and pop", push_text);
	measure("  in a domain", push_in_domain);
	measure("  with a registered string", push_registered);
	measure("  with wide text", push_wide);
	measure("mark", mark);
	measure("start and end", start_and_end);
	return 0;
}
