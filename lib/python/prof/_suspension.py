# SPDX-License-Identifier: MIT
"""Whether the with block that a generator or coroutine is entering holds a yield or an await."""

import sys
from types import CodeType, FrameType
from typing import Literal

SUSPENDABLE_FLAGS = 0x20 | 0x80 | 0x200  # as inspect names them: generators and coroutines
_ENTERING = {"__enter__", "__aenter__", "enter_context", "enter_async_context"}
_MOST_VERDICTS = 10_000

# By a code's address and an offset. Each holds its code, so that no other gets the address.
_verdicts: dict[tuple[int, int], tuple[bool, CodeType]] = {}


def _holds_yield(code: CodeType, offset: int) -> bool:
    """An instruction is in a with block if an exception there would come to the block's handler."""
    import dis

    bytecode = dis.Bytecode(code)
    entries = bytecode.exception_entries  # type: ignore[attr-defined]

    def handlers(at: int) -> list[int]:
        chain: list[int] = []
        while found := [entry.target for entry in entries if entry.start <= at < entry.end]:
            if (at := found[0]) in chain:
                break
            chain.append(at)
        return chain

    instructions = list(bytecode)
    own = handlers(next(each.offset for each in instructions if each.offset > offset))
    yields = (each.offset for each in instructions if each.opname == "YIELD_VALUE")
    return any(not own or own[0] in handlers(at) for at in yields)


def _block_holds_yield(frame: FrameType) -> bool:
    key = id(frame.f_code), frame.f_lasti
    verdict = _verdicts.get(key)
    if verdict is None:
        if len(_verdicts) >= _MOST_VERDICTS:
            _verdicts.clear()
        verdict = _verdicts[key] = _holds_yield(frame.f_code, frame.f_lasti), frame.f_code
    return verdict[0]


def serves_with_block(frame: FrameType) -> bool:
    """True of a generator under @contextmanager, whose yield stands for its user's block."""
    caller = frame.f_back
    return (
        caller is not None
        and caller.f_code.co_name in ("__enter__", "__aenter__")
        and caller.f_globals.get("__name__") == "contextlib"
    )


def _user_of(frame: FrameType) -> tuple[FrameType | None, bool]:
    """The frame for which this one enters a block, and whether a plain with statement does."""
    user, is_lexical = frame.f_back, True
    while user and user.f_code.co_name in _ENTERING:
        is_lexical = is_lexical and user.f_code.co_name == "__enter__"
        user = user.f_back
    return user, is_lexical


def _runner(frame: FrameType | None, is_lexical: bool) -> FrameType | None:
    if frame is None or not frame.f_code.co_flags & SUSPENDABLE_FLAGS:
        return None
    if is_lexical and not _block_holds_yield(frame):
        return None
    return _runner(*_user_of(frame)) if serves_with_block(frame) else frame


def find_runner(frame: FrameType) -> FrameType | Literal[False] | None:
    """The frame that can be suspended in the block. False if that statement never has one.

    Event.__enter__ calls this, with the generator or coroutine that the block belongs to.
    """
    inner: FrameType | None = sys._getframe(1)
    while inner and inner is not frame and inner.f_code.co_name == "__enter__":
        inner = inner.f_back
    if inner is frame and not _block_holds_yield(frame):
        return False
    return _runner(frame, False)
