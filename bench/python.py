# SPDX-License-Identifier: MIT
"""What Python's calls cost, less the loop around them. The cases take turns, in short rounds."""

import statistics
import sys
import timeit

import prof

TIMES, ROUNDS, LIMIT_NS = 1000, 1001, 150
WITH_BLOCK = 'with prof.event("x")'
SETUP = """
kept = prof.event("x")
class Empty:
    def __enter__(self): pass
    def __exit__(self, kind, value, traceback): pass
empty = Empty()
def plain(): pass
def with_block():
    with prof.event("x"): pass
decorated = kept(plain)
def bare():
    while True: yield
def around():
    while True:
        with prof.event("x"): pass
        yield
def across():
    while True:
        with prof.event("span"): yield
steps = {f.__name__: f().__next__ for f in (bare, around, across)}
bare, around, across = steps.values()
"""

# A title, a statement, and one whose time is taken away.
CASES = [
    (WITH_BLOCK, 'with prof.event("x"): pass', "pass"),
    ("with, on an event that is kept", "with kept: pass", "pass"),
    ("with, alone in a function", "with_block()", "plain()"),
    ("with, in a generator", "around()", "bare()"),
    ("with, around a yield", "across()", "bare()"),
    ("a decorator", "decorated()", "plain()"),
    ("start and stop", 'prof.start("x"); prof.stop("x")', "pass"),
    ("flops", "prof.flops(2.0)", "pass"),
    ("without prof: with, on an empty class", "with empty: pass", "pass"),
]


def time_ns(timer: timeit.Timer) -> float:
    return timer.timeit(TIMES) / TIMES * 1e9


def main() -> None:
    timers = {
        title: [timeit.Timer(each, SETUP, globals={"prof": prof}) for each in statements]
        for title, *statements in CASES
    }
    costs: dict[str, list[float]] = {title: [] for title in timers}
    for _ in range(ROUNDS):
        for title, (case, base) in timers.items():
            costs[title].append(time_ns(case) - time_ns(base))
    print(f"{'Python ' + sys.version.split()[0]:<40}{'ns':>7}  quartiles")
    for title, values in costs.items():
        low, median, high = statistics.quantiles(values)
        print(f"  {title:<38}{median:7.1f}  {low:.1f} to {high:.1f}")
    verdict = "within" if statistics.median(costs[WITH_BLOCK]) <= LIMIT_NS else "OVER"
    print(f"A with block is {verdict} {LIMIT_NS} ns.")


if __name__ == "__main__":
    main()
