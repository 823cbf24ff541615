# SPDX-License-Identifier: MIT

TEST_SUITES += live

LIVE_TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/live/test_*.c))

$(LIVE_TEST_PROGRAMS): | $(COMMAND)
$(BUILD)/tests/live/test_death: $(LIVE_READER_OBJECTS)
$(BUILD)/tests/live/test_writer: private TEST_LIBS += -Wl,--wrap=mmap,--wrap=fallocate
$(BUILD)/tests/live/test_harmless: private TEST_LIBS += -Wl,--wrap=calloc
$(BUILD)/tests/live/test_mpi.o: private TEST_FLAGS += $(MPI_TEST_FLAGS)
$(BUILD)/tests/live/test_mpi: | $(ARCHIVES) $(addprefix build-for-,$(filter-out $(MPI_KIND),openmpi mpich))
