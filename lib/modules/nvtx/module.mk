# SPDX-License-Identifier: MIT
# The NVTX tool is plain C and always built. Only its example and its tests need NVTX's headers.

NVTX_TOOL := $(BUILD)/prof/libprof-nvtx.so

LOADABLE += $(NVTX_TOOL)

$(NVTX_TOOL): $(call module_objects,nvtx) $(call objects_in,lib/modules) $(BUILD)/libprof-core.a
