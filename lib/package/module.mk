# SPDX-License-Identifier: MIT
# The list of features. It is rewritten only when one comes or goes.

FEATURE_LIST := $(BUILD)/lib/package/features.o
FEATURE_NAMES := $(patsubst %,profi_%_feature,$(notdir $(FEATURES:/feature.c=)))
PRINT_FEATURE_LIST = printf '%s\n' '\#include "core/state/feature.h"' \
	$(FEATURE_NAMES:%='extern const struct profi_feature %;') \
	'const struct profi_feature *const profi_features[] = {$(FEATURE_NAMES:%=&%,) NULL};'

CORE_OBJECTS += $(FEATURE_LIST)

$(FEATURE_LIST:.o=.c): FORCE
	@$(call write_if_changed,$(PRINT_FEATURE_LIST))
