# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-budget

$(BENCH)/solver.o: examples/cg.c
$(BENCH)/solver.o $(BENCH)/solver-bare.o: private BENCH_CC += -fopenmp-simd

$(BENCH)/solver-bare.o: bench/solver.c examples/cg.c $(BENCH_HEADERS)
	@mkdir -p $(@D)
	$(BENCH_CC) -DPROF_DISABLE -DSOLVE=solve_bare -c $< -o $@

$(BENCH)/budget: $(addprefix $(BENCH)/,budget.o cases.o measure.o solver.o solver-bare.o) \
		$(BUILD)/libprof.a
	$(BENCH_CC) $(LDFLAGS) $^ -pthread -lm -o $@

bench-budget: $(BENCH)/budget
	$<
