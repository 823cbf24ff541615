# SPDX-License-Identifier: MIT
# The example needs a PETSc that pkg-config knows, built with the MPI of MPICC.

PKG_CONFIG ?= pkg-config

PETSC_FOUND := $(and $(MPI_KIND),$(shell $(PKG_CONFIG) --exists PETSc 2>/dev/null && echo yes))
PETSC_INCLUDES = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags-only-I PETSc))
PETSC_LIBS = $(shell $(PKG_CONFIG) --libs PETSc)

$(BUILD)/lint/examples/petsc_heat.c.ok: LINT_FLAGS += $(PETSC_INCLUDES)

examples: $(if $(PETSC_FOUND),$(BUILD)/examples/petsc_heat)

$(BUILD)/examples/petsc_heat: examples/petsc_heat.c $(BUILD)/libprof.a | $(PETSC_MODULE)
	@mkdir -p $(@D)
	$(MPICC) -Iinclude $(PETSC_INCLUDES) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) $< -o $@ $(LDFLAGS) \
		-L$(BUILD) -lprof $(PETSC_LIBS) $(SYSTEM_LIBS)
