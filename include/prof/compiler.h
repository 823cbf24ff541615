/* SPDX-License-Identifier: MIT */
/* What prof's headers ask of the compiler: the GNU extensions that gcc and clang share. */
#ifndef PROF_COMPILER_H
#define PROF_COMPILER_H

/*
 * Not static, so that a C99 inline function may call it. The library defines PROF_IMPL_INLINE
 * in one file, to give each such function a real symbol as well.
 */
#ifndef PROF_IMPL_INLINE
#define PROF_IMPL_INLINE  \
	extern __inline__ \
		__attribute__((__gnu_inline__, __always_inline__, __no_instrument_function__))
#endif

/* A file of CUDA or HIP is compiled once for the host, and again for each kind of GPU. */
#if defined(__CUDA_ARCH__) && (defined(__CUDACC__) || defined(__CUDA__)) || \
	defined(__HIP_DEVICE_COMPILE__)
#define PROF_IMPL_FOR_GPU
#endif

/* clang checks the calls in a __device__ function in every one of those, and nvcc does not. */
#if defined(__clang__) && (defined(__CUDA__) || defined(__HIP__))
#define PROF_IMPL_BEGIN_HOST_DEVICE _Pragma("clang force_cuda_host_device begin")
#define PROF_IMPL_END_HOST_DEVICE _Pragma("clang force_cuda_host_device end")
#else
#define PROF_IMPL_BEGIN_HOST_DEVICE
#define PROF_IMPL_END_HOST_DEVICE
#endif

#ifdef __cplusplus
/*
 * Lambdas with the same parameters are numbered, and a kernel's name may hold that number. So one
 * of prof's, which only the host or only the GPU sees, takes a pointer to this.
 */
struct prof_impl_lambda;

/* From C++20, a constexpr function may hold the macros. */
#if __cplusplus > 201703L
#define PROF_IMPL_CONSTEXPR
#endif
#endif

#define PROF_IMPL_HIDDEN __attribute__((__visibility__("hidden")))
#define PROF_IMPL_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define PROF_IMPL_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* For a short branch that should lie in line, to be jumped over. */
#if defined(__clang__) ? __clang_major__ >= 11 : __GNUC__ >= 9
#define PROF_IMPL_OFTEN(condition) __builtin_expect_with_probability(!!(condition), 1, 0.7)
#else
#define PROF_IMPL_OFTEN PROF_IMPL_LIKELY
#endif

#ifdef __cplusplus
#define PROF_IMPL_CAST(type, value) static_cast<type>(value)
#define PROF_IMPL_NULL nullptr
#else
#define PROF_IMPL_CAST(type, value) ((type)(value))
#define PROF_IMPL_NULL NULL
#endif

/* Converts any number without a warning; the product keeps a pointer from passing as one. */
#define PROF_IMPL_NUMBER(type, value) PROF_IMPL_CAST(type, (value)*1)

#endif
