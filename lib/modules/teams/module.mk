# SPDX-License-Identifier: MIT
# OpenMP's teams. It needs no header or library of a runtime, and is in every program.

TEAMS_SOURCES := $(filter-out %/feature.c,$(call sources_in,lib/modules/teams))
GOMP_OBJECTS := $(call module_objects,teams/gomp)

CORE_SOURCES += $(TEAMS_SOURCES)
CORE_OBJECTS += $(TEAMS_SOURCES:%.c=$(BUILD)/%.o)
LOADABLE += $(BUILD)/prof/libprof-gomp.so

$(BUILD)/prof/libprof-gomp.so: $(GOMP_OBJECTS) $(BUILD)/libprof-core.a

# Link-time optimisation does not see the symbols that assembly defines and uses.
$(addprefix %/modules/teams/,detour.o pool.o loader/entries.o): private override CFLAGS += -fno-lto
