# SPDX-License-Identifier: MIT
import contextlib
import inspect
import pickle
import signal
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest
from helpers import paths, problems, profile_now, python, write

import prof


def test_blocks_nest_and_hold_their_work() -> None:
    for _ in range(3):
        with prof.event("outer"):
            prof.flops(1)
            with prof.event("inner"):
                prof.flops(2.5)
                prof.bytes(2**60 + 1)
    assert paths(profile_now()) == {"outer": 3, "outer/inner": 3}
    outer = prof.info("outer")
    assert (outer.calls, outer.flops, outer.bytes) == (3, 10.5, 3 * 2**60 + 3)
    assert prof.info().flops == 10.5
    assert prof.info("unused").min_s is None


def test_an_exception_ends_blocks_and_passes_on() -> None:
    @prof.event("function")
    def fail() -> None:
        with prof.event("block"):
            raise KeyError("mine")

    with pytest.raises(KeyError, match="mine"), prof.stage("risky"):
        fail()
    with prof.event("later"):
        assert prof.info("later").flags == ["open"]
    profile = profile_now()
    assert paths(profile) == {"function": 1, "function/block": 1, "later": 1}
    assert (profile.event("block").stage, profile.event("later").stage) == ("risky", "main")


def test_recursion_counts_the_outermost_call() -> None:
    @prof.event("fall")
    def fall(depth: int) -> int:
        return fall(depth - 1) + 1 if depth else 0

    assert fall(5) == 5
    assert (prof.info("fall").calls, prof.info("fall").reentries) == (1, 5)


def test_threads_share_an_event() -> None:
    event, together = prof.event("work"), threading.Barrier(4)

    def work() -> None:
        for _ in range(50):
            with event:
                together.wait()
                prof.flops(2)

    threads = [threading.Thread(target=work) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    work_done = prof.info("work")
    assert (work_done.calls, work_done.threads, work_done.flops) == (200, 4, 400)


def test_a_decorated_function_is_still_itself() -> None:
    class Solver:
        @prof.stage("phase")
        @prof.event("method")
        def scale(self, x: int, *, by: int = 2) -> int:
            """Scales."""
            return x * by

        @prof.event("static")
        @staticmethod
        def one() -> int:
            return 1

    assert (Solver().scale(3, by=4), Solver().one()) == (12, 1)
    assert (Solver.scale.__name__, Solver.scale.__doc__) == ("scale", "Scales.")
    assert list(inspect.signature(Solver.scale).parameters) == ["self", "x", "by"]
    assert prof.info("method", stage="phase").calls == prof.info(stage="phase").calls == 1
    assert pickle.loads(pickle.dumps(prof.event("static"))) is prof.event("static")


def test_the_users_own_context_managers_nest() -> None:
    @contextlib.contextmanager
    def timed(name: str) -> Iterator[None]:
        with prof.event(name):
            yield

    with timed("a"), contextlib.ExitStack() as stack:
        stack.enter_context(prof.event("b"))
        stack.enter_context(timed("c"))
        prof.start("d")
        prof.stop("d")
    assert paths(profile_now()) == {"a": 1, "a/b": 1, "a/b/c": 1, "a/b/c/d": 1}


def test_pauses_metadata_and_odd_names() -> None:
    prof.pause()
    with prof.event("unseen"):
        prof.resume()
    prof.set_metadata("mesh", "größe")
    with prof.event("λ \udcff"):
        pass
    profile = profile_now()
    assert (paths(profile), profile.metadata["mesh"]) == ({"λ \udcff": 1}, "größe")


@pytest.mark.parametrize(
    ("call", "argument", "error", "words"),
    [
        (prof.event, 3, TypeError, "name of an event must be a str, not int"),
        (prof.event, [], TypeError, "must be a str, not list"),
        (prof.event, lambda: 0, TypeError, "must be a str, not function"),
        (prof.event, "a\0b", ValueError, "null character"),
        (prof.stage, b"x", TypeError, "name of a stage must be a str, not bytes"),
        (prof.stop, None, TypeError, "must be a str, not NoneType"),
        (prof.flops, "1", TypeError, "number, not str"),
        (prof.bytes, b"data", TypeError, "number, not bytes"),
        (prof.info, 1, TypeError, "must be a str"),
        (prof.event("x"), dict, TypeError, "can decorate only a function"),
        (prof.report, "run.xml", ValueError, r"run.xml.*\.json"),
        (lambda _: prof.resume(), None, RuntimeError, "no pause"),
    ],
)
def test_a_wrong_argument_is_named(
    call: Callable[[Any], object], argument: object, error: type[Exception], words: str
) -> None:
    with pytest.raises(error, match=words):
        call(argument)


def test_misuse_is_listed_and_the_script_goes_on() -> None:
    write(
        "script.py",
        """
        import prof
        prof.stop("never")
        prof.event("unentered").__exit__(None, None, None)
        prof.stage("s").__exit__(None, None, None)
        with prof.event("work"):
            prof.flops(-1)
            prof.bytes(2**70)
        prof.start("forever")
        try:
            prof.report("absent/run.json")
        except FileNotFoundError as error:
            print(error.filename)
        """,
    )
    run = python("script.py")
    assert (run.returncode, run.stdout) == (0, "absent/run.json\n")
    assert problems(prof.load("run.json")) == {
        ("stray_stop", "never"): 1,
        ("stray_stop", "unentered"): 1,
        ("stray_pop", "main"): 1,
        ("bad_flops", "work"): 1,
        ("bad_bytes", "work"): 1,
        ("left_open", "forever"): 1,
        ("output_failed", "absent/run.json"): 1,
    }


def test_a_disabled_prof_leaves_the_script_working() -> None:
    write(
        "script.py",
        """
        import prof
        @prof.event("steps")
        def steps():
            prof.flops(1)
            yield 7
        with prof.stage("s"), prof.event("x"):
            print(*steps(), prof.info("x").calls)
        prof.report()
        """,
    )
    run = python("script.py", PROF_ENABLE="0")
    assert (run.stdout, run.stderr, Path("run.json").exists()) == ("7 0\n", "", False)


def test_an_exception_from_a_signal_ends_a_decorated_call() -> None:
    @prof.event("leaf")
    def leaf() -> None:
        pass

    earlier = signal.signal(signal.SIGALRM, signal.default_int_handler)
    for _ in range(100):
        with contextlib.suppress(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 1e-4)
            while True:
                leaf()
    signal.signal(signal.SIGALRM, earlier)
    with prof.event("after"):
        pass
    assert paths(profile_now()).keys() == {"leaf", "after"}
