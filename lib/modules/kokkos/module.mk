# SPDX-License-Identifier: MIT
# The Kokkos tool is plain C and always built. Only its example and its tests need Kokkos.

KOKKOS_TOOL := $(BUILD)/prof/libprof-kokkos.so

LOADABLE += $(KOKKOS_TOOL)

$(KOKKOS_TOOL): $(call module_objects,kokkos) $(BUILD)/libprof-core.a
