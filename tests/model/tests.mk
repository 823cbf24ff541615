# SPDX-License-Identifier: MIT

TEST_SUITES += model
LIGHT_SUITES += model

MODEL_OBJECTS := $(addprefix $(BUILD)/tests/model/,model.o figures.o compare.o script.o)
ALGEBRA_OBJECTS := $(addprefix $(BUILD)/tests/model/,profiles.o sameness.o)

$(BUILD)/tests/model/test_clock_model: $(MODEL_OBJECTS)
$(BUILD)/tests/model/test_algebra: $(ALGEBRA_OBJECTS) $(JSON_READER_OBJECTS)

# Not in CI, since it takes minutes.
.PHONY: check-model-long
check-model-long:
	@SEED_FACTOR=100 $(MAKE) --no-print-directory TEST_SUITES=model TEST_TIMEOUT=3600 check

-include $(wildcard $(BUILD)/tests/model/*.d)
