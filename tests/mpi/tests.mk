# SPDX-License-Identifier: MIT

TEST_SUITES += mpi
LIGHT_SUITES += mpi
ASAN_SUITES += mpi
# These need Fortran, a second MPI, LAMMPS or PETSc.
HEAVY_PROGRAMS += mpi/test_bindings mpi/test_linking mpi/test_programs

# These preload the module, which would come ahead of a sanitizer's runtime.
TESTS_LEFT_OUT += $(if $(MPI_SANITIZERS),mpi/test_bindings mpi/test_linking mpi/test_programs)

MPI_TEST_PROGRAMS := $(call programs_of,mpi)

$(MPI_TEST_PROGRAMS:=.o): $(if $(MPI_KIND),$(BUILD)/mpi-kind)
$(MPI_TEST_PROGRAMS): | $(ARCHIVES) $(MPI_MODULE) $(MPI_OTHER_BUILDS)
$(BUILD)/tests/mpi/test_by_rank $(BUILD)/tests/mpi/test_scale: | $(COMMAND)
$(BUILD)/lint/tests/mpi/programs/hybrid.%: LINT_FLAGS += -fopenmp
