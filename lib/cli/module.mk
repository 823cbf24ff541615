# SPDX-License-Identifier: MIT
# The prof command. lib/live/module.mk adds the reader to what it is linked from.

JANSSON_LIBS ?= -ljansson

# By linking, since a cross compiler may see the header of the machine's own jansson.
JANSSON_FOUND := $(shell echo 'int main(void) { return !json_object(); }' | \
	$(CC) $(CPPFLAGS) $(LDFLAGS) -include jansson.h -x c - -x none -o /dev/null $(JANSSON_LIBS) \
	2>/dev/null && echo yes)

ifeq ($(JANSSON_FOUND),)
LEFT_OUT += bin/prof
bin/prof_LEFT_OUT := jansson was not found; install libjansson-dev, or give CPPFLAGS=-I... LDFLAGS=-L...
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
