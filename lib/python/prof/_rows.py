# SPDX-License-Identifier: MIT
"""The rows of a profile. Their attributes have the names of the JSON keys in prof-profile(5)."""

import functools
import math
from types import SimpleNamespace
from typing import Any, get_type_hints

_FLAGS = ("estimated", "open", "misused", "torn", "bounded", "partial")  # PROF_INFO_*, by bit


class Row(SimpleNamespace):
    """The annotated attributes are checked as a file is read. Other keys are kept as they are.

    A value on the class stands in for a key that the file lacks: None if it was not measured.
    """

    @classmethod
    @functools.cache
    def _declared(cls) -> dict[str, Any]:
        return get_type_hints(cls)


class _Timed(Row):
    flags: list[str]
    calls: int
    threads: int
    time_s: float
    self_s: float
    max_thread_s: float
    wall_s: float | None = None
    flops: float
    bytes: int
    device_calls: int = 0
    device_time_s: float = 0.0
    mpi_wait_s: float | None = None


class Figures(_Timed):
    """What prof.info() gives, and what the rows of events and stages share."""

    ranks: int = 1
    reentries: int = 0
    min_s: float | None = None
    max_s: float | None = None
    stddev_s: float | None = None
    p50_s: float | None = None
    p90_s: float | None = None
    p99_s: float | None = None
    min_rank_s: float | None = None
    mean_rank_s: float | None = None
    max_rank_s: float | None = None
    imbalance: float | None = None
    slowest_rank: int | None = None
    messages_sent: int = 0
    bytes_sent: int = 0
    messages_received: int = 0
    bytes_received: int = 0
    reductions: int = 0
    collectives: int = 0
    collective_bytes: int = 0
    rma_calls: int = 0
    rma_bytes: int = 0
    io_bytes_read: int = 0
    io_bytes_written: int = 0
    mpi_time_s: float = 0.0
    device_flops: float = 0.0
    device_queued_s: float = 0.0
    device_bytes: int = 0
    device_transfer_s: float = 0.0
    memory_peak_bytes: float | None = None
    memory_growth_bytes: float | None = None
    untimed_calls: int = 0
    time_error_s: float = 0.0


class StageRow(Figures):
    """A stage, without the stages nested in it."""

    name: str


class EventRow(Figures):
    """An event in one stage, over all its callers, threads and ranks."""

    stage: str
    name: str


class Node(_Timed):
    """A path in the call tree. Its parent is a position in Profile.tree."""

    stage: str
    name: str
    parent: int | None
    reentries: int = 0
    path: tuple[str, ...] = ()  # the names from the root down to its own


class Hotspot(Row):
    """The samples of one function inside one event."""

    stage: str
    event: str | None
    function: str | None
    file: str | None = None
    line: int | None = None
    library: str | None = None
    samples: int
    time_s: float


class Finding(Row):
    """A cause of lost time; see prof-findings(7)."""

    kind: str
    stage: str | None = None
    event: str | None = None
    rank: int | None = None
    saves_s: float | None = None
    text: str


class Problem(Row):
    """Something that prof could not record as asked; prof(7) lists the kinds."""

    kind: str
    name: str
    count: int
    message: str


def figures_of_query(members: dict[str, Any]) -> Figures:
    figures = {key: None if math.isnan(value) else value for key, value in members.items()}
    figures["flags"] = [flag for bit, flag in enumerate(_FLAGS) if members["flags"] >> bit & 1]
    return Figures(**figures)
