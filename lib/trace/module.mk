# SPDX-License-Identifier: MIT

TRACE_SOURCES := $(wildcard lib/trace/*.c)
CORE_SOURCES += $(TRACE_SOURCES)
CORE_OBJECTS += $(TRACE_SOURCES:%.c=$(BUILD)/%.o)
