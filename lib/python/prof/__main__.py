# SPDX-License-Identifier: MIT
"""python -m prof. It becomes prof run, which becomes a plain python that runs the script.

So the script's arguments, exit status, tracebacks and signals are those of python itself.
"""

import importlib.util
import os
import sys
from pathlib import Path
from typing import NoReturn

from . import _functions

PACKAGE = Path(os.path.abspath(__file__)).parent
HELP = """\
Usage: python -m prof [OPTION]... (SCRIPT | -m MODULE | -c COMMAND) [ARGUMENT]...
Runs a script, and reports its events, its workers, its hot spots and its use of MPI.
Under MPI, use it as: mpirun -n 4 python -m prof SCRIPT

  --functions          make events of the functions in the script's folder or package
  --prof-NAME=VALUE    a setting, such as --prof-output=run.json,run.html
  --prof-help          list the settings
  -h, --help           show this text"""


def _refuse(mistake: str) -> NoReturn:
    print(f'prof: {mistake}; try "python -m prof --help"', file=sys.stderr)
    sys.exit(2)


def _own_code(program: list[str]) -> Path:
    """The script's folder, or the package that the module is in."""
    if program[0].startswith("-c") or program[0] == "-":
        _refuse("--functions needs a script or a module")
    if sys.flags.ignore_environment or sys.flags.no_site:
        _refuse("--functions cannot work with python's options -E, -I and -S")
    if not program[0].startswith("-m"):
        path = Path(program[0]).resolve()
        return path if path.is_dir() else path.parent
    name = (program[0][2:] or program[1]).partition(".")[0]
    spec = importlib.util.find_spec(name) if name else None
    if spec is None:
        _refuse(f'there is no module "{name}"')
    if spec.submodule_search_locations:
        return Path(next(iter(spec.submodule_search_locations))).resolve()
    path = Path(spec.origin or name).resolve()
    # The neighbours of an installed module are other people's.
    return path.parent if path.parent == Path.cwd() else path


def _python_options() -> list[str]:
    """What stood between python and -m prof. The m may end a group, as in -um."""
    words = sys.orig_argv[1 : len(sys.orig_argv) - len(sys.argv) + 1]
    if words[-1].startswith("-"):
        group = words.pop().partition("m")[0]
    else:
        group = words[-2].removesuffix("m")
        del words[-2:]
    return words if group == "-" else [*words, group]


def main() -> NoReturn:
    program, settings, has_functions = sys.argv[1:], [], False
    while program and program[0].startswith("-") and program[0][:2] not in ("-", "-m", "-c"):
        option = program.pop(0)
        if option == "--":
            break
        if option in ("-h", "--help"):
            print(HELP)
            sys.exit(0)
        elif option == "--functions":
            has_functions = True
        elif option.startswith("--prof-"):
            settings.append(option)
        else:
            _refuse(f'there is no option "{option}"')
    if program in ([], ["-m"], ["-c"]) and "--prof-help" not in settings:
        _refuse("no script is given")
    if has_functions and program:
        os.environ[_functions.VARIABLE] = str(_own_code(program))
    paths = [str(PACKAGE / "_startup"), os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
    python = [sys.executable, *_python_options()]
    os.execv(PACKAGE / "bin/prof-run", ["prof", *settings, "--", *python, *program])


if __name__ == "__main__":
    main()
