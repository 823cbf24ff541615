# SPDX-License-Identifier: MIT
"""Putting a function's work in a with block. The result is the same kind of function."""

import functools
import sys
from collections.abc import AsyncGenerator, Callable, Generator
from contextlib import AbstractContextManager
from typing import Any

from . import _prof

Block = AbstractContextManager[object]
Function = Callable[..., Any]


def _plain(block: Block, function: Function) -> Function:
    def timed(*args: Any, **kwargs: Any) -> Any:
        with block:
            return function(*args, **kwargs)

    return timed


def _plain_event(name: str, function: Function) -> Function:
    """Cheaper than a with block, which must look at its frame."""
    start, stop = _prof.start, _prof.stop

    def timed(*args: Any, **kwargs: Any) -> Any:
        try:
            start(name)  # A signal's handler may raise as soon as this returns.
            return function(*args, **kwargs)
        finally:
            stop(name)

    return timed


def _generator(block: Block, function: Function) -> Function:
    def timed(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
        with block:
            return (yield from function(*args, **kwargs))

    return timed


def _coroutine(block: Block, function: Function) -> Function:
    async def timed(*args: Any, **kwargs: Any) -> Any:
        with block:
            return await function(*args, **kwargs)

    return timed


def _async_generator(block: Block, function: Function) -> Function:
    # There is no "yield from" here, so values and exceptions are passed on by hand.
    async def timed(*args: Any, **kwargs: Any) -> AsyncGenerator[Any, Any]:
        with block:
            inner = function(*args, **kwargs)
            step = _first_step(inner)
            while True:
                try:
                    value = await step
                except StopAsyncIteration:
                    return
                try:
                    step = inner.asend((yield value))
                except GeneratorExit:
                    await inner.aclose()
                    raise
                except BaseException as error:
                    step = inner.athrow(error)

    return timed


def _first_step(inner: AsyncGenerator[Any, Any]) -> Any:
    """Hides it from the event loop, which would close it at the same time as its wrapper does."""
    hooks = sys.get_asyncgen_hooks()
    sys.set_asyncgen_hooks(None, lambda _: None)
    try:
        return inner.asend(None)
    finally:
        sys.set_asyncgen_hooks(*hooks)


def decorate(block: Block, function: Any, event: str | None = None) -> Any:
    import inspect  # Slow to import, and a script that has no decorator never needs it.

    if isinstance(function, staticmethod | classmethod):
        return type(function)(decorate(block, function.__func__, event))
    if isinstance(function, type) or not callable(function):
        raise TypeError(f"{block!r} can decorate only a function, not {function!r}")
    if inspect.isasyncgenfunction(function):
        wrap = _async_generator
    elif inspect.iscoroutinefunction(function):
        wrap = _coroutine
    elif inspect.isgeneratorfunction(function):
        wrap = _generator
    elif event is None:
        wrap = _plain
    else:
        return functools.wraps(function)(_plain_event(event, function))
    return functools.wraps(function)(wrap(block, function))
