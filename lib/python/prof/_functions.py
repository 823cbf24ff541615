# SPDX-License-Identifier: MIT
"""python -m prof --functions: an event for each function in the script's folder."""

import atexit
import functools
import os
import sys
import sysconfig
import threading
from pathlib import Path
from types import FrameType

from . import _prof
from ._suspension import SUSPENDABLE_FLAGS, serves_with_block

# Has the folder or file, for the script's process and for its workers.
VARIABLE = "_PROF_PYTHON_FUNCTIONS"

_FUNCTION_FLAG = 0x1  # CO_OPTIMIZED, which the bodies of modules and classes lack

# Each returns with an event open, or ends one that it did not start.
_UNBALANCED = {"__enter__", "__exit__", "__aenter__", "__aexit__"}


def install_if_asked() -> None:
    if VARIABLE in os.environ:
        _install(Path(os.environ[VARIABLE]))


def _install(root: Path) -> None:
    libraries = {Path(sysconfig.get_path("stdlib")).resolve(), Path(__file__).resolve().parent}
    start = os.getcwd()

    @functools.cache
    def is_own(file: str) -> bool:
        path = Path(start, file).resolve()
        if file.startswith("<") or not path.is_relative_to(root):
            return False
        # A virtual environment often lies beside the script.
        below = (folder for folder in path.parents if root in folder.parents)
        return not any(
            folder in libraries or folder.name in ("site-packages", "dist-packages")
            for folder in below
        )

    def name_of(frame: FrameType) -> str | None:
        code = frame.f_code
        if (
            not code.co_flags & _FUNCTION_FLAG
            or code.co_name.startswith("<")
            or code.co_name in _UNBALANCED
            or not is_own(code.co_filename)
            or serves_with_block(frame)
        ):
            return None
        module = frame.f_globals.get("__name__")
        name = code.co_qualname.replace(".<locals>", "")
        # Its calls are resumptions, and must not add to those of a decorator with the same name.
        if code.co_flags & SUSPENDABLE_FLAGS:
            name += " (resumed)"
        return name if module in ("__main__", "__mp_main__", None) else f"{module}.{name}"

    function = _prof.profile_function(name_of)
    threading.setprofile(function)
    sys.setprofile(function)

    @atexit.register
    def list_loss() -> None:
        if sys.getprofile() is not function:
            why = "a RecursionError or another profiler removed the hook; later calls are missing"
            _prof.uncounted("--functions", why)
