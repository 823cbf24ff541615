# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-sampler

$(BENCH)/sampler: $(BENCH)/sampler.o $(BENCH)/measure.o $(BUILD)/libprof.a
	$(BENCH_CC) $(LDFLAGS) $^ -pthread -o $@

bench-sampler: $(BENCH)/sampler
	$<
