# SPDX-License-Identifier: MIT
# OpenACC's profiling interface. "make OPENACC_CC=" leaves it out.

# The compiler of OpenACC programs. Its own folder has acc_prof.h, where clang does not look.
OPENACC_CC ?= gcc
OPENACC_INCLUDE := $(if $(OPENACC_CC),$(shell $(OPENACC_CC) -print-file-name=include 2>/dev/null))
OPENACC_CFLAGS ?= $(addprefix -idirafter ,$(OPENACC_INCLUDE))

OPENACC_FOUND := $(if $(OPENACC_CC),$(shell $(CC) $(OPENACC_CFLAGS) $(CPPFLAGS) \
	-include acc_prof.h -E -x c /dev/null >/dev/null 2>&1 && echo yes))

ifeq ($(OPENACC_FOUND),)
LEFT_OUT += OpenACC
OpenACC_LEFT_OUT := OPENACC_CC=$(OPENACC_CC) has no acc_prof.h
else
OPENACC_OBJECTS := $(call module_objects,openacc)
OPENACC_ENTRY := $(BUILD)/lib/modules/openacc/library.o
OPENACC_LIBRARY := $(BUILD)/prof/libprof-openacc.so

# Only prof_acc_start draws these out of an archive, so other programs need no OpenACC runtime.
CORE_OBJECTS += $(filter-out $(OPENACC_ENTRY),$(OPENACC_OBJECTS))
LOADABLE += $(OPENACC_LIBRARY)
HEADERS += include/prof_openacc.h

$(OPENACC_OBJECTS): private LIB_FLAGS += $(OPENACC_CFLAGS) -fasynchronous-unwind-tables

# The runtime hands the library the function that it needs, so it links no OpenACC.
$(OPENACC_LIBRARY): $(OPENACC_ENTRY) $(BUILD)/libprof-core.a

$(BUILD)/examples/openacc_%: private EXAMPLE_CC = $(OPENACC_CC)
$(BUILD)/examples/openacc_%: private EXAMPLE_FLAGS = -fopenacc
endif

# For these files alone: with gcc's folder in its path, clang takes gcc's stdatomic.h.
$(addprefix $(BUILD)/lint/,lib/modules/openacc/% tests/openacc/% examples/openacc% bench/openacc%): \
	LINT_FLAGS += $(OPENACC_CFLAGS) -Wno-unknown-pragmas
