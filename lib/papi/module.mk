# SPDX-License-Identifier: MIT

CORE_SOURCES += lib/papi/absent.c
CORE_OBJECTS += $(BUILD)/lib/papi/absent.o
