# SPDX-License-Identifier: MIT

TEST_SUITES += core
LIGHT_SUITES += core
SANITIZED_SUITES += core

# Empty if the compiler cannot link an OpenMP program; the test then skips.
OPENMP_TEST_FLAG = $(shell echo 'int main(void) { return 0; }' | \
	$(CC) -fopenmp -x c - -o /dev/null 2>/dev/null && echo -fopenmp)

$(BUILD)/tests/core/test_openmp.o: private TEST_FLAGS += $(OPENMP_TEST_FLAG)
$(BUILD)/tests/core/test_openmp: private TEST_LIBS += $(OPENMP_TEST_FLAG)

# ThreadSanitizer cannot see the barriers inside an OpenMP runtime that was built without it.
ifneq ($(findstring -fsanitize=thread,$(CFLAGS)),)
TESTS_LEFT_OUT += core/test_openmp
# These never have two threads at work at once, and would take it two minutes.
TESTS_LEFT_OUT += $(addprefix core/test_,clock_budget clock_folding clock_overlaps limits memory)
endif
