# SPDX-License-Identifier: MIT

TEST_SUITES += link
