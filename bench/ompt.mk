# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-ompt

$(BENCH)/ompt: bench/ompt.c $(BENCH)/measure.o $(BUILD)/libprof-core.a
	$(BENCH_CC) -fopenmp $(LDFLAGS) $^ -l:libomp.so.5 -pthread -o $@

$(BUILD)/lint/bench/ompt.c.ok: LINT_FLAGS += -fopenmp

OMPT_BENCH_NEEDS = $(and $(OMPT_FOUND),$(LIBOMP))

bench-ompt: $(if $(OMPT_BENCH_NEEDS),$(BENCH)/ompt $(OMPT_TOOL))
	$(if $(OMPT_BENCH_NEEDS),$^,@echo "OpenMP: left out, as it needs omp-tools.h and libomp")
