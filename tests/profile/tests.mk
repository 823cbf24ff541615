# SPDX-License-Identifier: MIT

TEST_SUITES += profile
LIGHT_SUITES += profile
SANITIZED_SUITES += profile
