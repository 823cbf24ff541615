# SPDX-License-Identifier: MIT
# The compiled parts of the Python package. pip asks for them through backend/; "make" does not.

PYTHON ?= python3
PYTHON_INCLUDES = -isystem '$(shell '$(PYTHON)' -c 'import sysconfig; print(sysconfig.get_path("include"))')'
PYTHON_EXTENSION := $(BUILD)/python/_prof.abi3.so
PYTHON_LAUNCHER := $(BUILD)/python/prof-run

$(BUILD)/lib/python/extension/%.o: private LIB_FLAGS += $(PYTHON_INCLUDES) -fno-plt

$(PYTHON_EXTENSION): $(call objects_in,lib/python/extension) $(BUILD)/libprof-core.a
	@mkdir -p $(@D)
	$(LINK_LOADABLE)

$(PYTHON_LAUNCHER): $(call objects_in,lib/python/launcher lib/cli/run) $(BUILD)/lib/cli/usage.o \
		$(BUILD)/libprof-core.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(SYSTEM_LIBS) $(LDLIBS) -o $@

# Each line has a folder of the package, and a file that goes there. They make a prefix like that of
# "make install". Only a recipe can know all modules, hence the second make.
$(BUILD)/python/parts: FORCE
	@$(MAKE) --no-print-directory $(PYTHON_EXTENSION) $(PYTHON_LAUNCHER) $(LOADABLE)
	@$(foreach module,$(LEFT_OUT),echo "Left out $(module): $($(module)_LEFT_OUT)";) true
	@printf '%s %s\n' . $(PYTHON_EXTENSION) bin $(PYTHON_LAUNCHER) lib $(BUILD)/libprof-core.a \
		$(addprefix lib/prof ,$(LOADABLE)) include include/prof.h include include/prof_ffi.h \
		$(addprefix include/prof ,$(wildcard include/prof/*.h)) >$@
