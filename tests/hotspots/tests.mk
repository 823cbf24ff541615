# SPDX-License-Identifier: MIT
# The tests build programs of their own, which cannot link an archive that needs a sanitizer.

ifeq ($(findstring -fsanitize,$(CFLAGS)),)
TEST_SUITES += hotspots
endif

$(call programs_of,hotspots): | $(ARCHIVES) $(LOADABLE) $(COMMAND)
$(BUILD)/tests/hotspots/test_callers: | $(MPI_OTHER_BUILDS)
$(BUILD)/lint/tests/hotspots/programs/%: LINT_FLAGS += -fopenmp
