# SPDX-License-Identifier: MIT
# PAPI's header is enough: the library is loaded when a run asks for counters.

PAPI_FOUND := $(shell $(CC) $(CPPFLAGS) -E -include papi.h -x c /dev/null >/dev/null 2>&1 && echo yes)

ifeq ($(PAPI_FOUND),)
LEFT_OUT += PAPI
PAPI_LEFT_OUT := papi.h was not found; give its folder with CPPFLAGS=-I...
PAPI_SOURCES := lib/modules/papi/absent.c
else
PAPI_SOURCES := $(filter-out %/absent.c %/feature.c,$(wildcard lib/modules/papi/*.c))
endif

CORE_SOURCES += $(PAPI_SOURCES)
CORE_OBJECTS += $(PAPI_SOURCES:%.c=$(BUILD)/%.o)

# Changes when PAPI comes or goes, so that the archives never keep the wrong source of counters.
$(BUILD)/papi-found: FORCE
	@$(call write_if_changed,echo '$(PAPI_FOUND)')

$(PAPI_SOURCES:%.c=$(BUILD)/%.o): $(BUILD)/papi-found
