# SPDX-License-Identifier: MIT
"""Prepares the interpreter that python -m prof has started, before it runs the script as usual.

Any Python that the script starts finds this file too, so it must do no harm to one without prof.
"""

import os
import sys


def _prepare() -> None:
    folder = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [path for path in sys.path if path != folder]
    package = os.path.dirname(folder)
    has_package = any(os.path.abspath(os.path.join(path, "prof")) == package for path in sys.path)
    if has_package and sys.hexversion >= 0x030B0000:
        from prof import _functions

        _functions.install_if_asked()


def _hand_over() -> None:
    """Runs the sitecustomize that this one hides. Python passes over the error if there is none."""
    del sys.modules["sitecustomize"]
    __import__("sitecustomize")


try:
    _prepare()
finally:
    _hand_over()
