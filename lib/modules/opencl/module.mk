# SPDX-License-Identifier: MIT
# OpenCL, through the ICD loader. "make OPENCL_LIBS=" leaves it out.

OPENCL_CFLAGS ?=
OPENCL_LIBS ?= -lOpenCL

OPENCL_FOUND := $(if $(OPENCL_LIBS),$(shell echo 'int main(void) { return clFlush(0); }' | \
	$(CC) $(OPENCL_CFLAGS) $(CPPFLAGS) $(LDFLAGS) -DCL_TARGET_OPENCL_VERSION=300 \
	-include CL/cl_layer.h -x c - -o /dev/null $(OPENCL_LIBS) 2>/dev/null && echo yes))

ifeq ($(OPENCL_FOUND),)
LEFT_OUT += OpenCL
OpenCL_LEFT_OUT := no program with CL/cl_layer.h links with OPENCL_LIBS=$(OPENCL_LIBS)
override OPENCL_LIBS :=
else
OPENCL_OBJECTS := $(call module_objects,opencl)
OPENCL_LAYER_OBJECTS := $(filter $(BUILD)/lib/modules/opencl/layer%,$(OPENCL_OBJECTS))
OPENCL_LAYER := $(BUILD)/prof/libprof-opencl.so

# Only a call from prof_opencl.h draws these out of an archive, so other programs need no OpenCL.
CORE_OBJECTS += $(filter-out $(OPENCL_LAYER_OBJECTS),$(OPENCL_OBJECTS))
LOADABLE += $(OPENCL_LAYER)
HEADERS += include/prof_opencl.h
LINT_FLAGS += $(OPENCL_CFLAGS)

$(OPENCL_OBJECTS): private LIB_FLAGS += $(OPENCL_CFLAGS)

# The loader hands a layer the functions that it may call, so it links no OpenCL.
$(OPENCL_LAYER): $(OPENCL_LAYER_OBJECTS) $(BUILD)/libprof-core.a
endif
