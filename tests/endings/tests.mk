# SPDX-License-Identifier: MIT

TEST_SUITES += endings
LIGHT_SUITES += endings
SANITIZED_SUITES += endings

$(BUILD)/tests/endings/test_mpi: | $(ARCHIVES) $(MPI_OTHER_BUILDS) $(COMMAND)
$(BUILD)/tests/endings/test_hang: | $(ARCHIVES) $(MPI_OTHER_BUILDS) $(COMMAND)

# These build programs of their own, or replace malloc.
ifneq ($(findstring -fsanitize,$(CFLAGS)),)
TESTS_LEFT_OUT += endings/test_mpi endings/test_hang endings/test_no_malloc
endif

# prof leaves the signals alone under ThreadSanitizer.
ifneq ($(findstring -fsanitize=thread,$(CFLAGS)),)
TESTS_LEFT_OUT += endings/test_signals
endif
