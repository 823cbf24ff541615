# SPDX-License-Identifier: MIT

TEST_SUITES += sampler
LIGHT_SUITES += sampler
SANITIZED_SUITES += sampler

ifneq ($(findstring -fsanitize=thread,$(CFLAGS)),)
$(BUILD)/tests/sampler/test_sampler.o: private TEST_FLAGS += -DTHREAD_SANITIZER
endif
