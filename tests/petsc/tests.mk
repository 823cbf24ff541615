# SPDX-License-Identifier: MIT
# The tests run on Debian's PETSc, which has one logger, and on conda-forge's, which has handlers.

TEST_SUITES += $(if $(MPI_KIND),petsc)

CONDA_petsc := 'petsc=*=real*' openmpi

$(BUILD)/tests/petsc/test_petsc: | $(ARCHIVES) $(LOADABLE) $(COMMAND) $(OPENMPI_IF_OTHER) \
	$(call conda_environment,petsc)

$(BUILD)/lint/tests/petsc/programs/cases.c.ok $(BUILD)/lint/tests/petsc/programs/mixed.c.ok: \
	LINT_FLAGS += $(PETSC_INCLUDES)
