# SPDX-License-Identifier: MIT

TEST_SUITES += report
LIGHT_SUITES += report
SANITIZED_SUITES += report

$(BUILD)/tests/report/test_memory: private TEST_LIBS += \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc
$(BUILD)/tests/report/test_spots: | $(COMMAND)
