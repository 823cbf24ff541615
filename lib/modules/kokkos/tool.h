/* SPDX-License-Identifier: MIT */
/* The functions that Kokkos looks up in a tools library, as of its interface 20210225. */
#ifndef PROFI_KOKKOS_TOOL_H
#define PROFI_KOKKOS_TOOL_H

#include <stdint.h>

struct profi_kokkos_space {
	char name[64];
};

#pragma GCC visibility push(default)

void kokkosp_init_library(int sequence, uint64_t version, uint32_t device_count, void *devices);
void kokkosp_finalize_library(void);
void kokkosp_declare_metadata(const char *key, const char *value);

void kokkosp_begin_parallel_for(const char *label, uint32_t device, uint64_t *id);
void kokkosp_begin_parallel_reduce(const char *label, uint32_t device, uint64_t *id);
void kokkosp_begin_parallel_scan(const char *label, uint32_t device, uint64_t *id);
void kokkosp_begin_fence(const char *label, uint32_t device, uint64_t *id);
void kokkosp_end_parallel_for(uint64_t id);
void kokkosp_end_parallel_reduce(uint64_t id);
void kokkosp_end_parallel_scan(uint64_t id);
void kokkosp_end_fence(uint64_t id);

void kokkosp_push_profile_region(const char *label);
void kokkosp_pop_profile_region(void);
void kokkosp_profile_event(const char *label);

void kokkosp_create_profile_section(const char *label, uint32_t *id);
void kokkosp_start_profile_section(uint32_t id);
void kokkosp_stop_profile_section(uint32_t id);
void kokkosp_destroy_profile_section(uint32_t id);

void kokkosp_allocate_data(struct profi_kokkos_space space, const char *label, const void *data,
			   uint64_t bytes);
void kokkosp_deallocate_data(struct profi_kokkos_space space, const char *label, const void *data,
			     uint64_t bytes);
void kokkosp_begin_deep_copy(struct profi_kokkos_space to_space, const char *to_label,
			     const void *to, struct profi_kokkos_space from_space,
			     const char *from_label, const void *from, uint64_t bytes);
void kokkosp_end_deep_copy(void);

#pragma GCC visibility pop

#endif
