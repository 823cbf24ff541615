# SPDX-License-Identifier: MIT
from pathlib import Path

import pytest
from helpers import paths, problems, profile_of, python, write

import prof

METHODS = ["fork", "spawn", "forkserver"]
WORK = """
import concurrent.futures, multiprocessing, os, signal, sys, time
import prof

@prof.event("task")
def task(flops):
    prof.flops(flops)

def nest(method):
    with multiprocessing.get_context(method).Pool(1) as pool:
        pool.map(task, [1000])

def hang(ready):
    with prof.event("hang"):
        ready.set()
        time.sleep(60)

def run(context, target, *args):
    process = context.Process(target=target, args=args)
    process.start()
    return process

if __name__ == "__main__":
    context = multiprocessing.get_context(sys.argv[1])
"""


def write_script(main: str) -> None:
    write("script.py", WORK + main)


@pytest.mark.parametrize("method", METHODS)
def test_all_kinds_of_worker_make_one_total(method: str) -> None:
    write_script("""
    prof.stage("solve").__enter__()
    task(1)
    with context.Pool(2) as pool:  # which ends by Pool.terminate
        pool.map(task, [10] * 8)
    with concurrent.futures.ProcessPoolExecutor(1, context) as executor:
        list(executor.map(task, [100] * 3))
    run(context, nest, sys.argv[1]).join()
    """)
    profile = profile_of("script.py", method)
    assert (paths(profile), profile.event("task", "solve").flops) == ({"task": 13}, 1381)
    assert {stage.name: stage.calls for stage in profile.stages} == {"main": 0, "solve": 1}
    assert (profile.ranks, problems(profile), profile.totals["flops"]) == (1, {}, 1381)
    assert profile.metadata["command"].endswith(f"script.py {method}")


@pytest.mark.parametrize("runner", [[], ["-m", "prof"]])
def test_a_parent_that_records_nothing_prints_the_one_report(runner: list[str]) -> None:
    write_script("""
    with context.Pool(2, maxtasksperchild=1) as pool:
        pool.map(task, [1e6] * 5, 1)
    """)
    run = python(*runner, "script.py", "fork", PROF_OUTPUT="stderr")
    assert run.stderr.count("Profile of") == 1
    assert "5.00 Mflop" in run.stderr


def test_workers_that_are_cut_short_are_listed() -> None:
    write_script("""
    for end in "terminate", "kill":
        ready = context.Event()
        process = run(context, hang, ready)
        ready.wait()
        getattr(process, end)()
        process.join()
        print(process.exitcode)
    """)
    assert python("script.py", "fork").stdout == "-15\n-9\n"
    profile = prof.load("run.json")
    assert paths(profile) == {"hang": 1}
    assert problems(profile).items() >= {(("unfinished", "hang"), 1), (("uncounted", "workers"), 1)}


def test_what_the_fork_server_imports_counts_once() -> None:
    write("tables.py", "import prof\nwith prof.event('tables'): pass")
    write_script("""
    context.set_forkserver_preload(["tables"])
    with context.Pool(2) as pool:
        pool.map(task, [1, 1])
    """)
    assert paths(profile_of("script.py", "forkserver")) == {"tables": 1, "task": 2}


def test_a_reset_forgets_workers_that_have_ended() -> None:
    write_script("""
    run(context, task, 1).join()
    prof.reset()
    run(context, task, 2).join()
    """)
    assert profile_of("script.py", "fork").event("task").flops == 2


def test_a_worker_whose_parent_lacks_prof_reports_alone() -> None:
    write(
        "script.py",
        """
        import multiprocessing
        def work():
            import prof
            prof.flops(3)
        multiprocessing.get_context("fork").Process(target=work).start()
        """,
    )
    assert profile_of("script.py").totals["flops"] == 3


def test_idle_workers_leave_no_report() -> None:
    write_script("    run(context, print).join()")
    run = python("script.py", "fork")
    assert (run.returncode, run.stderr, list(Path().glob("*.json"))) == (0, "", [])


def test_the_run_begins_with_the_parents_import() -> None:
    write_script("""
    time.sleep(0.3)
    run(context, task, 1).join()
    """)
    assert profile_of("script.py", "fork").elapsed_s >= 0.3


@pytest.mark.parametrize("method", METHODS)
def test_a_pool_follows_its_parents_stages_and_pauses(method: str) -> None:
    write_script("""
    prof.pause()
    with prof.stage("setup"):
        pool = context.Pool(2)
        pool.map(task, [1000] * 4, 1)
    prof.resume()
    for stage, flops in ("solve", 1), ("check", 10), ("solve", 1):
        with prof.stage(stage):
            pool.map(task, [flops] * 4, 1)
    prof.pause()
    pool.map(task, [1000] * 4, 1)
    prof.resume()
    with prof.stage("last"):
        pool.map(task, [100] * 4, 1)
    time.sleep(0.2)
    print(prof.info(stage="last").time_s)
    pool.close()
    pool.join()
    """)
    own_seconds = float(python("script.py", method).stdout)
    profile = prof.load("run.json")
    flops = {row.stage: row.flops for row in profile.events}
    assert (flops, problems(profile)) == ({"solve": 8, "check": 40, "last": 400}, {})
    stages = {stage.name: stage for stage in profile.stages}
    assert [stages[name].calls for name in ("solve", "check", "last")] == [2, 1, 1]
    assert stages["last"].wall_s == pytest.approx(own_seconds, abs=0.1)


def test_a_worker_that_is_ended_while_it_imports_takes_no_path() -> None:
    write(
        "script.py",
        """
        import multiprocessing, os, time
        import prof
        if __name__ != "__main__":
            with prof.event("import"):
                open("ready", "w").close()
            time.sleep(60)
        process = multiprocessing.get_context("spawn").Process()
        process.start()
        while not os.path.exists("ready"):
            time.sleep(0.01)
        process.terminate()
        process.join()
        prof.flops(5)
        """,
    )
    assert profile_of("-m", "prof", "script.py").totals["flops"] == 5
