# SPDX-License-Identifier: MIT
import asyncio
import contextlib
import inspect
import threading
import time
from collections.abc import AsyncGenerator, AsyncIterator, Generator, Iterator
from pathlib import Path

import pytest
from helpers import paths, problems, profile_now, profile_of, write

import prof


@prof.event("echo")
def echo() -> Generator[int, int, str]:
    try:
        prof.flops((yield 1))
        yield 2
    except KeyError:
        yield -1
    return "done"


def test_a_generator_is_one_call_however_it_ends() -> None:
    whole, thrown, closed, dropped, unstarted = (echo() for _ in range(5))
    assert inspect.isgeneratorfunction(echo)
    assert [next(each) for each in (whole, thrown, closed, dropped)] == [1] * 4
    with prof.event("consumer"):
        assert (whole.send(10), thrown.throw(KeyError())) == (2, -1)
        prof.flops(100)
    with pytest.raises(StopIteration, match="done"):
        next(whole)
    closed.close()
    del dropped, unstarted
    elsewhere = threading.Thread(target=list, args=[thrown])
    elsewhere.start()
    elsewhere.join()
    assert paths(profile_now()) == {"echo": 4, "consumer": 1}
    assert (prof.info("echo").flops, prof.info("consumer").flops) == (10, 110)


def test_only_a_block_around_a_yield_leaves_the_stack() -> None:
    def rows() -> Iterator[int]:
        for row in range(3):
            with prof.event("read"), prof.event("parse"):
                prof.flops(1)
            with prof.event("lend"), contextlib.suppress(KeyError):
                try:
                    yield row
                finally:
                    prof.bytes(8)

    for _ in zip(rows(), rows(), strict=True):
        with prof.event("use"):
            prof.bytes(1000)
    assert paths(profile_now()) == {"read": 6, "read/parse": 6, "lend": 6, "use": 3}
    assert (prof.info("read").flops, prof.info("lend").bytes) == (6, 48)


def test_a_recursive_generator_reenters() -> None:
    @prof.event("walk")
    def walk(depth: int) -> Iterator[int]:
        prof.flops(1)
        yield depth
        if depth:
            yield from walk(depth - 1)

    assert list(walk(3)) == [3, 2, 1, 0]
    walked = prof.info("walk")
    assert (walked.calls, walked.reentries, walked.flops) == (1, 3, 4)


class Timer:
    def __enter__(self) -> None:
        prof.event("class").__enter__()

    def __exit__(self, *exception: object) -> None:
        prof.event("class").__exit__(*exception)


@contextlib.contextmanager
def timed() -> Iterator[None]:
    with prof.event("manager"):
        yield


@contextlib.asynccontextmanager
async def timed_async() -> AsyncIterator[None]:
    with prof.event("async manager"):
        yield


def test_tasks_that_overlap_each_count() -> None:
    @prof.event("task")
    async def task(flops: int) -> int:
        with prof.event("block"), timed(), Timer(), contextlib.ExitStack() as stack:
            stack.enter_context(prof.event("stack"))
            async with timed_async():
                await asyncio.sleep(0.01)
                prof.flops(flops)
        return flops

    async def main() -> None:
        cancelled = asyncio.create_task(task(1000))
        await asyncio.sleep(0)
        cancelled.cancel()
        assert list(await asyncio.gather(task(1), task(2), task(4))) == [1, 2, 4]

    begun = time.monotonic()
    with prof.event("loop"):
        asyncio.run(main())
    elapsed = time.monotonic() - begun
    profile = profile_now()
    names = ["task", "block", "manager", "class", "stack", "async manager"]
    assert paths(profile) == {"loop": 1} | {f"loop/{name}": 4 for name in names}
    assert {row.name: row.flops for row in profile.events} == dict.fromkeys(["loop", *names], 7)
    assert 0.029 < profile.event("task").time_s < 4 * elapsed


def test_an_async_generator_keeps_its_protocol() -> None:
    cleaned, errors = [], []

    @prof.event("stream")
    async def stream() -> AsyncGenerator[int, int]:
        try:
            yield (yield 1)
        except KeyError:
            yield -1
        finally:
            await asyncio.sleep(0)
            cleaned.append(True)

    sent, thrown, closed, left = (stream() for _ in range(4))

    async def main() -> None:
        asyncio.get_running_loop().set_exception_handler(lambda _, error: errors.append(error))
        assert [await anext(each) for each in (sent, thrown, closed, left)] == [1] * 4
        assert (await sent.asend(5), await thrown.athrow(KeyError())) == (5, -1)
        assert [value async for value in sent] == []
        await closed.aclose()

    asyncio.run(main())
    assert (len(cleaned), errors, prof.info("stream").calls) == (4, [], 4)


def test_a_stage_outlasts_one_that_another_task_began_earlier() -> None:
    def phase(name: str) -> Generator[None, None, None]:
        with prof.stage(name):
            yield
            with prof.event(f"in {name}"):
                pass

    first, second = phase("first"), phase("second")
    next(first), next(second)
    first.close()
    list(second)
    with prof.event("after"):
        pass
    assert {row.name: row.stage for row in profile_now().events} == {
        "in second": "second",
        "after": "main",
    }


def test_a_generator_that_never_ends_is_counted_or_listed() -> None:
    write(
        "script.py",
        """
        import prof
        @prof.event("endless")
        def endless():
            while True:
                yield
        steps = endless()
        next(steps)
        prof.report("early.json")
        """,
    )
    last = profile_of("script.py")
    assert problems(prof.load("early.json")) == {("uncounted", "endless"): 1}
    assert (paths(last), problems(last)) == ({"endless": 1}, {})


def test_what_a_span_gets_is_not_outside_events() -> None:
    @prof.event("read")
    def read() -> Iterator[None]:
        prof.flops(5)
        yield

    prof.flops(2)
    list(read())
    prof.report("now.txt")
    assert "Logged outside events: 2 flop" in Path("now.txt").read_text()
    assert profile_now().totals["flops"] == 7
