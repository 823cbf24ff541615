# SPDX-License-Identifier: MIT
# The tests build programs of their own, which cannot link an archive that needs a sanitizer.

ifeq ($(findstring -fsanitize,$(CFLAGS)),)
TEST_SUITES += teams
LIGHT_SUITES += teams
endif

$(call programs_of,teams): | $(ARCHIVES) $(LOADABLE) $(COMMAND)
$(BUILD)/lint/tests/teams/programs/%: LINT_FLAGS += -fopenmp
