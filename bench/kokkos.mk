# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-kokkos

$(BENCH)/kokkos: $(BENCH)/kokkos.o $(BENCH)/measure.o $(KOKKOS_TOOL)
	$(BENCH_CC) $(LDFLAGS) $(filter %.o,$^) $(abspath $(KOKKOS_TOOL)) -o $@

bench-kokkos: $(BENCH)/kokkos
	PROF_OUTPUT=none $<
