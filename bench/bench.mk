# SPDX-License-Identifier: MIT
# make bench. A module adds a target to BENCH_TARGETS, in a bench/NAME.mk of its own.

BENCH := $(BUILD)/bench
BENCH_CC = $(CC) -std=c11 -D_GNU_SOURCE -Iinclude -Ilib $(WARNINGS) $(CPPFLAGS) $(CFLAGS)
BENCH_TARGETS += bench-footprint bench-merge bench-mpi bench-mpi-requests
BENCH_HEADERS := $(wildcard include/*.h include/prof/*.h bench/*.h lib/base/*.h lib/profile/*.h)

include $(call include_order,$(filter-out bench/bench.mk,$(wildcard bench/*.mk)))

.PHONY: bench $(BENCH_TARGETS)

# One at a time, whatever -j says: a build beside a benchmark would spoil it.
bench:
	@for target in $(sort $(BENCH_TARGETS)); do $(MAKE) -s $$target || exit; echo; done

$(BENCH)/%.o: bench/%.c $(BENCH_HEADERS)
	@mkdir -p $(@D)
	$(BENCH_CC) -c $< -o $@

$(BENCH)/footprint: $(BENCH)/footprint.o $(BENCH)/measure.o
	$(BENCH_CC) $(LDFLAGS) $^ -o $@

$(BENCH)/workload: $(BENCH)/workload.o $(BUILD)/libprof.a
	$(BENCH_CC) $(LDFLAGS) $^ -pthread -o $@

$(BENCH)/workload-without-prof: bench/workload.c $(BENCH_HEADERS)
	@mkdir -p $(@D)
	$(BENCH_CC) -DPROF_DISABLE $(LDFLAGS) $< -o $@

bench-footprint: $(addprefix $(BENCH)/,footprint workload workload-without-prof)
	$^ $(BENCH)/names.json

$(BENCH)/merge: $(BENCH)/merge.o $(BENCH)/measure.o $(BUILD)/libprof-core.a
	$(BENCH_CC) $(LDFLAGS) $^ -o $@

bench-merge: $(BENCH)/merge
	$< 131072
	$< 131072 unique

# Two ranks on one machine, over shared memory.
MPIRUN_openmpi = OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
	$(subst mpicc,mpiexec,$(MPICC)) --mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo
MPIRUN_mpich = UCX_TLS=self,sm $(subst mpicc,mpiexec,$(MPICC)) -launcher fork -hosts 127.0.0.1 -iface lo
MPIRUN ?= $(or $(MPIRUN_$(MPI_KIND)),mpiexec)

$(BENCH)/mpi_latency $(BENCH)/mpi_requests: $(BENCH)/%: bench/%.c $(BENCH)/measure.o $(BUILD)/libprof.a
	$(MPICC) -std=c11 -Iinclude $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $^ -o $@

bench-mpi: $(if $(MPI_KIND),$(BENCH)/mpi_latency)
	$(if $(MPI_KIND),$(MPIRUN) -n 2 $<,@echo "MPI latency: left out, as $(MPI_LEFT_OUT)")

bench-mpi-requests: $(if $(MPI_KIND),$(BENCH)/mpi_requests)
	$(if $(MPI_KIND),$(MPIRUN) -n 1 $<,@echo "MPI requests: left out, as $(MPI_LEFT_OUT)")
