# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-report

$(BENCH)/report: $(BENCH)/report.o $(BENCH)/measure.o $(BUILD)/libprof.a
	$(BENCH_CC) $(LDFLAGS) $^ -pthread -o $@

bench-report: $(BENCH)/report $(COMMAND)
	$(if $(COMMAND),$^ $(BENCH)/report-inputs,@echo "prof report: left out, as $(bin/prof_LEFT_OUT)")
	@rm -rf $(BENCH)/report-inputs
