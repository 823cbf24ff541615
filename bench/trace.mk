# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-trace

$(BENCH)/trace: $(addprefix $(BENCH)/,trace.o cases.o measure.o) $(BUILD)/libprof.a
	$(BENCH_CC) $(LDFLAGS) $^ -pthread -o $@

bench-trace: $(BENCH)/trace
	$< $(BENCH)/trace.json
