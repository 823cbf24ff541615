# SPDX-License-Identifier: MIT

BENCH_TARGETS += bench-petsc

$(BUILD)/lint/bench/petsc_pair.c.ok: LINT_FLAGS += $(PETSC_INCLUDES)

$(BENCH)/petsc_pair: bench/petsc_pair.c $(BENCH)/measure.o
	$(MPICC) $(PETSC_INCLUDES) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS) $^ $(PETSC_LIBS) -o $@

bench-petsc: $(if $(PETSC_FOUND),$(BENCH)/petsc_pair $(RUN_LOADER) $(MPI_MODULE))
	$(if $(PETSC_FOUND),$(MPIRUN) -n 1 env PROF_OUTPUT=none LD_PRELOAD=$(abspath $(RUN_LOADER)) $<, \
		@echo "PETSc: left out, as it or its MPI was not found")
