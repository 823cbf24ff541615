# SPDX-License-Identifier: MIT
# OpenMP's tool interface. Its header is enough. "make OMPT_INCLUDE=" leaves it out.

ifeq ($(origin OMPT_INCLUDE),undefined)
OMPT_INCLUDE := $(shell clang -print-resource-dir 2>/dev/null)/include
endif

# Searched last, since the folder also holds clang's own stddef.h.
OMPT_CFLAGS := $(if $(OMPT_INCLUDE),-idirafter $(OMPT_INCLUDE))
OMPT_FOUND := $(if $(OMPT_INCLUDE),$(shell echo 'ompt_callback_target_emi_t callback;' | \
	$(CC) $(OMPT_CFLAGS) $(CPPFLAGS) -include omp-tools.h -fsyntax-only -x c - 2>/dev/null && \
	echo yes))

ifeq ($(OMPT_FOUND),)
LEFT_OUT += OMPT
OMPT_LEFT_OUT := omp-tools.h of OpenMP 5.1 was not found; give its folder with OMPT_INCLUDE=...
else
OMPT_OBJECTS := $(call module_objects,ompt)
OMPT_TOOL := $(BUILD)/prof/libprof-ompt.so

# Only a call from prof_ompt.h, or -u ompt_start_tool, draws these out of an archive.
CORE_OBJECTS += $(OMPT_OBJECTS)
LOADABLE += $(OMPT_TOOL)
HEADERS += include/prof_ompt.h
LINT_FLAGS += $(OMPT_CFLAGS)

$(OMPT_OBJECTS): private LIB_FLAGS += $(OMPT_CFLAGS)

$(OMPT_TOOL): $(OMPT_OBJECTS) $(BUILD)/libprof-core.a
endif

# LLVM's runtime also serves gcc's code. Without it, the example's report says what it lacks.
LIBOMP = $(shell echo 'int main(void) { return 0; }' | \
	$(CC) $(LDFLAGS) -x c - -o /dev/null -l:libomp.so.5 2>/dev/null && echo -l:libomp.so.5)

$(BUILD)/examples/ompt_balance: private EXAMPLE_FLAGS = $(OPENMP_FLAGS)
$(BUILD)/examples/ompt_balance: private EXAMPLE_LIBS = $(LIBOMP)
