/* SPDX-License-Identifier: MIT */
/* The macros in code for a GPU. Only the host's side runs, and no header of CUDA is needed. */
#ifndef __NVCC__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#include <stdlib.h> /* which clang's own <new> takes for granted */
#endif

#include "../every_macro.h"

__host__ __device__ int on_both(const char *name, int n)
{
	EVERY_MACRO(name, n);
	PROF_SCOPE("level " + std::to_string(n));
	return n;
}

template <class T> __host__ __device__ T in_template(const char *name, T n)
{
	EVERY_MACRO(name, n);
	return n;
}

__device__ int on_device(const char *name, int n)
{
	EVERY_MACRO(name, n);
	return [=] {
		EVERY_MACRO(name, n);
		return on_both(name, n) + in_template(name, n);
	}();
}

/* Its arguments are used by the macros alone, and the GPU must still capture them. */
template <class T> int in_lambdas(const char *name, T n, prof_event_t event)
{
	auto plain = [=] {
		PROF_SCOPE(name);
		PROF_BYTES(n);
		PROF_EVENT_START(event);
		PROF_EVENT_STOP(event);
	};
	auto both = [=] __host__ __device__ {
		EVERY_MACRO(name, n);
		return 1;
	};
	auto device = [=] __device__ { EVERY_MACRO(name, n); };

	static_assert(sizeof plain == sizeof name + sizeof n + sizeof event, "captures differ");
	(void)device;
	plain();
	return both();
}

#ifdef __NVCC__
/* nvcc looks closely only at what a kernel reaches. */
__global__ void kernel(int *result)
{
	*result = on_device("kernel", *result);
}
#endif

#if __cplusplus > 201703L
__host__ __device__ constexpr int in_constexpr(int n)
{
	EVERY_MACRO("never", n);
	return n;
}

static_assert(in_constexpr(1) == 1);
#endif

struct initialised {
	int first, second = (PROF_EVENT_STOP(handle), 2);

	explicit initialised(int n) : first((PROF_EVENT_START(handle), PROF_FLOPS(n), n))
	{
	}
#ifdef __NVCC__
	int third = (PROF_BYTES(0), 3);
#endif
};

struct shape {
	int rows, columns;
};

int main()
{
	auto [rows, columns] = shape{1, 2};

	handle = prof_event("handle");
	PROF_FLOPS(rows * columns - 1);
	(void)initialised(1);
	return on_both("first", 1) + in_template("second", 2) + in_lambdas("third", 4, handle) != 4;
}
