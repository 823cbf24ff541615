# SPDX-License-Identifier: MIT
# What prof run preloads. It needs no MPI. It has a copy of the core, to sample any program.

RUN_LOADER := $(BUILD)/prof/libprof-run.so

LOADABLE += $(RUN_LOADER)

$(RUN_LOADER): $(call module_objects,mpi/loader) $(call module_objects,teams/loader) \
	$(call module_objects,functions) $(call module_objects,petsc) $(BUILD)/libprof-core.a
