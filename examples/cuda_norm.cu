/* SPDX-License-Identifier: MIT */
/*
 * One function for the host and the GPU. It records on the host, and is as if bare on the GPU.
 *
 *   nvcc cuda_norm.cu -lprof && ./a.out
 */
#include <prof.h>
#include <stdio.h>

__host__ __device__ double sum_of_squares(int n)
{
	PROF_FUNCTION();
	double sum = 0;

	for (int i = 1; i <= n; i++)
		sum += double(i) * i;
	PROF_FLOPS(2 * n);
	return sum;
}

__device__ double result;

__global__ void kernel(int n)
{
	result = sum_of_squares(n);
}

int main()
{
	double copy;

	printf("host: %.0f\n", sum_of_squares(1000));

	/* The copy waits for the kernel, so the event holds its time. */
	PROF_SCOPE("on the GPU");
	kernel<<<1, 1>>>(1000);
	if (cudaMemcpyFromSymbol(&copy, result, sizeof copy) == cudaSuccess)
		printf("GPU: %.0f\n", copy);
	else
		printf("GPU: %s\n", cudaGetErrorString(cudaGetLastError()));
}
