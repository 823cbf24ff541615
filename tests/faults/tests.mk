# SPDX-License-Identifier: MIT
#
#   make check-faults   fail every call of a run in turn, under ASan. make check fails only the
#                       first and the last from each place in the code.

TEST_SUITES += faults
LIGHT_SUITES += faults
SANITIZED_SUITES += faults

FAILING_CALLS := malloc calloc realloc strdup asprintf realpath mmap pthread_create \
	open write pread close fallocate rename syscall

$(BUILD)/tests/faults/test_failures: $(BUILD)/tests/faults/failing.o $(LIVE_READER_OBJECTS)
$(BUILD)/tests/faults/test_failures: private TEST_LIBS += $(FAILING_CALLS:%=-Wl,--wrap=%)

ifneq ($(findstring -fsanitize,$(CFLAGS)),)
TESTS_LEFT_OUT += $(if $(FAIL_EVERY_CALL),,faults/test_failures)
endif

.PHONY: check-faults
check-faults:
	@FAIL_EVERY_CALL=1 $(MAKE) check-asan TESTS=faults/test_failures TEST_TIMEOUT=1800

-include $(BUILD)/tests/faults/failing.d
