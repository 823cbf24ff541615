# SPDX-License-Identifier: MIT
# What prof run preloads. It needs no MPI, and takes only a few helpers from the archive.

RUN_OBJECTS := $(call module_objects,mpi/loader)
RUN_LOADER := $(BUILD)/prof/libprof-run.so

LOADABLE += $(RUN_LOADER)

$(RUN_LOADER): $(RUN_OBJECTS) $(BUILD)/libprof-core.a

-include $(RUN_OBJECTS:.o=.d)
