# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-fortran

$(BENCH)/fortran: bench/fortran_pairs.f90 $(BENCH)/fortran.o $(BENCH)/measure.o $(BUILD)/libprof.a
	$(FC) -I$(BUILD)/lib/fortran $(FFLAGS) $(LDFLAGS) $^ $(SYSTEM_LIBS) -o $@

bench-fortran: $(if $(FORTRAN_FOUND),$(BENCH)/fortran)
	$(if $(FORTRAN_FOUND),$<,@echo "Fortran pair: left out, as $(Fortran_LEFT_OUT)")
