# SPDX-License-Identifier: MIT
# The Kokkos tool is plain C and always built. Only its example and its tests need Kokkos.

KOKKOS_OBJECTS := $(call module_objects,kokkos)
KOKKOS_TOOL := $(BUILD)/prof/libprof-kokkos.so

LOADABLE += $(KOKKOS_TOOL)

$(KOKKOS_TOOL): $(KOKKOS_OBJECTS) $(BUILD)/libprof-core.a

-include $(KOKKOS_OBJECTS:.o=.d)
