# SPDX-License-Identifier: MIT
"""A stored profile, and its tables for pandas and for notebooks."""

from typing import TYPE_CHECKING, Any, Literal, get_args

from ._rows import EventRow, Finding, Hotspot, Node, Problem, Row, StageRow

if TYPE_CHECKING:
    import pandas

Table = Literal["events", "stages", "tree", "hotspots", "findings", "problems"]

ROW_TYPES: dict[str, type[Row]] = dict(
    zip(get_args(Table), (EventRow, StageRow, Node, Hotspot, Finding, Problem), strict=True)
)
_MOST_SHOWN = 40


def _cells(row: Row, defaults: dict[str, Any]) -> dict[str, Any]:
    """As in the CSV: flags are words, counters and ratios have columns, and arrays are left out."""
    cells = {}
    for key, value in (defaults | vars(row)).items():
        if key == "flags":
            cells[key] = " ".join(value)
        elif key in ("counters", "ratios") and isinstance(value, dict):
            cells |= {f"{key}.{name}": each for name, each in value.items()}
        elif not isinstance(value, list | dict):
            cells[key] = value
    return cells


def _seconds(time_s: float | None) -> str:
    if time_s is None:
        return "-"
    for unit, size in (("s", 1.0), ("ms", 1e-3), ("us", 1e-6)):
        if time_s >= size:
            return f"{time_s / size:,.2f} {unit}"
    return f"{time_s * 1e9:.0f} ns"


def _shown(row: EventRow) -> list[str]:
    wall_s = row.max_thread_s if row.wall_s is None else row.wall_s
    rate = f"{row.flops / wall_s / 1e9:.3g}" if row.flops and wall_s else ""
    times = map(_seconds, (row.wall_s, row.time_s, row.self_s))
    return [row.stage, row.name, f"{row.calls:,}", *times, rate, " ".join(row.flags)]


class Profile(Row):
    """What prof.load() gives."""

    ranks: int
    threads: int
    elapsed_s: float
    unfinished: bool = False
    totals: dict[str, Any]
    efficiency: dict[str, Any] | None = None
    metadata: dict[str, str]
    stages: list[StageRow]
    events: list[EventRow]
    tree: list[Node]
    hotspots: list[Hotspot]
    findings: list[Finding]
    problems: list[Problem]

    def event(self, name: str, stage: str | None = None) -> EventRow:
        """The row of an event. It needs the stage only if the event ran in several."""
        rows = [row for row in self.events if row.name == name and stage in (None, row.stage)]
        if not rows:
            where = "" if stage is None else f" in the stage {stage!r}"
            raise KeyError(f"there is no event {name!r}{where}")
        if len(rows) > 1:
            raise ValueError(f"{name!r} needs one of its stages: {[row.stage for row in rows]}")
        return rows[0]

    def to_pandas(self, table: Table = "events") -> "pandas.DataFrame":
        """One of the tables, with a column for each figure."""
        if table not in ROW_TYPES:
            raise ValueError(f"there is no table {table!r}; there are {', '.join(ROW_TYPES)}")
        try:
            import pandas
        except ImportError as error:
            raise ImportError("to_pandas() needs pandas: pip install pandas") from error

        keys = sorted(ROW_TYPES[table]._declared(), key=lambda key: key not in ("stage", "name"))
        defaults = {key: getattr(ROW_TYPES[table], key, None) for key in keys}
        cells = [_cells(row, defaults) for row in getattr(self, table)]
        return pandas.DataFrame(cells, columns=None if cells else keys)

    def _summary(self) -> str:
        counts = {"rank": self.ranks, "thread": self.threads, "event": len(self.events)}
        counts |= {"problem": len(self.problems)} if self.problems else {}
        words = (f"{count:,} {word}{'s' * (count != 1)}" for word, count in counts.items())
        title = "Unfinished profile" if self.unfinished else "Profile"
        command = self.metadata.get("command", "a run")
        return f"{title} of {command}: {_seconds(self.elapsed_s)}, {', '.join(words)}"

    def __repr__(self) -> str:
        return f"<{self._summary()}>"

    def _repr_html_(self) -> str:
        import html

        def tag(name: str, *texts: str) -> str:
            # A notebook would take what lies between dollar signs for mathematics.
            safe = (text.encode(errors="backslashreplace").decode() for text in texts)
            shown = (html.escape(text).replace("$", "<span>$</span>") for text in safe)
            return "".join(f"<{name}>{text}</{name}>" for text in shown)

        rows = sorted(self.events, key=lambda row: -(row.wall_s or row.max_thread_s))
        head = tag("th", "stage", "event", "calls", "wall", "time", "self", "Gflop/s", "flags")
        body = "".join(f"<tr>{tag('td', *_shown(row))}</tr>" for row in rows[:_MOST_SHOWN])
        notes = [f"({len(rows) - _MOST_SHOWN:,} more)"] if len(rows) > _MOST_SHOWN else []
        notes += [finding.text for finding in self.findings]
        notes += [f'{p.kind} "{p.name}": {p.message}' for p in self.problems[:_MOST_SHOWN]]
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
        return tag("p", self._summary()) + table + tag("p", *notes)
