# SPDX-License-Identifier: MIT
# The prof command. lib/live/module.mk adds the reader to what it is linked from.

JANSSON_FOUND := $(shell $(CC) $(CPPFLAGS) -E -include jansson.h -x c /dev/null >/dev/null 2>&1 && echo yes)
JANSSON_LIBS ?= -ljansson

ifeq ($(JANSSON_FOUND),)
LEFT_OUT += bin/prof
bin/prof_LEFT_OUT := jansson.h was not found; install libjansson-dev, or give its folder with CPPFLAGS=-I...
COMMAND :=
else
COMMAND := $(BUILD)/bin/prof
endif

COMMAND_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard lib/cli/*.c))
JSON_READER_OBJECTS := $(addprefix $(BUILD)/lib/cli/,document.o fields.o read.o read_series.o)

all: $(COMMAND)

$(COMMAND): $(COMMAND_OBJECTS) $(BUILD)/libprof-core.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(JANSSON_LIBS) $(SYSTEM_LIBS) \
		$(LDLIBS) -o $@

-include $(COMMAND_OBJECTS:.o=.d)
