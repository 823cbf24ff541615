# SPDX-License-Identifier: MIT

TEST_SUITES += jobs
LIGHT_SUITES += jobs

JOBS_WORKER := $(BUILD)/tests/jobs/worker

$(JOBS_WORKER): $(BUILD)/tests/jobs/programs/worker.o $(BUILD)/libprof-core.a
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -o $@ $(SYSTEM_LIBS)

$(call programs_of,jobs): | $(COMMAND) $(JOBS_WORKER) $(ARCHIVES) $(LOADABLE)
$(BUILD)/tests/jobs/test_mpi: | $(MPI_OTHER_BUILDS)
$(BUILD)/tests/jobs/test_mpi.o: $(if $(MPI_KIND),$(BUILD)/mpi-kind)

-include $(BUILD)/tests/jobs/programs/worker.d
