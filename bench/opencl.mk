# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-opencl

$(BENCH)/opencl.o: private BENCH_CC += $(OPENCL_CFLAGS)

$(BENCH)/opencl: $(BENCH)/opencl.o $(BENCH)/measure.o $(BUILD)/libprof-core.a
	$(BENCH_CC) $(LDFLAGS) $^ $(OPENCL_LIBS) -o $@

bench-opencl: $(if $(OPENCL_LIBS),$(BENCH)/opencl)
	$(if $(OPENCL_LIBS),PROF_OUTPUT=none $<,@echo "OpenCL: left out, as $(OpenCL_LEFT_OUT)")
