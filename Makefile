# SPDX-License-Identifier: MIT

BUILD ?= build
CFLAGS ?= -O2 -g

# What the sources need, whatever CFLAGS the user gives.
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes
LIB_FLAGS := -std=c11 -D_GNU_SOURCE -Iinclude -Ilib -fPIC -fvisibility=hidden $(WARNINGS)

CORE_SOURCES := $(wildcard lib/core/*.c lib/profile/*.c lib/report/*.c)
CORE_OBJECTS := $(CORE_SOURCES:%.c=$(BUILD)/%.o)
ARCHIVES := $(BUILD)/libprof.a $(BUILD)/libprof-core.a

.PHONY: all clean
.DELETE_ON_ERROR:

all: $(ARCHIVES)

$(BUILD)/lib/%.o: lib/%.c
	@mkdir -p $(@D)
	$(CC) $(LIB_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/%.a:
	rm -f $@
	$(AR) qcs $@ $^

$(ARCHIVES): $(CORE_OBJECTS)

clean:
	rm -rf $(BUILD)

-include $(CORE_OBJECTS:.o=.d)
-include tests/tests.mk examples/examples.mk bench/bench.mk
