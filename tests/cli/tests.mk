# SPDX-License-Identifier: MIT

TEST_SUITES += cli
LIGHT_SUITES += cli
HEAVY_PROGRAMS += cli/test_run

# Only the reading of many inputs has threads, which is too little for the time that TSan takes.
ifeq ($(findstring -fsanitize=thread,$(CFLAGS)),)
SANITIZED_SUITES += cli
endif

$(call programs_of,cli): | $(COMMAND)
$(BUILD)/tests/cli/test_report: $(LIVE_READER_OBJECTS)

# prof run puts the modules into shells, which have no sanitizer's runtime.
TESTS_LEFT_OUT += $(if $(findstring -fsanitize,$(CFLAGS)),cli/test_run)

# It needs every module. In CI, a build without one fails here and does not pass the test by.
ifeq ($(and $(MPI_KIND),$(OPENCL_FOUND),$(OMPT_FOUND),$(OPENACC_FOUND),$(KOKKOS_FOUND))$(filter true,$(CI)),)
TESTS_LEFT_OUT += cli/test_run
endif

$(BUILD)/tests/cli/test_run: | $(ARCHIVES) $(LOADABLE) $(BUILD)/tests/openacc/plain \
	$(BUILD)/tests/kokkos/libkernels.so $(MPI_OTHER_BUILDS)
$(BUILD)/tests/cli/test_input: $(JSON_READER_OBJECTS)
ifeq ($(findstring -fsanitize,$(CFLAGS)),)
$(BUILD)/tests/cli/test_input: | $(if $(OPENCL_LIBS),$(BUILD)/examples/opencl_fem) $(OPENMPI_IF_OTHER)
endif
