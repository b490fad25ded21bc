"""A frame laid out as header rows and body rows of formatted cells."""

import math
from collections.abc import Callable, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from playfair.errors import PlayfairError, suggest
from playfair.model.plain import PlainFrame, label_from_plain
from playfair.rendering.showing import cell_marks
from playfair.rendering.showing.cell_marks import Extras
from playfair.rendering.showing.columns import (
    P_VALUE_COLUMN,
    ChosenFormat,
    Format,
    finite_numbers,
    suited_format,
)
from playfair.rendering.showing.sparklines import Sparkline, sparkline
from playfair.rendering.templating.frames import Frame, Series
from playfair.rendering.templating.values import Fields, decode, encode_frame
from playfair.rendering.tokens import UNSHOWABLE
from playfair.wording.formats import Formats
from playfair.wording.rounding import PValue, is_number

MOST_ROWS, MOST_CELLS = 50_000, 1_000_000
MISSING = "–"
TEST_COLUMNS = ("estimate", "ci_low", "ci_high", "p_value", "n")
MODEL_COLUMNS = ("estimate", "std_error", "odds_ratio", "ci_low", "ci_high", "p_value")


class Cell(NamedTuple):
    text: str
    span: int = 1
    is_number: bool = False
    shade: int | None = None  # from -9 to 9
    bar: tuple[float, float] | None = None  # its start and end, from 0 to 100
    rank: int | None = None  # in its column, if readers can sort by it
    sparkline: Sparkline | None = None


Row = tuple[list[Cell], list[Cell]]  # its labels, then its values


class Grid(Struct, frozen=True):
    head: list[list[Cell]]
    rows: list[Row]
    totals: Row | None = None
    is_sortable: bool = False


def as_frame(value: Any, columns: list[Any] | None = None, index: bool = True) -> Frame:
    """Just what a table shows of a frame, a series, a dict, or a list of records."""
    frame = _to_frame(value, with_all_fields=columns is not None)
    check_columns(columns or (), frame.columns)
    plain = encode_frame(frame[columns] if columns else frame)
    rows, width = len(frame), len(plain["columns"])
    if rows > MOST_ROWS or rows * width > MOST_CELLS:
        raise PlayfairError(
            f"this table has {rows:,} rows of {width} columns, "
            f"and the limit is {MOST_ROWS:,} rows or {MOST_CELLS:,} cells",
            hint="Summarise it in the analysis.",
        )
    shown: Frame = decode(plain if index else plain | {"index": None, "index_names": [None]})
    return shown


def check_columns(names: Any, columns: list[Any]) -> None:
    for name in names:
        if name not in columns:
            raise PlayfairError(f'this table has no column "{name}"', hint=suggest(name, columns))


def columns_named(given: Any, frame: Frame, suits: Callable[[str, list[Any]], bool]) -> list[Any]:
    """From one column, a list of them, or `true` for all that suit."""
    if given is True:
        return [name for name in frame.columns if suits(title_of(name), frame[name].values)]
    names = (
        [given]
        if isinstance(given, str) or (given is not False and given in frame.columns)
        else list(given or ())
    )
    check_columns(names, frame.columns)
    return names


def totals_named(given: Any, frame: Frame, chosen: Mapping[Any, ChosenFormat]) -> dict[Any, Any]:
    """How each column is totalled. `true` sums the columns whose sum means something."""
    names = columns_named(given, frame, cell_marks.is_additive)
    if given is True:
        names = [
            n for n in names if n not in chosen or chosen[n].name not in ("percent", "p_value")
        ]
    return dict(given) if isinstance(given, Mapping) else dict.fromkeys(names, "sum")


def _to_frame(value: Any, with_all_fields: bool) -> Frame:
    if isinstance(value, Frame | Series):
        return value if isinstance(value, Frame) else value.to_frame()
    if isinstance(value, Fields) and isinstance(value.get("coefficients"), Frame):
        return _model_rows(value, with_all_fields)
    if isinstance(value, Fields) and value.is_test:
        value = _test_rows(value)
    if not isinstance(value, Mapping | list | tuple):
        raise PlayfairError(
            "table() shows a DataFrame, a Series, a dict or a list of records",
            hint="Print a single value with {{ }}.",
        )
    labels = list(value) if isinstance(value, Mapping) else None
    rows = list(value.values()) if isinstance(value, Mapping) else list(value)
    if labels and all(isinstance(row, list) and len(row) == len(rows[0]) for row in rows):
        return Frame(rows, labels)
    if not rows or not all(isinstance(row, Mapping) for row in rows):
        return Frame([rows], [""], labels)
    columns = list(dict.fromkeys(name for row in rows for name in row))
    if all(isinstance(row, Fields) and "ci_low" in row and row.is_test for row in rows):
        labels = labels or [row.get("label") or row.get("method") for row in rows]
        if not with_all_fields:
            columns = [c for c in TEST_COLUMNS if any(row.get(c) is not None for row in rows)]
            if any(row.get("estimate") is None for row in rows):  # such as a chi-squared test
                columns.insert(0, "effect_size")
    return Frame([[row.get(name) for row in rows] for name in columns], columns, labels)


def _model_rows(model: Fields, with_all_fields: bool) -> Frame:
    """A fitted model's coefficients, under readable terms."""
    plain, words = encode_frame(model["coefficients"]), model.get("labels") or {}
    plain["index"] = plain["index"] and [
        [*term[:-1], words.get(term[-1], term[-1])]
        if isinstance(term, list)
        else words.get(term, term)
        for term in plain["index"]
    ]
    frame: Frame = decode(plain | {"index_names": [None] * len(plain["index_names"])})
    return (
        frame
        if with_all_fields
        else frame[[c for c in MODEL_COLUMNS if c in frame] or frame.columns]
    )


def _test_rows(test: Fields) -> list[Any]:
    """SciPy gives a list for each field where it tested several columns, and matrices beside."""
    if "ci_low" in test:
        return [test]
    if _is_matrix(test["statistic"]):
        return [test]
    is_several = isinstance(test["statistic"], list)
    count = len(test["statistic"]) if is_several else 1
    fields = {
        name: field
        for name, field in test.items()
        if not isinstance(field, list) or (is_several and not _is_matrix(field))
    }
    return [
        {name: field[at] if isinstance(field, list) else field for name, field in fields.items()}
        for at in range(count)
    ]


def _is_matrix(value: object) -> bool:
    return isinstance(value, list | tuple) and any(isinstance(row, list | tuple) for row in value)


def lay_out(
    plain: PlainFrame,
    formats: Formats,
    chosen: Mapping[Any, ChosenFormat],
    labels: Mapping[Any, str],
    extras: Extras | None = None,
) -> Grid:
    """`chosen` has the author's formats, and `labels` the headers, by column."""
    extras = extras or Extras()
    columns = [label_from_plain(column) for column in plain["columns"]]
    laid = [
        _column(name, values, chosen.get(name), extras, formats)
        for name, values in zip(columns, decode(plain["values"]), strict=True)
    ]
    index = [_levels(label_from_plain(label)) for label in plain["index"] or ()]
    index_names = decode(plain["index_names"]) if index else []
    index_formats = [chosen[n].among([]) if n in chosen else None for n in index_names]

    def name(label: Any) -> str:
        return "" if label is None else labels.get(label) or _label(label, formats)

    def row_label(level: int, label: Any) -> str:
        own = index_formats[level]
        return own(label) if own and label is not None else _label(label, formats)

    is_numeric = [any(cell.is_number for cell in cells) for cells, _ in laid]
    head = _head([_levels(labels.get(c, c)) for c in columns], index_names, is_numeric, name)
    rows = [list(row) for row in zip(*(cells for cells, _ in laid), strict=True)]
    rows = rows or [[] for _ in index]
    write_stubs = _separate_stubs if extras.is_sortable else _stubs
    stubs = write_stubs(index, row_label) if index else [[] for _ in rows]
    totals = _totals([total for _, total in laid], len(index_names), extras.total_label)
    body = list(zip(stubs, rows, strict=True))
    return Grid(head, body, totals if extras.totals else None, extras.is_sortable)


def with_text(grid: Grid, columns: list[list[str]]) -> Grid:
    """The same grid, with these words in its cells."""
    rows = [
        (labels, [c._replace(text=text or MISSING) for c, text in zip(cells, texts, strict=True)])
        for (labels, cells), texts in zip(grid.rows, zip(*columns, strict=True), strict=True)
    ]
    return replace(grid, rows=rows)


def title_of(column: Any) -> str:
    return str(_levels(column)[-1])


def _totals(cells: list[Cell], label_count: int, label: str) -> Row:
    """The row's name stands under the rows' labels, or else in its first cell."""
    if label_count:
        return [Cell(label), *[Cell("")] * (label_count - 1)], cells
    if cells and cells[0].text:
        return [], [cells[0]._replace(text=f"{label}: {cells[0].text}"), *cells[1:]]
    return [Cell(label)], cells[1:]


def _levels(label: Any) -> tuple[Any, ...]:
    return label if isinstance(label, tuple) else (label,)


def _label(value: Any, formats: Formats) -> str:
    if isinstance(value, float) and math.isfinite(value):
        return formats.in_full(int(value) if value.is_integer() else value)
    return _cell(value, formats.text, formats)


def _head(
    columns: list[tuple[Any, ...]], index_names: list[Any], is_numeric: list[bool], name: Format
) -> list[list[Cell]]:
    depth = max(map(len, columns), default=1)
    padded = [(None,) * (depth - len(column)) + column for column in columns]
    head = []
    for level in range(depth - 1):
        groups = groupby(column[: level + 1] for column in padded)
        spans = [Cell(name(key[-1]), len(list(group))) for key, group in groups]
        head.append([Cell("")] * len(index_names) + spans)
    last = [Cell(name(c[-1]), 1, numeric) for c, numeric in zip(padded, is_numeric, strict=True)]
    head.append([Cell(name(label)) for label in index_names] + last)
    return [row for row in head if any(cell.text for cell in row)]


def _stubs(index: list[tuple[Any, ...]], text: Callable[[int, Any], str]) -> list[list[Cell]]:
    """Row labels, where an outer level is written once for its run of rows."""
    stubs: list[list[Cell]] = [[] for _ in index]
    for level in range(len(index[0]) - 1):
        start = 0
        for key, group in groupby(label[: level + 1] for label in index):
            span = len(list(group))
            stubs[start].append(Cell(text(level, key[-1]), span))
            start += span
    for stub, label in zip(stubs, index, strict=True):
        stub.append(Cell(text(len(label) - 1, label[-1])))
    return stubs


def _separate_stubs(
    index: list[tuple[Any, ...]], text: Callable[[int, Any], str]
) -> list[list[Cell]]:
    """Repeat every label on every row, since sorting separates the rows of a group."""
    order = [cell_marks.ranks(list(level)) for level in zip(*index, strict=True)]
    return [
        [Cell(text(level, part), rank=order[level][row]) for level, part in enumerate(label)]
        for row, label in enumerate(index)
    ]


def _column(
    name: Any, values: list[Any], chosen: ChosenFormat | None, extras: Extras, formats: Formats
) -> tuple[list[Cell], Cell]:
    """Its cells, and its cell in the row of totals."""
    if name in extras.sparklines:
        return _sparklines(name, values, chosen, extras, formats), Cell("")
    if P_VALUE_COLUMN.search(title_of(name)):
        values = [PValue(value) if type(value) is float else value for value in values]
    has_total = name in extras.totals
    total = cell_marks.total(name, extras.totals[name], values) if has_total else None
    every = [*values, total] if has_total else values
    format = chosen.among(every) if chosen else suited_format(title_of(name), values, formats)
    present = [value for value in values if value is not None]
    is_numeric = bool(present) and all(map(is_number, present))
    if name in extras.shade or name in extras.bars:
        cell_marks.require_numbers(name, values)
    unmarked: Any = [None] * len(values)
    shades = cell_marks.shades(values) if name in extras.shade else unmarked
    bars = cell_marks.bars(values) if name in extras.bars else unmarked
    ranks = cell_marks.ranks(values) if extras.is_sortable else unmarked
    no_bar = (0.0, 0.0) if name in extras.bars else None  # It keeps the numbers in line.
    cells = [
        Cell(_cell(value, format, formats), 1, is_numeric, shade, bar or no_bar, rank)
        for value, shade, bar, rank in zip(values, shades, bars, ranks, strict=True)
    ]
    if not has_total:
        return cells, Cell("")
    if not chosen and any(number % 1 for number in finite_numbers([total])):
        format = suited_format(title_of(name), every, formats)  # A mean of counts has decimals.
    return cells, Cell(_cell(total, format, formats), 1, is_numeric, bar=no_bar)


def _sparklines(
    name: Any, runs: list[Any], chosen: ChosenFormat | None, extras: Extras, formats: Formats
) -> list[Cell]:
    """Such a column sorts by each line's last value."""
    if not all(run is None or isinstance(run, list) for run in runs):
        hint = "Give each row a list of numbers, as `.agg(list)` does."
        raise PlayfairError(f'the column "{name}" does not hold lists', hint=hint)
    format = chosen.among([]) if chosen else formats.number
    lines = [sparkline(run or [], format) for run in runs]
    lasts = [
        finite_numbers(run)[-1] if line else None for run, line in zip(runs, lines, strict=True)
    ]
    ranks = cell_marks.ranks(lasts) if extras.is_sortable else [None] * len(runs)
    return [
        Cell(f"{line.first} … {line.last}" if line else MISSING, rank=rank, sparkline=line)
        for line, rank in zip(lines, ranks, strict=True)
    ]


def _cell(value: Any, format: Format, formats: Formats) -> str:
    if value is None or value != value:
        return MISSING
    if isinstance(value, float) and math.isinf(value):
        return formats.infinity(value)
    if type(value) in (int, float):  # most cells
        return UNSHOWABLE.sub("", format(value))
    if isinstance(value, bool):
        return formats.text(value)
    if isinstance(value, Fields) and value.text:
        return value.printed(formats)
    if _is_matrix(value):
        return "; ".join(_cell(row, format, formats) for row in value)
    if isinstance(value, list | tuple):
        return ", ".join(_cell(item, format, formats) for item in value)
    if isinstance(value, Frame | Series | Mapping) or hasattr(value, "plain"):
        raise PlayfairError(
            "a table's cell cannot hold a table, a dict or a chart",
            hint="Show one part at a time, as in table(results.sales), or choose `columns`.",
        )
    return UNSHOWABLE.sub("", formats.retell(value) if isinstance(value, str) else format(value))
