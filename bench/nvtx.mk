# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-nvtx

$(BENCH)/nvtx: bench/nvtx.c $(BENCH)/measure.o | $(call conda_environment,nvtx-headers)
	$(BENCH_CC) $(call nvtx_headers_in,nvtx-headers) $(LDFLAGS) $^ -o $@ $(SYSTEM_LIBS)

bench-nvtx: $(if $(MICROMAMBA),$(BENCH)/nvtx $(NVTX_TOOL))
	$(if $(MICROMAMBA),PROF_OUTPUT=none NVTX_INJECTION64_PATH=$(abspath $(NVTX_TOOL)) $<, \
		@echo "NVTX: left out, as its headers come by micromamba")
