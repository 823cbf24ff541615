# SPDX-License-Identifier: MIT

TEST_SUITES += python

# The one that has Debian's mpi4py, pandas, pytest and mypy, whatever python3 comes first in PATH.
TEST_PYTHON ?= /usr/bin/python3
PYTHON_TEST_FLAGS = -DTEST_PYTHON='"$(TEST_PYTHON)"' -DBUILD_NAME='"$(BUILD)"'

$(BUILD)/tests/python/%: private TEST_FLAGS += $(PYTHON_TEST_FLAGS)
$(BUILD)/lint/tests/python/%: LINT_FLAGS += $(PYTHON_TEST_FLAGS)
$(BUILD)/tests/python/test_python: | $(LOADABLE) $(COMMAND)
