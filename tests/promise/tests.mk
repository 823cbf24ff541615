# SPDX-License-Identifier: MIT

TEST_SUITES += promise
LIGHT_SUITES += promise

PROMISE_FLAGS = -DLEFT_OUT='"$(LEFT_OUT)"' -DMODULE_FLAGS='"$(MPI_INCLUDES) $(OPENCL_CFLAGS)"'

$(BUILD)/tests/promise/%.o: private TEST_FLAGS += $(PROMISE_FLAGS)
$(BUILD)/lint/tests/promise/%: LINT_FLAGS += $(PROMISE_FLAGS)
$(BUILD)/tests/promise/test_interface: | $(ARCHIVES) $(LOADABLE) $(COMMAND)
$(BUILD)/tests/promise/test_stored: | $(ARCHIVES) $(LOADABLE) $(COMMAND) $(OPENMPI_IF_OTHER)
