# SPDX-License-Identifier: MIT

TEST_SUITES += trace
LIGHT_SUITES += trace
SANITIZED_SUITES += trace

$(BUILD)/tests/trace/test_ranks $(BUILD)/tests/trace/test_messages: | $(ARCHIVES) $(MPI_OTHER_BUILDS)

$(BUILD)/tests/trace/test_queues.o: private TEST_FLAGS += $(OPENCL_CFLAGS)
$(BUILD)/tests/trace/test_queues: private TEST_LIBS += $(OPENCL_LIBS)
$(BUILD)/tests/trace/test_queues: | $(OPENCL_LAYER)

ifeq ($(OPENCL_LIBS)$(filter true,$(CI)),)
TESTS_LEFT_OUT += trace/test_queues
endif

# MPI and PoCL were built without the sanitizers.
ifneq ($(findstring -fsanitize,$(CFLAGS)),)
TESTS_LEFT_OUT += trace/test_ranks trace/test_messages trace/test_queues
endif
