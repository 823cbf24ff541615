# SPDX-License-Identifier: MIT
# The tests run on PoCL. In CI, a build without OpenCL fails here and does not pass them by.

ifneq ($(OPENCL_LIBS)$(filter true,$(CI)),)
TEST_SUITES += opencl
ASAN_SUITES += opencl
endif

LIGHT_SUITES += opencl

OPENCL_TEST_PROGRAMS := $(call programs_of,opencl)

$(OPENCL_TEST_PROGRAMS:=.o): private TEST_FLAGS += $(OPENCL_CFLAGS)
$(OPENCL_TEST_PROGRAMS): private TEST_LIBS += $(OPENCL_LIBS)
$(OPENCL_TEST_PROGRAMS): | $(ARCHIVES) $(OPENCL_LAYER)
$(BUILD)/tests/opencl/test_example: | $(BUILD)/examples/opencl_fem
$(BUILD)/tests/opencl/test_ranks: | $(MPI_OTHER_BUILDS)
$(BUILD)/tests/opencl/test_exit: private TEST_LIBS += -Wl,--wrap=pthread_mutex_unlock
