# SPDX-License-Identifier: MIT

TEST_SUITES += live
LIGHT_SUITES += live
ASAN_SUITES += live

LIVE_TEST_PROGRAMS := $(call programs_of,live)

$(LIVE_TEST_PROGRAMS): | $(COMMAND)
$(BUILD)/tests/live/test_death: $(LIVE_READER_OBJECTS)
$(BUILD)/tests/live/test_writer: private TEST_LIBS += -Wl,--wrap=mmap,--wrap=fallocate
$(BUILD)/tests/live/test_harmless: private TEST_LIBS += -Wl,--wrap=calloc
$(BUILD)/tests/live/test_mpi: | $(ARCHIVES) $(MPI_OTHER_BUILDS)
$(BUILD)/tests/live/test_forks: | $(KOKKOS_TOOL)
