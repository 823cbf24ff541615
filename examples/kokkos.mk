# SPDX-License-Identifier: MIT
# The example needs Kokkos. These defaults suit Debian's.

KOKKOS_CXXFLAGS ?= -isystem /usr/include/trilinos
KOKKOS_LIBS ?= -ltrilinos_kokkoscore

KOKKOS_FOUND := $(if $(KOKKOS_LIBS),$(shell $(CC) $(KOKKOS_CXXFLAGS) $(CPPFLAGS) -E \
	-include impl/Kokkos_Profiling_C_Interface.h -x c /dev/null >/dev/null 2>&1 && echo yes))
KOKKOS_CXX = $(CXX) -std=c++17 -Iinclude $(KOKKOS_CXXFLAGS) $(CPPFLAGS) $(CXXFLAGS)

# The analyzer stays out of Kokkos's templates, whose reference counts it takes for leaks.
KOKKOS_LINTED := $(BUILD)/lint/examples/kokkos_heat.cpp.ok \
	$(BUILD)/lint/tests/kokkos/programs/kernels.cpp.ok
$(KOKKOS_LINTED): LINT_FLAGS += $(KOKKOS_CXXFLAGS)
$(KOKKOS_LINTED): TIDY_FLAGS := -Xclang -analyzer-config -Xclang ipa=none

examples: $(if $(KOKKOS_FOUND),$(BUILD)/examples/kokkos_heat)

$(BUILD)/examples/kokkos_heat: examples/kokkos_heat.cpp $(BUILD)/libprof.a | $(KOKKOS_TOOL)
	@mkdir -p $(@D)
	$(KOKKOS_CXX) $< -o $@ $(LDFLAGS) -L$(BUILD) -lprof $(KOKKOS_LIBS) $(SYSTEM_LIBS)
