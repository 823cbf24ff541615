# SPDX-License-Identifier: MIT
"""Running scripts, and reading their profiles."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import prof


def profile_now() -> prof.Profile:
    prof.report("now.json")
    return prof.load("now.json")


def paths(profile: prof.Profile) -> dict[str, int]:
    return {"/".join(node.path): node.calls for node in profile.tree}


def problems(profile: prof.Profile) -> dict[tuple[str, str], int]:
    return {(problem.kind, problem.name): problem.count for problem in profile.problems}


def write(name: str, text: str) -> None:
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(textwrap.dedent(text))


def python(*arguments: str, **variables: str) -> subprocess.CompletedProcess[str]:
    environment = os.environ | {"PROF_OUTPUT": "run.json"} | variables
    command = [sys.executable, *arguments]
    return subprocess.run(command, env=environment, capture_output=True, text=True, timeout=60)


def profile_of(*arguments: str) -> prof.Profile:
    """Of a run that succeeds, says nothing on stderr, and leaves just one profile."""
    run = python(*arguments)
    assert (run.returncode, run.stderr) == (0, "")
    assert [path.name for path in Path().glob("run*.json")] == ["run.json"]
    return prof.load("run.json")
