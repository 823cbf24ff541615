# SPDX-License-Identifier: MIT

$(BUILD)/tests/report/test_memory: private TEST_LIBS += \
	-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc
