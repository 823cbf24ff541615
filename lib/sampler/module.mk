# SPDX-License-Identifier: MIT

SAMPLER_SOURCES := $(wildcard lib/sampler/*.c)
CORE_SOURCES += $(SAMPLER_SOURCES)
CORE_OBJECTS += $(SAMPLER_SOURCES:%.c=$(BUILD)/%.o)
