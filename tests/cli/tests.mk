# SPDX-License-Identifier: MIT

TEST_SUITES += cli

# Only the reading of many inputs has threads, which is too little for the time that TSan takes.
ifeq ($(findstring -fsanitize=thread,$(CFLAGS)),)
SANITIZED_SUITES += cli
endif

$(patsubst %.c,$(BUILD)/%,$(wildcard tests/cli/test_*.c)): | $(COMMAND)
$(BUILD)/tests/cli/test_report: $(LIVE_READER_OBJECTS)

# prof run puts the modules into shells, which have no sanitizer's runtime.
TESTS_LEFT_OUT += $(if $(findstring -fsanitize,$(CFLAGS)),cli/test_run)

# It needs every module. In CI, a build without one fails here and does not pass the test by.
ifeq ($(and $(MPI_KIND),$(OPENCL_FOUND),$(OMPT_FOUND),$(OPENACC_FOUND),$(KOKKOS_FOUND))$(filter true,$(CI)),)
TESTS_LEFT_OUT += cli/test_run
endif

$(BUILD)/tests/cli/test_run.o: private TEST_FLAGS += $(MPI_TEST_FLAGS)
$(BUILD)/tests/cli/test_run: | $(ARCHIVES) $(LOADABLE) $(BUILD)/tests/openacc/plain \
	$(BUILD)/tests/kokkos/libkernels.so $(addprefix build-for-,$(filter-out $(MPI_KIND),openmpi mpich))
$(BUILD)/tests/cli/test_input: $(JSON_READER_OBJECTS)
$(BUILD)/tests/cli/test_input.o: private TEST_FLAGS += $(MPI_TEST_FLAGS)
ifeq ($(findstring -fsanitize,$(CFLAGS)),)
$(BUILD)/tests/cli/test_input: | $(if $(OPENCL_LIBS),$(BUILD)/examples/opencl_fem) \
	$(addprefix build-for-,$(filter-out $(MPI_KIND),openmpi))
endif
