# SPDX-License-Identifier: MIT
# The examples need every module. In CI, a build without one fails here and does not pass them by.

ifneq ($(if $(LEFT_OUT),,$(and $(KOKKOS_FOUND),$(filter openmpi,$(MPI_KIND))))$(filter true,$(CI)),)
TEST_SUITES += manual
endif

$(BUILD)/tests/manual/test_examples: | all $(BUILD)/tests/kokkos/libkernels.so
$(BUILD)/lint/tests/manual/programs/%: LINT_FLAGS += -fopenmp
