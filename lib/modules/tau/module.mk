# SPDX-License-Identifier: MIT
# TAU's calls, only for programs that ask: a module to preload, and an archive that holds the core too.

TAU_MODULE := $(BUILD)/prof/libprof-tau.so
TAU_ARCHIVE := $(BUILD)/libprof-tau.a

LOADABLE += $(TAU_MODULE)
ARCHIVES += $(TAU_ARCHIVE)

$(TAU_MODULE) $(TAU_ARCHIVE): $(call module_objects,tau) $(call objects_in,lib/modules)
$(TAU_MODULE): $(BUILD)/libprof-core.a
