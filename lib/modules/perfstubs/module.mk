# SPDX-License-Identifier: MIT
# The PerfStubs tool: a module to preload, and an archive that holds the core too. A client that
# finds a tool says so on stdout, so neither libprof.a nor prof run brings it.

PERFSTUBS_MODULE := $(BUILD)/prof/libprof-perfstubs.so
PERFSTUBS_ARCHIVE := $(BUILD)/libprof-perfstubs.a

LOADABLE += $(PERFSTUBS_MODULE)
ARCHIVES += $(PERFSTUBS_ARCHIVE)

$(PERFSTUBS_MODULE) $(PERFSTUBS_ARCHIVE): $(call module_objects,perfstubs) \
	$(call objects_in,lib/modules)
$(PERFSTUBS_MODULE): $(BUILD)/libprof-core.a
