# SPDX-License-Identifier: MIT

TEST_SUITES += cxx

$(BUILD)/tests/cxx/test_cxx: | $(ARCHIVES)

$(BUILD)/lint/tests/cxx/coroutines/%.cpp.ok: LINT_FLAGS += -std=c++20
