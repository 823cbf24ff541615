# SPDX-License-Identifier: MIT

TEST_SUITES += promise
LIGHT_SUITES += promise
HEAVY_PROGRAMS += promise/test_releases

PROMISE_FLAGS = -DLEFT_OUT='"$(LEFT_OUT)"' -DMODULE_FLAGS='"$(MPI_INCLUDES) $(OPENCL_CFLAGS)"'

$(BUILD)/tests/promise/%.o: private TEST_FLAGS += $(PROMISE_FLAGS)
$(BUILD)/lint/tests/promise/%: LINT_FLAGS += $(PROMISE_FLAGS)
$(BUILD)/tests/promise/test_interface $(BUILD)/tests/promise/test_releases: | $(ARCHIVES) $(LOADABLE) $(COMMAND)
$(BUILD)/tests/promise/test_stored: | $(ARCHIVES) $(LOADABLE) $(COMMAND) $(OPENMPI_IF_OTHER)

# Changes when a module comes or goes, as some come with the packages of make test-all.
$(BUILD)/tests/promise/left-out: FORCE
	@mkdir -p $(@D)
	@echo '$(LEFT_OUT)' | cmp -s - $@ || echo '$(LEFT_OUT)' >$@

$(addsuffix .o,$(call programs_of,promise)): $(BUILD)/tests/promise/left-out

.PHONY: FORCE
