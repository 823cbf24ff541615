/* SPDX-License-Identifier: MIT */
#include <prof.h>

int main(void)
{
	char in[1001] = {1}, out[203] = {0}, kept[37] = {2};

	PROF_START("offload");
#pragma omp target enter data map(to : kept)
	for (int i = 0; i < 3; i++) {
#pragma omp target map(to : in) map(from : out) map(alloc : kept) /* kernel */
		out[0] = kept[1] = (char)(in[0] + kept[0]);
	}
#pragma omp target update from(kept [0:5])
#pragma omp target exit data map(delete : kept)
	PROF_STOP("offload");
#pragma omp target nowait map(tofrom : in [0:11])
	in[0] = 7;
#pragma omp taskwait
	return out[0] != 3 || kept[1] != 3 || in[0] != 7;
}
