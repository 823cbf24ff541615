# SPDX-License-Identifier: MIT
# The tests run on libomp. In CI, a build without OMPT fails here and does not pass them by.

ifneq ($(OMPT_FOUND)$(filter true,$(CI)),)
TEST_SUITES += ompt
endif

OMPT_TEST_PROGRAMS := $(call programs_of,ompt)

$(OMPT_TEST_PROGRAMS:=.o): private TEST_FLAGS += $(OMPT_CFLAGS)
$(OMPT_TEST_PROGRAMS): | $(ARCHIVES) $(OMPT_TOOL)
$(BUILD)/tests/ompt/test_linking: | $(BUILD)/examples/ompt_balance $(MPI_OTHER_BUILDS)
$(BUILD)/tests/ompt/test_runtimes: | $(BUILD)/tests/ompt/llvm-19/lib
$(BUILD)/lint/tests/ompt/programs/%: LINT_FLAGS += -fopenmp

# If this fails, the tests that need it skip, or in CI fail.
$(BUILD)/tests/ompt/llvm-19/lib:
	-.ci/fetch-offload-runtime $(@D)
