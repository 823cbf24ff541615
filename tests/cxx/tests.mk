# SPDX-License-Identifier: MIT

TEST_SUITES += cxx

$(BUILD)/tests/cxx/test_cxx $(BUILD)/tests/cxx/test_contexts: | $(ARCHIVES)

$(BUILD)/lint/tests/cxx/coroutines/%.cpp.ok: LINT_FLAGS += -std=c++20
$(BUILD)/lint/tests/cxx/constant/%.cpp.ok: LINT_FLAGS += -std=c++20
