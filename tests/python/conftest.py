# SPDX-License-Identifier: MIT
"""The tests use the package that is installed; test_python.c installs it and runs them."""

from collections.abc import Iterator
from pathlib import Path

import pytest
from helpers import problems, profile_now

import prof


@pytest.fixture(autouse=True)
def _fresh(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Iterator[None]:
    """Problems last for a process, so a test that wants one runs a script."""
    monkeypatch.chdir(tmp_path)
    prof.reset()
    yield
    assert problems(profile_now()) == {}
