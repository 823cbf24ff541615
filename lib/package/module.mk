# SPDX-License-Identifier: MIT
# The list of features. It is rewritten only when one comes or goes.

FEATURE_LIST := $(BUILD)/lib/package/features.o
FEATURE_NAMES := $(patsubst %,profi_%_feature,$(notdir $(FEATURES:/feature.c=)))

CORE_OBJECTS += $(FEATURE_LIST)

$(FEATURE_LIST:.o=.c): FORCE
	@mkdir -p $(@D)
	@{ echo '#include "core/state/feature.h"'; \
		printf 'extern const struct profi_feature %s;\n' $(FEATURE_NAMES); \
		echo 'const struct profi_feature *const profi_features[] = {$(FEATURE_NAMES:%=&%,) NULL};'; \
	} >$@.new
	@cmp -s $@.new $@ && rm $@.new || mv $@.new $@

$(FEATURE_LIST): $(FEATURE_LIST:.o=.c)
	$(CC) $(LIB_FLAGS) $(CPPFLAGS) $(CFLAGS) -c $< -o $@
