# SPDX-License-Identifier: MIT
"""Stages as context managers and decorators."""

import threading
from collections.abc import Callable
from typing import Any, Self, TypeVar, cast, final

from . import _prof
from ._decorators import decorate

F = TypeVar("F", bound=Callable[..., Any])


class _Thread(threading.local):
    def __init__(self) -> None:
        # None is a stage whose block has ended while a later one, of another task, goes on.
        self.stages: list[Stage | None] = []
        if threading.current_thread() is threading.main_thread():
            self.stages = _main_stages


_main_stages: "list[Stage | None]" = []
_thread = _Thread()


def innermost_name() -> bytes | None:
    """Of the stages that Python has entered. A thread without one follows the main thread."""
    stages = (_thread.stages or _main_stages)[-1:]
    return stages[0]._encoded if stages and stages[0] else None


@final
class Stage:
    """A context manager and a decorator, from prof.stage()."""

    def __init__(self, name: str) -> None:
        self._encoded = _prof.encode_stage(name)
        self._name = name

    def __enter__(self) -> Self:
        _thread.stages.append(self)
        _prof.push_stage(self._encoded)
        return self

    def __exit__(self, *exception: object) -> None:
        stages = _thread.stages
        if self not in stages:
            _prof.pop_stage()  # prof lists it if there is nothing to pop
            return
        stages[-1 - stages[::-1].index(self)] = None
        while stages and stages[-1] is None:
            stages.pop()
            _prof.pop_stage()

    def __call__(self, function: F, /) -> F:
        return cast(F, decorate(self, function))

    def __repr__(self) -> str:
        return f"prof.stage({self._name!r})"
