# SPDX-License-Identifier: MIT

TEST_SUITES += cli

# The command has one thread.
ifeq ($(findstring -fsanitize=thread,$(CFLAGS)),)
SANITIZED_SUITES += cli
endif

$(patsubst %.c,$(BUILD)/%,$(wildcard tests/cli/test_*.c)): | $(COMMAND)
$(BUILD)/tests/cli/test_report: $(LIVE_READER_OBJECTS)
