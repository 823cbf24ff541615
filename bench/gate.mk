# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-gate

$(BENCH)/gate_workload: $(BENCH)/gate_workload.o $(BUILD)/libprof.a
	$(BENCH_CC) $(LDFLAGS) $^ -pthread -o $@

bench-gate: $(COMMAND) $(BENCH)/gate_workload
	@rm -rf $(BENCH)/gate-runs
	$(if $(COMMAND),bench/gate.sh $^ $(BENCH)/gate-runs,@echo "The gate: left out, as the command is")
