# SPDX-License-Identifier: MIT
# What prof run preloads. It needs no MPI, and takes only a few helpers from the archive.

RUN_LOADER := $(BUILD)/prof/libprof-run.so

LOADABLE += $(RUN_LOADER)

$(RUN_LOADER): $(call module_objects,mpi/loader) $(call module_objects,teams/loader) $(BUILD)/libprof-core.a
