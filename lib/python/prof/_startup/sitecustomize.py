# SPDX-License-Identifier: MIT
"""Prepares the interpreter that python -m prof has started, before it runs the script as usual.

Any Python that the script starts finds this file too, so it must do no harm to one without prof.
"""

import os
import sys


def _make_way(loaded: set[str]) -> None:
    """Forgets the modules that prof has loaded, where the script has its own by the same name."""
    from importlib.machinery import PathFinder

    folder = os.path.realpath(os.curdir if sys.argv[0] in ("-m", "-c", "-") else sys.argv[0])
    if os.path.isfile(folder):
        folder = os.path.dirname(folder)
    for top in {name.partition(".")[0] for name in loaded} & loaded - {"prof"}:
        spec = PathFinder.find_spec(top, [folder])
        if spec and spec.origin:
            for name in loaded:
                if name.partition(".")[0] == top:
                    del sys.modules[name]


def _prepare() -> None:
    folder = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [path for path in sys.path if path != folder]
    package = os.path.dirname(folder)
    has_package = any(os.path.abspath(os.path.join(path, "prof")) == package for path in sys.path)
    if has_package and sys.hexversion >= 0x030B0000:
        before = set(sys.modules)
        from prof import _functions

        _functions.install_if_asked()
        _make_way(set(sys.modules) - before)


def _hand_over() -> None:
    """Runs the sitecustomize that this one hides. Python passes over the error if there is none."""
    del sys.modules["sitecustomize"]
    __import__("sitecustomize")


try:
    _prepare()
finally:
    _hand_over()
