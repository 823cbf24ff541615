# SPDX-License-Identifier: MIT

TEST_SUITES += cxx

$(BUILD)/tests/cxx/test_cxx: | $(ARCHIVES)
