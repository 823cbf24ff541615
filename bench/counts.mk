# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-counts

$(BENCH)/misses $(BENCH)/steps: %: %.o $(BENCH)/measure.o $(BUILD)/libprof.a
	$(BENCH_CC) $(LDFLAGS) $^ -pthread -o $@

bench-counts: $(BENCH)/misses $(BENCH)/steps
	@bench/counts.sh $^

check-instructions: bench-counts
