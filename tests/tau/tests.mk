# SPDX-License-Identifier: MIT

TEST_SUITES += tau

$(BUILD)/tests/tau/test_timers: | all
