# SPDX-License-Identifier: MIT
# The tests run on Debian's Kokkos. In CI, a build without it fails here and does not pass them by.

ifneq ($(KOKKOS_FOUND)$(filter true,$(CI)),)
TEST_SUITES += kokkos
endif

KOKKOS_KERNELS := $(BUILD)/tests/kokkos/libkernels.so

$(KOKKOS_KERNELS): tests/kokkos/programs/kernels.cpp tests/kokkos/programs/kernels.h
	@mkdir -p $(@D)
	$(KOKKOS_CXX) -fPIC -shared $< -o $@ $(LDFLAGS) $(KOKKOS_LIBS)

$(BUILD)/tests/kokkos/test_tool: | $(KOKKOS_TOOL) $(KOKKOS_KERNELS) $(BUILD)/examples/kokkos_heat
$(BUILD)/tests/kokkos/test_combined: | $(ARCHIVES) $(LOADABLE) $(KOKKOS_KERNELS) $(OPENMPI_IF_OTHER)

$(BUILD)/lint/tests/kokkos/programs/combined.c.ok: LINT_FLAGS += -fopenmp
