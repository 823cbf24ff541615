# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-openacc

$(BENCH)/openacc: bench/openacc.c $(BENCH)/measure.o $(BUILD)/libprof-core.a
	$(OPENACC_CC) -std=c11 -fopenacc -Iinclude $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $^ -o $@

bench-openacc: $(if $(OPENACC_FOUND),$(BENCH)/openacc)
	$(if $(OPENACC_FOUND),$<,@echo "OpenACC: left out, as $(OpenACC_LEFT_OUT)")
