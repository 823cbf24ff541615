# SPDX-License-Identifier: MIT
# make coverage: the lines of lib/ that the tests run, by gcov. It takes as long as make check.

.PHONY: coverage

# These suites check symbols and ways of building, which the instrumentation changes.
COVERED_SUITES = $(filter-out link promise manual,$(TEST_SUITES))

# gcov's own files and messages upset the tests that fail writes, so only the lines are judged.
coverage:
	@find $(BUILD)/coverage -name '*.gcda' -delete 2>/dev/null || true
	-@GCOV_ERROR_FILE=/dev/null $(MAKE) -s $(PARALLEL) check BUILD=$(BUILD)/coverage CC=gcc \
		CFLAGS='-O0 --coverage' TEST_SUITES='$(COVERED_SUITES)' WITH_GCOV=1
	@.ci/count-lines $(BUILD)/coverage 90

ifdef WITH_GCOV
# Tests link programs with a plain -lprof, so the archives bring gcov's runtime with them.
$(ARCHIVES): $(BUILD)/gcov.o

$(BUILD)/gcov.o:
	@mkdir -p $(@D)
	$(LD) -r --whole-archive $(shell $(CC) -print-file-name=libgcov.a) -o $@

# prof would end after gcov has. If it cannot add an exit handler, it ends just before.
%/lib/core/process/copies.o: private CPPFLAGS += -include .ci/no-atexit.h
endif
