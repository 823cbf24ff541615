# SPDX-License-Identifier: MIT

TEST_SUITES += sampler
SANITIZED_SUITES += sampler
