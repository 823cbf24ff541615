# SPDX-License-Identifier: MIT
"""Time and flops by stage and event. The manual is prof-python(7).

    with prof.event("solve"):
        x = solve(a, b)
        prof.flops(2 / 3 * n**3)

The report is written at exit, and holds the events of the process's C, C++ and Fortran code too.
"""

import os

from . import _decorators, _prof, _suspension, _workers
from ._load import load
from ._prof import Event, event, flops, pause, reset, resume, set_metadata, start, stop
from ._prof import bytes as bytes
from ._profile import Profile
from ._rows import EventRow, Figures, Finding, Hotspot, Node, Problem, StageRow, figures_of_query
from ._stages import Stage

# Without bytes, which would hide the built-in type.
__all__ = [
    "Event",
    "EventRow",
    "Figures",
    "Finding",
    "Hotspot",
    "Node",
    "Problem",
    "Profile",
    "Stage",
    "StageRow",
    "event",
    "flops",
    "info",
    "load",
    "pause",
    "report",
    "reset",
    "resume",
    "set_metadata",
    "stage",
    "start",
    "stop",
]
__version__: str = _prof.version


def stage(name: str, /) -> Stage:
    """Makes a with block, or each call of a decorated function, a phase of the run."""
    return Stage(name)


def info(event: str | None = None, *, stage: str | None = None) -> Figures:
    """This process's figures so far: of an event, or else of all, in a stage, or else in all."""
    return figures_of_query(_prof.query(event, stage))


def report(outputs: str | os.PathLike[str] | None = None) -> None:
    """Writes the profile so far to a list such as "stderr,run.json", or as PROF_OUTPUT says."""
    if outputs is None:
        _prof.report()
        return
    try:
        _prof.report(os.fsencode(outputs))
    except OSError as error:
        error.filename = os.fspath(outputs)
        raise


_prof.set_helpers(_decorators.decorate, _suspension.find_runner)
_workers.install()
