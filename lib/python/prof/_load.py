# SPDX-License-Identifier: MIT
"""Reading the JSON of prof-profile(5)."""

import functools
import os
from types import NoneType, UnionType
from typing import Any, NoReturn, TypeVar, get_args, get_origin

from ._profile import ROW_TYPES, Profile
from ._rows import Node, Row

R = TypeVar("R", bound=Row)

_WORDS = {
    NoneType: "null",
    bool: "true or false",
    dict: "an object",
    float: "a number",
    int: "a whole number",
    list: "an array",
    str: "a string",
}
_SIGNED = {"memory_growth_bytes"}


class _Metadata(Row):
    key: str
    value: str


@functools.cache
def _json_types(annotation: Any) -> tuple[Any, ...]:
    choices = get_args(annotation) if isinstance(annotation, UnionType) else (annotation,)
    return tuple(get_origin(choice) or choice for choice in choices)


def _checked(value: Any, annotation: Any, where: str, key: str) -> Any:
    kinds = _json_types(annotation)
    if int in kinds and type(value) is float and value.is_integer():
        value = int(value)
    if type(value) not in kinds and not (type(value) is int and float in kinds):
        wanted = " or ".join(_WORDS[kind] for kind in kinds)
        raise ValueError(f"{where}{key} must be {wanted}, not {value!r:.40}")
    if type(value) in (int, float) and not (0 <= value < float("inf") or key in _SIGNED):
        raise ValueError(f"{where}{key} is out of range: {value!r:.40}")
    if annotation == list[str] and not all(isinstance(item, str) for item in value):
        raise ValueError(f"{where}{key} must hold only strings")
    return value


def _row(kind: type[R], members: Any, where: str) -> R:
    if not isinstance(members, dict):
        raise ValueError(f"{where[:-1]} must be an object")
    # A later release may add a key with the name of a method.
    members = {k: v for k, v in members.items() if not callable(getattr(kind, k, None))}
    for key, annotation in kind._declared().items():
        if key in members:
            members[key] = _checked(members[key], annotation, where, key)
        elif not hasattr(kind, key):
            raise ValueError(f"{where}{key} is missing")
        if annotation in (str, str | None) and f"{key}_hex" in members:
            try:
                original = bytes.fromhex(members.pop(f"{key}_hex"))
            except (TypeError, ValueError):
                raise ValueError(f"{where}{key}_hex must be hexadecimal digits") from None
            members[key] = original.decode(errors="surrogateescape")
    return kind(**members)


def _rows(kind: type[R], document: dict[str, Any], key: str) -> list[R]:
    items = _checked(document.get(key, []), list, "", key)
    return [_row(kind, item, f"{key}[{position}].") for position, item in enumerate(items)]


def _add_paths(tree: list[Node]) -> None:
    for position, node in enumerate(tree):
        if node.parent is not None and node.parent >= position:
            raise ValueError(f"tree[{position}].parent must be an earlier position")
        node.path = (*(() if node.parent is None else tree[node.parent].path), node.name)


def _profile(document: Any) -> Profile:
    if not isinstance(document, dict) or document.get("format") != "prof":
        raise ValueError('it is not a profile, as it has no "format": "prof"')
    if document.get("version") != 1:
        version = document.get("version")
        raise ValueError(f"it has format version {version!r}, and this prof reads version 1")
    for key in ("stages", "events", "tree"):
        if key not in document:
            raise ValueError(f"{key} is missing")
    tables: dict[str, Any] = {key: _rows(kind, document, key) for key, kind in ROW_TYPES.items()}
    tables["metadata"] = {row.key: row.value for row in _rows(_Metadata, document, "metadata")}
    _add_paths(tables["tree"])
    return _row(Profile, document | tables, "")


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    members: dict[str, Any] = {}
    for key, value in pairs:
        if key in members:
            raise ValueError(f"an object has the key {key!r} twice")
        members[key] = value
    return members


def _refuse_constant(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a number that JSON allows")


def _json_in(data: bytes) -> bytes:
    """An HTML report holds its profile in an element that no name can imitate or end."""
    import re

    if not re.match(rb"(\xef\xbb\xbf)?\s*<", data):
        return data
    found = re.search(rb'<script[^>]* id="profile-data"[^>]*>([^<]*)</script', data)
    if not found:
        raise ValueError("it is a page that holds no profile, or is cut short")
    return found[1]


def load(path: str | os.PathLike[str]) -> Profile:
    """Reads a JSON profile or an HTML report. A bad one gives a ValueError with the cause."""
    import json

    with open(os.fspath(path), "rb") as file:
        data = file.read()
    try:
        if not data.strip():
            raise ValueError("it is empty")
        return _profile(
            json.loads(_json_in(data), object_pairs_hook=_object, parse_constant=_refuse_constant)
        )
    except (json.JSONDecodeError, UnicodeDecodeError) as error:
        cause = f"it is not JSON, or is cut short ({error}); PROF_OUTPUT=run.json writes one"
    except RecursionError:
        cause = "it is nested too deeply"
    except ValueError as error:
        cause = str(error)
    raise ValueError(f"cannot load the profile {os.fspath(path)!r}: {cause}")
