"""A diff as people read it: short lines and small tables of text, for any format to lay out."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct

from playfair.base.report import counted, first_few
from playfair.history.changes import CellChange, Change, Conclusion, PageDiff, Status, TableChange
from playfair.history.naming import SIGNIFICANT_DIGITS, YEARS, as_text, told_apart
from playfair.history.sameness import is_same
from playfair.model.plain import Plain, is_plain_number
from playfair.wording.formats import NAMING_WORD

LONGEST_VALUE = 80
# To give the change in a rate as a percentage of that rate only confuses.
RATE_WORD = re.compile(r"(^|[\W_])(growth|rate|share|change|pct|percent|yoy|mom)([\W_]|$)|%", re.I)
VALUE_HEAD = ["Old", "New", "Change"]


class Room(NamedTuple):
    """The most that is shown."""

    numbers: int  # for a page
    cells: int  # for a table
    pages: int  # for a post
    conclusions: int


class Section(Struct, frozen=True):
    kind: str
    title: str
    lines: list[str] = []
    head: list[str] = []  # ends with VALUE_HEAD
    rows: list[list[str]] = []
    left_out: int = 0


def headline(diffs: list[PageDiff]) -> str:
    counts = Counter[str](diff.status for diff in diffs)
    parts = [
        f"{counts[s]:,} {s}" for s in ("changed", "new", "gone", "same", "frozen") if counts[s]
    ]
    if not any(diff.conclusions or diff.status in ("changed", "new", "gone") for diff in diffs):
        return "No results differ from the last revisions." if diffs else "No post to compare."
    if len(counts) == 1 and not counts["same"]:
        return f"{counted(len(diffs), 'page')} {diffs[0].status}."
    return f"{counted(len(diffs), 'page')}: {', '.join(parts).replace('same', 'unchanged')}."


def remarks(diffs: list[PageDiff]) -> Iterator[tuple[str, str]]:
    """What has no details to show: pages that come and go, and new data with the old results."""
    groups: dict[tuple[str, str], list[PageDiff]] = {}
    for diff in diffs:
        if diff.status in ("new", "gone") or (diff.status == "same" and diff.data_files):
            groups.setdefault((diff.slug, diff.status), []).append(diff)
    for slug in dict.fromkeys(diff.slug for diff in diffs if diff.previous_issue):
        if added := [d for d in groups[slug, "new"] if not d.previous_issue]:
            names = [", ".join(page.edition.values()) for page in added]
            yield "New", f"{slug}: {counted(len(names), 'edition')}: {_names(names)}"
    issues: dict[str, list[str]] = {}
    for (slug, status), pages in groups.items():
        series, _, issue = slug.partition("/")
        if issue and status == "new" and not pages[0].edition:
            issues.setdefault(series, []).append(issue)
            continue
        editions = [", ".join(page.edition.values()) for page in pages if page.edition]
        if status == "same":
            files = list(dict.fromkeys(file.name for page in pages for file in page.data_files))
            where = f" in {_names(editions)}" if len(editions) == len(pages) else ""
            yield "Same", f"{slug}: the results stand{where}, though {_names(files)} changed"
        elif len(editions) == len(pages):
            yield status.title(), f"{slug}: {counted(len(editions), 'edition')}: {_names(editions)}"
        elif status == "new":
            more = f", nor {counted(len(editions), 'edition')} of it" if editions else ""
            yield "New", f"{slug}: no revision records this post yet{more}"
        else:
            yield "Gone", f"{slug}: history/{slug}/ has revisions, but the post is not published"
    for series, names in issues.items():
        yield (
            "New",
            f"{series}: {counted(len(names), 'issue')} to accept: {_names(names)}",
        )


def verdict(conclusion: Conclusion, page: str = "") -> tuple[str, str, str]:
    """A label, what happened, and the evidence."""
    c = conclusion
    evidence = f"in {page}, {c.evidence}" if page else c.evidence
    if c.kind == "claim":
        return "Claim broke" if c.old else "Claim is false", f"“{c.subject}”", evidence
    if c.kind == "test":
        state = "became" if c.new == "significant" else "is no longer"
        return "Test flipped", f"{c.subject} {state} significant", evidence
    old, new = (f"“{_clipped(words, 160)}”" if words else "nothing" for words in (c.old, c.new))
    return "Wording switched", f"{old} is now {new}", f"if {c.subject}"


def sections(diff: PageDiff, room: Room) -> Iterator[Section]:
    yield from _values("numbers", "Numbers", diff.numbers, room.numbers, diff.percentages)
    yield from (_table(table, room.cells) for table in diff.tables)
    charts = [f"{c.name} (“{c.title}”)" if c.title else c.name for c in diff.charts]
    yield from _listed("charts", "Charts", charts, [c.status for c in diff.charts], room.cells)
    yield from _values("parameters", "Parameters", diff.parameters, room.numbers, [])
    files, statuses = [f.name for f in diff.data_files], [f.status for f in diff.data_files]
    yield from _listed("data", "Data files", files, statuses, room.cells)


def _listed(
    kind: str, title: str, names: list[str], statuses: list[Status], most: int
) -> Iterator[Section]:
    lines = [f"{name}: {status}" for name, status in zip(names, statuses, strict=True)]
    if shown := lines[: max(most, 1)]:
        yield Section(kind, title, shown, left_out=len(lines) - len(shown))


def _values(
    kind: str, title: str, changes: list[Change], most: int, percentages: list[str]
) -> Iterator[Section]:
    rows = [
        [_clipped(change.name), *_value_row(change, change.name in percentages)]
        for change in changes[:most]
    ]
    if rows:
        yield Section(kind, title, [], ["Name", *VALUE_HEAD], rows, len(changes) - len(rows))


def _value_row(change: Change, is_percentage: bool) -> list[str]:
    if change.status == "changed":
        name = "%" if is_percentage else change.name
        return _old_and_new(name, change.old, change.new, change.change)
    old, new = (_clipped(as_text(value, SIGNIFICANT_DIGITS)) for value in (change.old, change.new))
    return ["–", new, "new"] if change.status == "new" else [old, "–", "gone"]


def _old_and_new(name: str, old: Plain, new: Plain, change: float | None) -> list[str]:
    if isinstance(old, list) and isinstance(new, list) and max(len(old), len(new)) > 3:
        return [*_first_difference(old, new), ""]
    step = "" if change is None else as_text(change, SIGNIFICANT_DIGITS)
    if change and change > 0:
        step = f"+{step}"
    base = old if is_plain_number(old) and not NAMING_WORD.search(name.replace(".", " ")) else 0
    is_amount = change and min(base, base + change) >= 1 and not RATE_WORD.search(name)
    is_year = all(type(value) is int and value in YEARS for value in (old, new))
    if change and is_amount and not is_year and 0.0005 <= abs(change / base) < 10:
        step += f" ({change / base:+,.1%})"
    return [*map(_clipped, told_apart(old, new)), step]


def _first_difference(old: list[Plain], new: list[Plain]) -> Iterator[str]:
    """Of two long lists, such as a sparkline's, the first items that differ."""
    pairs = enumerate(zip(old, new, strict=False))
    at = next((at for at, pair in pairs if not is_same(*pair)), min(len(old), len(new)) - 1)
    for items in (old, new):
        shown = [as_text(item, SIGNIFICANT_DIGITS) for item in items[max(at, 0) : at + 2]]
        yield _clipped(", ".join(["…"] * (at > 0) + shown + ["…"] * (at + 2 < len(items))))


def _table(table: TableChange, most: int) -> Section:
    named = {
        "New rows": table.new_rows,
        "Rows gone": table.gone_rows,
        "New columns": table.new_columns,
        "Columns gone": table.gone_columns,
    }
    lines = [f"{label}: {_names(names)}" for label, names in named.items() if names]
    if table.is_reordered:
        lines.append("The rows are in another order")
    if not lines and not table.cells:
        others = {
            "new": "New",
            "gone": "Gone",
            "changed": "Its cells are the same, but not its form",
        }
        lines = [others[table.status]]
    rows = [
        [_clipped(c.row), _clipped(c.column), *_old_and_new(c.column, c.old, c.new, c.change)]
        for c in table.cells[:most]
    ]
    if len(rows) < len(table.cells):
        lines += _by_column(table.cells)[: max(most, 1)]
    head = ["Row", "Column", *VALUE_HEAD]
    return Section("table", f"Table {table.name}", lines, head, rows, len(table.cells) - len(rows))


def _by_column(cells: list[CellChange]) -> list[str]:
    """How far each column moved, since the first few cells may be nothing like the rest."""
    columns: dict[str, list[CellChange]] = {}
    for cell in cells:
        columns.setdefault(cell.column, []).append(cell)
    lines = []
    for name, changed in columns.items():
        line = f"Column {_clipped(name)}: {counted(len(changed), 'cell')} changed"
        if numbers := [cell for cell in changed if cell.change]:
            most = max(numbers, key=lambda cell: abs(cell.change or 0))
            step = _old_and_new(name, most.old, most.new, most.change)[-1]
            line += f", most in {_clipped(most.row)}, by {step}"
        lines.append(line)
    return lines


def _names(names: list[str]) -> str:
    return first_few(list(map(_clipped, names)))


def _clipped(text: str, most: int = LONGEST_VALUE) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
