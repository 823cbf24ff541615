# SPDX-License-Identifier: MIT
#
#   make                     the libraries
#   make demo                run a solver and show its report
#   make install, uninstall  under $(DESTDIR)$(PREFIX)
#   make dist                a tarball of the last commit
#   make test                the light tests, after installing the few Debian packages they need
#   make test-all            the heavy tests too, after installing all the rest
#   make check               all tests that can run with the packages at hand
#   make check-sanitizers    the core's tests under ASan, UBSan and TSan
#   make check-instructions  instructions, cache misses and growth, against their ceilings
#   make check-portability   the core's tests for AArch64, with musl, and fully static
#   make fuzz                the parsers under libFuzzer; needs clang and libclang-rt-dev
#   make lint                formatting, static analysis and compiler warnings
#   make coverage            the share of lib/ that the tests run
#   make bench               what prof costs on this machine

BUILD ?= build
CFLAGS ?= -O2 -g
PREFIX ?= /usr/local

# What the sources need, whatever CFLAGS the user gives.
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes
LIB_FLAGS := -std=c11 -D_GNU_SOURCE -Iinclude -Ilib -fPIC -fvisibility=hidden $(WARNINGS)

# The C library holds these itself from glibc 2.34 on.
SYSTEM_LIBS := -lpthread -ldl

# A module that is loaded at run time is a shared object, even where programs are static.
SHARED_FLAGS = -shared $(filter-out -static -static-pie,$(CFLAGS) $(LDFLAGS))
LINK_LOADABLE = $(CC) $(SHARED_FLAGS) -Wl,--exclude-libs,ALL $^ -o $@ $(SYSTEM_LIBS)
COMPILE = $(CC) $(LIB_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# The processor that the compiler $1 builds for, if it says so and CC builds for another.
processor_of = $(firstword $(subst -, ,$(shell $1 -dumpmachine 2>/dev/null)))
PROCESSOR := $(call processor_of,$(CC))
other_processor = $(and $1,$(PROCESSOR),$(filter-out $(PROCESSOR),$(call processor_of,$1)))

# For a nested make: use every core, unless the user has chosen a number of jobs.
PARALLEL = --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

# A recipe that makes its target the output of the command $1, and touches it only if that differs.
write_if_changed = mkdir -p $(@D) && { $1 | cmp -s - $@ || $1 >$@; }

# The C files in some folders, and their objects.
sources_in = $(sort $(wildcard $(addsuffix /*.c,$1)))
objects_in = $(patsubst %.c,$(BUILD)/%.o,$(call sources_in,$1))

# A feature.c needs nothing from outside, and is in the archives even if its module is left out.
FEATURES := $(foreach layer,core services modules,$(sort $(wildcard lib/$(layer)/*/feature.c)))
module_objects = $(filter-out %/feature.o,$(call objects_in,lib/modules/$1))

CORE_SOURCES := $(call sources_in,$(addprefix lib/,base base/* profile analysis analysis/findings report report/* \
	core/* services/*)) $(filter lib/modules/%,$(FEATURES))
ARCHIVES := $(BUILD)/libprof.a $(BUILD)/libprof-core.a

.PHONY: all clean test test-all FORCE
.DELETE_ON_ERROR:
.DEFAULT_GOAL := all

# A module is a folder with a module.mk, which appends to these lists.
# Objects for both archives, and those for libprof.a alone, such as wrappers of another library:
CORE_OBJECTS := $(CORE_SOURCES:%.c=$(BUILD)/%.o)
WRAPPER_OBJECTS :=
# Shared objects to install in lib/prof/, and headers to install in include/:
LOADABLE :=
HEADERS := include/prof.h
# It may also add to ARCHIVES, above, which are installed in lib/.
# What the linters need to compile the module:
LINT_FLAGS :=
# The name of a module whose dependency is missing; it gives the reason in NAME_LEFT_OUT:
LEFT_OUT :=

# Makefiles that are found by name may not use what another of the same list defines, except in
# recipes. A test overrides this to read them backwards.
include_order = $(sort $1)

include $(call include_order,$(shell find lib/ -name module.mk))

all: $(ARCHIVES) $(LOADABLE)
	@$(foreach module,$(LEFT_OUT),echo "Left out $(module): $($(module)_LEFT_OUT)";) true

# To bind a call at its first use takes kilobytes of the stack that the program records on.
$(CORE_SOURCES:%.c=$(BUILD)/%.o): LIB_FLAGS += -fno-plt

$(BUILD)/lib/%.o: lib/%.c
	@mkdir -p $(@D)
	$(COMPILE)

# For the sources that a module.mk generates.
$(BUILD)/lib/%.o: $(BUILD)/lib/%.c
	$(COMPILE)

# A loadable module only lists its objects and the archive, unless it needs another linker.
$(BUILD)/prof/libprof-%.so:
	@mkdir -p $(@D)
	$(LINK_LOADABLE)

# Appending to a new archive keeps both objects when two folders use the same file name.
$(BUILD)/%.a:
	rm -f $@
	$(AR) qcs $@ $^

$(ARCHIVES): $(CORE_OBJECTS)
$(BUILD)/libprof.a: $(WRAPPER_OBJECTS)

# A second make, so that it sees what has just been installed.
test:
	@.ci/install-packages --light
	@echo "Building the library and the tests"
	@$(MAKE) -s $(PARALLEL) check TEST_TIER=light

test-all:
	@.ci/install-packages
	@$(MAKE) $(PARALLEL) check

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/lib -name '*.d' 2>/dev/null)
include lib/package/install.mk examples/examples.mk examples/kokkos.mk examples/petsc.mk
-include tests/tests.mk bench/bench.mk .ci/lint.mk .ci/coverage.mk .ci/portability.mk
