# SPDX-License-Identifier: MIT

TEST_SUITES += profile
SANITIZED_SUITES += profile
