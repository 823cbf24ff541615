# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-papi

$(BENCH)/papi: $(BENCH)/papi.o $(BENCH)/measure.o $(BUILD)/libprof.a
	$(BENCH_CC) $(LDFLAGS) $^ -lpapi -pthread -o $@

bench-papi: $(if $(PAPI_FOUND),$(BENCH)/papi)
	$(if $(PAPI_FOUND),$<,@echo "PAPI pair: left out, as $(PAPI_LEFT_OUT)")
