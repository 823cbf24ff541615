# SPDX-License-Identifier: MIT

TEST_SUITES += mpi

MPI_TEST_PROGRAMS := $(call programs_of,mpi)

$(MPI_TEST_PROGRAMS:=.o): $(if $(MPI_KIND),$(BUILD)/mpi-kind)
$(MPI_TEST_PROGRAMS): | $(ARCHIVES) $(MPI_MODULE) $(MPI_OTHER_BUILDS)
