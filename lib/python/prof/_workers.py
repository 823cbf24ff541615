# SPDX-License-Identifier: MIT
"""Making the processes of multiprocessing hand their profiles to the one that started them."""

import atexit
import multiprocessing
import multiprocessing.reduction
import multiprocessing.util
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from . import _prof, _stages

_real_exit = os._exit


def _hand_in() -> None:
    """A worker's snapshots go to the mailbox, even if they have no output."""
    with suppress(OSError):
        _prof.report(b"none")


def _end_by(finish: Callable[[], None]) -> None:
    """Forked workers end in os._exit, and their finalizers come before their threads have ended."""

    def _exit(status: int) -> NoReturn:
        try:
            finish()
        finally:
            _real_exit(status)

    os._exit = _exit


def _receive(*arguments: Any, **keywords: Any) -> Any:
    """Every task, and all else that comes by a queue or a pipe, is unpickled here."""
    _prof.catch_up()
    return pickle.loads(*arguments, **keywords)


def _become_worker(has_joined: bool) -> None:
    """One that has nobody to report to writes a report of its own."""
    _end_by(_hand_in if has_joined else _report_alone)
    if has_joined:
        atexit.unregister(_hand_in)
        atexit.register(_hand_in)
        pickler: Any = multiprocessing.reduction.ForkingPickler
        if pickler.loads is pickle.loads:
            pickler.loads = staticmethod(_receive)


def _report_alone() -> None:
    with suppress(OSError):
        if _prof.has_started():
            _prof.report()


class _Invitation:
    """Reaches each worker, by a fork or in a pickle, in the settings that a Process inherits."""

    mailbox = b""
    stage: tuple[bytes, ...] = ()  # that a worker began in, if it is no fork

    def prepare(self) -> None:
        self.mailbox = _prof.mailbox()

    def accept(self) -> None:
        _become_worker(_prof.join(self.mailbox))

    def __reduce__(self) -> tuple[Callable[..., object], tuple[bytes, ...]]:
        name = _stages.innermost_name()
        return _accept, (_prof.mailbox(), *(self.stage if name is None else [name]))


_invitation = _Invitation()


def _accept(mailbox: bytes, *stage: bytes) -> _Invitation:
    _invitation.mailbox, _invitation.stage = mailbox, stage
    _become_worker(_prof.join(mailbox, *stage))
    return _invitation


def _follow_fork_server() -> None:
    """It may record as it imports modules, and it outlives the report, so it hands in early."""
    unsent = {os.getpid()}

    def before_fork() -> None:
        if os.getpid() in unsent:
            unsent.clear()
            _hand_in()

    if _prof.join():
        os.register_at_fork(before=before_fork)


def install() -> None:
    multiprocessing.current_process()._config["prof"] = _invitation  # type: ignore[attr-defined]
    os.register_at_fork(before=_invitation.prepare)
    multiprocessing.util.register_after_fork(_invitation, _Invitation.accept)
    if multiprocessing.parent_process() is not None:
        # The parent had not imported prof when it started this worker.
        _end_by(_report_alone)
    elif "--multiprocessing-fork" in sys.orig_argv:
        # A pool may end it while it still imports the script, before the invitation is read.
        if _prof.join():
            _become_worker(True)
    elif any("from multiprocessing.forkserver import main" in word for word in sys.orig_argv):
        _follow_fork_server()
