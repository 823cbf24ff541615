# SPDX-License-Identifier: MIT
# The prof command. lib/live/module.mk adds the reader to what it is linked from.

COMMAND := $(BUILD)/bin/prof
COMMAND_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard lib/cli/*.c))

all: $(COMMAND)

$(COMMAND): $(COMMAND_OBJECTS) $(BUILD)/libprof-core.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(SYSTEM_LIBS) $(LDLIBS) -o $@

-include $(COMMAND_OBJECTS:.o=.d)
