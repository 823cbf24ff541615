/* SPDX-License-Identifier: MIT */
/* Real Kokkos behind C functions, so that it is compiled only once. It does not link prof. */
#ifndef TESTS_KOKKOS_KERNELS_H
#define TESTS_KOKKOS_KERNELS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct kokkos {
	void (*initialize)(void);
	void (*finalize)(void);
	/* Over 10 items. The sums are of their indices. */
	void (*run_for)(const char *label);
	int (*run_reduce)(const char *label);
	int (*run_scan)(const char *label);
	void (*run_unlabelled)(void);
	void (*copy)(size_t bytes);
	/* Fills a column of a square, copies it out and back, and copies the square to itself. */
	void (*copy_column)(size_t side);
	void *(*allocate)(size_t bytes);
	void (*release)(void *data, size_t bytes);
	void (*push)(const char *label);
	void (*pop)(void);
	void (*mark)(const char *label);
	void (*declare)(const char *key, const char *value);
	uint32_t (*create_section)(const char *label);
	void (*start_section)(uint32_t id);
	void (*stop_section)(uint32_t id);
	void (*destroy_section)(uint32_t id);
};

extern const struct kokkos kokkos;

#ifdef __cplusplus
}
#endif

#endif
