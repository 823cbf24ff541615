# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-hotspots bench-lammps

$(BENCH)/hotspots: $(BENCH)/hotspots.o $(BENCH)/measure.o $(BUILD)/libprof-core.a
	$(BENCH_CC) $(LDFLAGS) $^ -pthread -o $@

bench-hotspots: $(BENCH)/hotspots
	$<

bench-lammps: all
	$(if $(and $(MPI_KIND),$(COMMAND)),bench/lammps.sh $(abspath $(COMMAND)) '$(MPIRUN)',@echo "$@: left out, as it needs MPI and jansson")
