# SPDX-License-Identifier: MIT
# PETSc's events, for any version and with no header of PETSc. What prof run preloads has these
# objects too, so this file is for programs that run without the command.

PETSC_MODULE := $(BUILD)/prof/libprof-petsc.so

LOADABLE += $(PETSC_MODULE)

$(PETSC_MODULE): $(call module_objects,petsc) $(BUILD)/libprof-core.a

# Both libraries are there when the process starts, so a thread's data can be found without a call.
$(call module_objects,petsc): private LIB_FLAGS += -ftls-model=initial-exec
