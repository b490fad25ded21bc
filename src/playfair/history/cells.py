"""Comparing two tables, row by row, wherever each row now stands."""

import json
from collections import Counter
from itertools import zip_longest

from msgspec import Struct

from playfair.document.figures import figures_in
from playfair.history.changes import CellChange, TableChange, difference
from playfair.history.naming import as_text
from playfair.history.sameness import is_same
from playfair.model.plain import Plain, is_tagged

TABLE_KINDS = ("frame", "series", "html_table")


class ComparedTable(Struct, frozen=True):
    columns: dict[str, list[Plain]]
    index: list[Plain] | None

    def __len__(self) -> int:
        return len(self.index or next(iter(self.columns.values()), ()))


def compare_tables(name: str, old_plain: Plain, new_plain: Plain) -> TableChange:
    old, new = _table(old_plain), _table(new_plain)
    shared = [column for column in new.columns if column in old.columns]
    old_rows, new_rows = _row_names(old, new, shared)
    kept = [row for row in new_rows if row in old_rows]
    pairs = (
        (row, column, old.columns[column][old_rows[row]], new.columns[column][new_rows[row]])
        for row in kept
        for column in shared
    )
    return TableChange(
        name=name,
        status="changed",
        cells=[CellChange(*p, difference(*p[2:])) for p in pairs if not is_same(*p[2:])],
        new_rows=[row for row in new_rows if row not in old_rows],
        gone_rows=[row for row in old_rows if row not in new_rows],
        new_columns=[column for column in new.columns if column not in old.columns],
        gone_columns=[column for column in old.columns if column not in new.columns],
        is_reordered=kept != [row for row in old_rows if row in new_rows],
    )


def _table(plain: Plain) -> ComparedTable:
    assert is_tagged(plain)
    if plain["$"] == "series":
        name = "value" if plain["name"] is None else as_text(plain["name"])
        return ComparedTable({name: plain["values"]}, plain["index"])
    if plain["$"] == "frame":
        names = [as_text(column) or "value" for column in plain["columns"]]
        return ComparedTable(
            dict(zip(_distinct(names), plain["values"], strict=True)), plain["index"]
        )
    assert plain["$"] == "html_table"
    tables = figures_in(plain["html"])
    head = [row for table in tables for row in table.head]
    columns = list(zip_longest(*(row for table in tables for row in table.rows), fillvalue=""))
    # Under spanning headers, no one row names every column.
    names = next((row for row in head if len(row) == len(columns)), [""] * len(columns))
    names = [name or f"column {number}" for number, name in enumerate(names, 1)]
    return ComparedTable(dict(zip(_distinct(names), map(list, columns), strict=True)), None)


def _row_names(old: ComparedTable, new: ComparedTable, shared: list[str]) -> list[dict[str, int]]:
    """For each table, its rows' positions by a name that identifies a row in both."""
    labels: list[list[str]]
    if old.index is not None and new.index is not None:
        labels = [list(map(as_text, table.index or ())) for table in (old, new)]
    elif key := _key_columns(old, new, shared):
        labels = [[as_text(list(row)) for row in _rows(table, key)] for table in (old, new)]
    else:
        labels = [[f"row {n + 1}" for n in range(len(table))] for table in (old, new)]
    return [{name: at for at, name in enumerate(_distinct(side))} for side in labels]


def _key_columns(old: ComparedTable, new: ComparedTable, shared: list[str]) -> list[str]:
    """The fewest leading columns of names, dates or whole numbers that tell the rows apart."""

    def is_label(column: str) -> bool:
        cells = (*old.columns[column], *new.columns[column])
        # Whole numbers can name a row only in the first column, as a year or a rank does.
        if column == shared[0]:
            return not any(isinstance(cell, float) and not cell.is_integer() for cell in cells)
        return not any(isinstance(cell, int | float) for cell in cells)

    labels = list(filter(is_label, shared))
    texts = [c for c in labels if not any(isinstance(v, int | float) for v in new.columns[c])]
    candidates = [texts[:n] for n in range(1, len(texts) + 1)]
    if labels != texts and len(shared) > 1:  # A lone column of numbers holds values.
        candidates.append(labels)
    for key in candidates:
        was, now = ({json.dumps(row) for row in _rows(table, key)} for table in (old, new))
        if (len(was), len(now)) == (len(old), len(new)) and (was & now or key[0] in texts):
            return key
    return texts[:1]


def _rows(table: ComparedTable, columns: list[str]) -> list[tuple[Plain, ...]]:
    return list(zip(*(table.columns[column] for column in columns), strict=True))


def _distinct(names: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name} (#{seen[name]})")
    return distinct
