# SPDX-License-Identifier: MIT
# The prof command, with the readers and the analyses of several runs, which no archive holds.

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

JSON_READER_OBJECTS := $(call objects_in,lib/read/json)
LIVE_READER_OBJECTS := $(call objects_in,lib/read/live)
COMMAND_OBJECTS := $(call objects_in,lib/cli lib/cli/* lib/read lib/read/* lib/analysis/diff \
	lib/analysis/scale) $(BUILD)/lib/report/html/scale_page.o

all: $(COMMAND)

$(COMMAND): $(COMMAND_OBJECTS) $(BUILD)/libprof-core.a
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $(filter %.o,$^) $(filter %.a,$^) $(JANSSON_LIBS) $(SYSTEM_LIBS) \
		$(LDLIBS) -o $@
