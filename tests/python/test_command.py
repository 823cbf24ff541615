# SPDX-License-Identifier: MIT
import os
import sys

import pytest
from helpers import paths, problems, profile_of, python, write

import prof

SHOW = """
import sys, traceback
print(sys.argv, sys.path, __name__, __file__, sys.flags, sys.warnoptions, sorted(globals()))
print(getattr(sys.modules.get("sitecustomize"), "__file__", None))
traceback.print_stack()
exec(sys.argv[1])
"""


@pytest.mark.parametrize(
    ("options", "program"),
    [
        ([], ["show.py", "sys.exit(7)", "--functions", "-h", ""]),
        (["-O", "-W", "error"], ["-m", "show", "1 / 0"]),
        (["-I"], ["show.py", "raise KeyboardInterrupt"]),
        ([], ["absent.py"]),
    ],
)
def test_a_script_sees_plain_python(options: list[str], program: list[str]) -> None:
    write("show.py", SHOW)
    plain = python(*options, *program)
    run = python(*options, "-m", "prof", "--prof-output=none", *program)
    assert (run.returncode, run.stdout, run.stderr) == (
        plain.returncode,
        plain.stdout,
        plain.stderr,
    )


def test_ctrl_c_leaves_the_profile() -> None:
    write("script.py", "import prof\nwith prof.event('work'): raise KeyboardInterrupt")
    assert python("script.py").returncode == -2
    assert paths(prof.load("run.json")) == {"work": 1}


def test_functions_of_the_script_and_its_workers_become_events() -> None:
    write("helper.py", "def leaf():\n    return [n for n in range(2)]")
    write("site-packages/library.py", "def foreign(call):\n    call()")
    write(
        "script.py",
        """
        import contextlib, multiprocessing, sys, threading
        sys.path.append("site-packages")
        import helper, library, prof

        @contextlib.contextmanager
        def timed():
            with prof.event("mine"):
                yield

        class Mesh:
            def refine(self):
                library.foreign(helper.leaf)
                raise KeyError

        def main():
            with timed(), contextlib.suppress(KeyError):
                Mesh().refine()
            for kind in threading.Thread, multiprocessing.get_context("spawn").Process:
                worker = kind(target=helper.leaf)
                worker.start()
                worker.join()

        if __name__ == "__main__":
            main()
        """,
    )
    profile = profile_of("-m", "prof", "--functions", "script.py")
    assert problems(profile) == {}
    assert paths(profile) == {
        "main": 1,
        "main/mine": 1,
        "main/mine/Mesh.refine": 1,
        "main/mine/Mesh.refine/helper.leaf": 1,
        "helper.leaf": 2,
    }


def test_resumptions_are_kept_apart_from_a_decorators_calls() -> None:
    write("script.py", "import prof\n@prof.event('rows')\ndef rows(): yield\nlist(rows())")
    assert paths(profile_of("-m", "prof", "--functions", "script.py")) == {
        "rows": 1,
        "rows (resumed)": 2,
    }


def test_functions_of_a_module_are_those_of_its_package() -> None:
    write("outside.py", "def other(): pass")
    write("package/__init__.py", "def setup(): pass")
    write("package/tool.py", "import outside, package\noutside.other(), package.setup()")
    assert paths(profile_of("-mprof", "--functions", "-m", "package.tool")) == {"package.setup": 1}


def test_prof_run_shares_the_registry() -> None:
    write("script.py", "import prof, time\nwith prof.event('spin'): sum(range(5_000_000))")
    command = [os.environ["TESTED_COMMAND"], "run", sys.executable, "script.py"]
    profile = profile_of("-c", f"import os; os.execv({command[0]!r}, {command!r})")
    assert paths(profile) == {"spin": 1}
    assert sum(spot.samples for spot in profile.hotspots if spot.event == "spin") > 0
    assert profile.to_pandas("hotspots").samples.sum() == sum(s.samples for s in profile.hotspots)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ([], "no script is given"),
        (["--function", "x.py"], 'no option "--function"'),
        (["--prof-output=run.xml", "x.py"], '"run.xml" is not a list'),
        (["--functions", "-m", "absent"], 'no module "absent"'),
    ],
)
def test_bad_usage_is_named(arguments: list[str], words: str) -> None:
    run = python("-m", "prof", *arguments)
    assert (run.returncode, run.stdout) == (2, "")
    assert words in run.stderr


def test_the_scripts_own_module_hides_a_standard_one() -> None:
    write("app/signal.py", "FILTER = 'low pass'")
    write("app/main.py", "import signal; print(signal.FILTER)")
    assert python("-m", "prof", "app/main.py").stdout == "low pass\n"


def test_a_lost_hook_for_functions_is_listed() -> None:
    write("script.py", "import sys\ndef f(): pass\nf()\nsys.setprofile(None)\nf()")
    python("-m", "prof", "--functions", "script.py")
    assert problems(prof.load("run.json")) == {("uncounted", "--functions"): 1}
