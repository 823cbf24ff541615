# SPDX-License-Identifier: MIT
import json
import pickle
import sys
from pathlib import Path
from typing import Any, cast

import pytest
from helpers import profile_now

import prof

STORED = sorted(Path(__file__).parents[1].glob("promise/stored/*/*.json"))
FIRST = Path(__file__).parents[1] / "promise/stored/0.1.0/profile.json"


@pytest.mark.parametrize("path", STORED)
def test_a_stored_profile_keeps_every_value(path: Path) -> None:
    document, profile = json.loads(path.read_bytes()), prof.load(path)
    for table in "stages", "events", "tree", "problems":
        for members, row in zip(document[table], getattr(profile, table), strict=True):
            for key, value in members.items():
                if not key.endswith("_hex") and f"{key}_hex" not in members:
                    assert getattr(row, key) == value
        assert len(profile.to_pandas(cast(Any, table))) == len(document[table])
    assert profile.elapsed_s == document["elapsed_s"]
    assert pickle.loads(pickle.dumps(profile)) == profile


def test_what_an_old_release_did_not_measure_is_none() -> None:
    profile = prof.load(FIRST)
    row = profile.event("switched")
    assert (row.wall_s, row.mpi_time_s, profile.hotspots, profile.efficiency) == (None, 0, [], None)
    frame = profile.to_pandas()
    assert list(frame.columns[:2]) == ["stage", "name"]
    assert frame.wall_s.isna().all()
    assert "counters.perf::PAGE-FAULTS" in frame
    assert list(profile.to_pandas("hotspots").samples) == []


def test_an_event_is_found_by_name_and_stage() -> None:
    with prof.event("x"), prof.stage("s"), prof.event("y"):
        prof.flops(1)
    with prof.event("y"):
        pass
    profile = profile_now()
    assert profile.event("y", "s").flops == 1
    with pytest.raises(ValueError, match="needs one of its stages"):
        profile.event("y")
    with pytest.raises(KeyError, match="no event 'x' in the stage 's'"):
        profile.event("x", "s")


def test_a_notebook_shows_names_as_text() -> None:
    with prof.event("<b>&\udcff"):
        pass
    page = profile_now()._repr_html_()
    assert "<tr><td>main</td><td>&lt;b&gt;&amp;\\udcff</td><td>1</td>" in page


def test_pandas_is_optional(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(sys.modules, "pandas", cast(Any, None))
    with pytest.raises(ImportError, match="needs pandas"):
        prof.load(FIRST).to_pandas()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_another_tool_saved_is_the_same(encoding: str) -> None:
    text = FIRST.read_text("utf-8").replace('"calls": 2,', '"calls": 2.0,')
    Path("saved.json").write_text(text, encoding, newline="\r\n")
    assert prof.load("saved.json") == prof.load(FIRST)


def test_a_report_gives_the_profile_that_it_holds() -> None:
    assert prof.load(FIRST.with_suffix(".html")) == prof.load(FIRST)


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (None, " ", "it is empty"),
        (None, "stage,name", "it is not JSON"),
        (None, "<title>Scaling</title>", "a page that holds no profile"),
        (None, "[1]", "not a profile"),
        (None, "[" * 100_000, "nested too deeply"),
        ("\n ]\n}", "", "cut short"),
        ('"version": 1', '"version": 2', "format version 2"),
        ('"events"', '"evens"', "events is missing"),
        ('"calls": 2,', '"calls": "2",', r"\]\.calls must be a whole number, not '2'"),
        ('"calls": 2,', '"calls": -2,', "calls is out of range"),
        ('"calls": 2,', '"calls": NaN,', "NaN is not a number"),
        ('"calls": 2,', '"calls": 2, "calls": 3,', "'calls' twice"),
        ('"calls": 2,', "", "calls is missing"),
        ('"parent": null', '"parent": 0', r"tree\[0\].parent must be an earlier"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_named_with_its_fault(old: str | None, new: str, words: str) -> None:
    Path("bad.json").write_text(FIRST.read_text("utf-8").replace(old, new) if old else new, "utf-8")
    with pytest.raises(ValueError, match=f"'bad.json': .*{words}"):
        prof.load("bad.json")
