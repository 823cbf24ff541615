# SPDX-License-Identifier: MIT

TEST_SUITES += link

$(BUILD)/tests/link/test_subproject: | $(ARCHIVES)
