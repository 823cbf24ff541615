# SPDX-License-Identifier: MIT
# MPI 3.1 or later, from the compiler wrapper MPICC. "make MPICC=" leaves it out.

MPICC ?= mpicc

# The name of the MPI, which the module carries because each has an ABI of its own.
MPI_KIND := $(if $(MPICC),$(shell $(MPICC) -E -P lib/modules/mpi/kind.h 2>/dev/null | sed -n 's/^kind //p'))

ifeq ($(MPI_KIND),)
LEFT_OUT += MPI
MPI_LEFT_OUT := MPICC=$(MPICC) is not the compiler wrapper of MPI 3.1 or later
else ifneq ($(call other_processor,$(MPICC)),)
LEFT_OUT += MPI
MPI_LEFT_OUT := MPICC=$(MPICC) does not build for $(PROCESSOR)
MPI_KIND :=
else
MPI_OBJECTS := $(call module_objects,mpi)
MPI_MODULE := $(BUILD)/prof/libprof-$(MPI_KIND).so
MPI_INCLUDES = $(patsubst -I%,-isystem %,$(filter -I%,$(shell $(MPICC) -show)))

WRAPPER_OBJECTS += $(MPI_OBJECTS)
LOADABLE += $(MPI_MODULE)
HEADERS += include/prof_mpi.h
LINT_FLAGS += $(MPI_INCLUDES)

# Changes with the MPI, so that objects for two of them are never mixed.
$(BUILD)/mpi-kind: FORCE
	@$(call write_if_changed,echo '$(MPI_KIND) $(MPICC)')

# So that an exception ends the call that it passes.
$(BUILD)/lib/modules/mpi/wrappers.o: private LIB_FLAGS += -fexceptions

$(MPI_OBJECTS): $(BUILD)/%.o: %.c $(BUILD)/mpi-kind
	@mkdir -p $(@D)
	$(MPICC) $(LIB_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# A preloaded module is there before any Fortran call, and needs no entries to draw it in.
$(MPI_MODULE): $(filter-out %/fortran.o %/fortran_f08.o,$(MPI_OBJECTS)) $(BUILD)/libprof-core.a
	@mkdir -p $(@D)
	$(MPICC) $(SHARED_FLAGS) $^ -o $@ $(SYSTEM_LIBS)
endif
