# SPDX-License-Identifier: MIT
# PETSc's events, for any version and with no header of PETSc. What prof run preloads has these
# objects too, so this file is for programs that run without the command.

PETSC_MODULE := $(BUILD)/prof/libprof-petsc.so

LOADABLE += $(PETSC_MODULE)

$(PETSC_MODULE): $(call module_objects,petsc) $(BUILD)/libprof-core.a
