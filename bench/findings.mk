# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-findings bench-hosts bench-waits

FINDINGS_RUNS ?= 20
BENCH_MPICC = $(MPICC) -std=c11 -D_GNU_SOURCE -Iinclude $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)

# Some of the programs have more ranks than a small machine has processors.
CROWDED_openmpi := --oversubscribe --bind-to none --mca mpi_yield_when_idle 1

$(BENCH)/causes: bench/causes.c $(BENCH)/measure.o $(BUILD)/libprof.a
	$(BENCH_MPICC) -fopenmp $^ -o $@

$(BENCH)/waits: bench/waits.c $(BENCH)/measure.o $(BUILD)/libprof.a
	$(BENCH_MPICC) $^ -o $@

$(BENCH)/causes_device.o: private BENCH_CC += $(OPENCL_CFLAGS)

$(BENCH)/causes_device: $(BENCH)/causes_device.o $(BENCH)/measure.o $(BUILD)/libprof-core.a
	$(BENCH_CC) $(LDFLAGS) $^ $(OPENCL_LIBS) -o $@

$(BENCH)/findings: $(BENCH)/findings.o $(BENCH)/measure.o
	$(BENCH_CC) $(LDFLAGS) $^ -ljansson -o $@

$(BUILD)/lint/bench/causes.c.ok: LINT_FLAGS += -fopenmp

HAS_FINDINGS_BENCH = $(and $(MPI_KIND),$(COMMAND))
NO_FINDINGS_BENCH = @echo "$@: left out, as it needs MPI and jansson"

bench-waits: $(if $(MPI_KIND),$(BENCH)/waits)
	$(if $(MPI_KIND),$(MPIRUN) -n 2 $<,@echo "Waiting: left out, as $(MPI_LEFT_OUT)")

bench-findings: $(if $(HAS_FINDINGS_BENCH),$(addprefix $(BENCH)/,findings causes $(if $(OPENCL_LIBS),causes_device)))
	@echo "Runs whose first finding is right, with a saving within 25% of the truth"
	$(if $(HAS_FINDINGS_BENCH),$< $(FINDINGS_RUNS) '$(MPIRUN) $(CROWDED_$(MPI_KIND))' $(BENCH),$(NO_FINDINGS_BENCH))

bench-hosts: $(if $(HAS_FINDINGS_BENCH),$(addprefix $(BENCH)/,findings causes waits))
	$(if $(HAS_FINDINGS_BENCH),bench/hosts.sh $(FINDINGS_RUNS) $(abspath $(BENCH)) $(MPI_KIND) $(subst mpicc,mpiexec,$(MPICC)),$(NO_FINDINGS_BENCH))
