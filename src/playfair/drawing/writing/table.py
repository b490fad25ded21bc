"""The values that a chart draws, as a frame and as CSV."""

import csv
import datetime as dt
import io
import itertools
import json
import re
from collections.abc import Callable
from typing import NamedTuple

from msgspec.structs import replace

from playfair.drawing.specs import values
from playfair.drawing.specs.rows import columns_of
from playfair.drawing.specs.search import STRING, Spec, copied, groups, marks, properties
from playfair.drawing.specs.values import ShownValue
from playfair.errors import PlayfairError
from playfair.model.plain import PlainFrame, to_plain

MOST_ROWS_SHOWN = 1000
UNTITLED_COLUMN = "Note"

_FIELD = re.compile(rf"datum(?:\[(?:{STRING})\])+|^_panel_\w+")
_LEGEND_CHANNELS = ("fill", "stroke", "size", "shape", "opacity", "strokeDash", "strokeWidth")
_PLAIN_VALUE = re.compile(r"\(?(format|timeFormat|utcFormat|isValid)\(datum|_panel_")
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


class Cell(NamedTuple):
    exact: object
    text: str  # as a tooltip gives it


Row = dict[str, Cell]
EMPTY = Cell(None, "")


class DrawnValues(NamedTuple):
    columns: list[str]
    rows: list[Row]

    def as_frame(self) -> PlainFrame:
        return {
            "$": "frame",
            "column_names": [None],
            "index_names": [None],
            "columns": [*self.columns],
            "index": None,
            "values": [[to_plain(cell.exact) for cell in column] for column in self._shown()],
        }

    def as_text(self) -> list[list[str]]:
        return [[cell.text for cell in column] for column in self._shown()]

    def as_csv(self) -> bytes:
        text = io.StringIO()
        lines = [[row.get(name, EMPTY).exact for name in self.columns] for row in self.rows]
        writer = csv.writer(text)
        writer.writerow(map(_escape_formula, self.columns))
        writer.writerows(map(_escape_formula, line) for line in lines)
        return text.getvalue().encode("utf-8-sig")  # Excel needs the BOM to read UTF-8

    def _shown(self) -> list[list[Cell]]:
        rows = self.rows[:MOST_ROWS_SHOWN]
        return [[row.get(name, EMPTY) for row in rows] for name in self.columns]


def drawn_values(
    vega: Spec, has_own_tooltips: bool, describe: Callable[[Spec], list[list[str]]]
) -> DrawnValues:
    """Only what a reader can get from the drawing: by a tooltip, a label, an axis or a legend."""
    vega = copied(vega)
    labelled = _labelled_scales(vega)
    labels: list[list[str]] = []
    for mark, path in marks(vega):
        shown = values.tooltip_entries(mark, path, has_own_tooltips)
        shown += values.drawn_entries(mark, path, labelled)
        if columns := _columns(
            shown and values.facet_entries(path) + shown, values.fields_seen(mark, path)
        ):
            texts = [text for pair in columns.values() for text in pair]
            values.describe_for_table(mark, len(labels), texts)
            labels.append(list(columns))
    if not labels:
        raise PlayfairError(
            "this chart shows no values to put in a table",
            hint="Give it axes or tooltips, or drop data=true.",
        )
    layers: list[list[Row]] = [[] for _ in labels]
    for number, *texts in describe(vega):
        cells = map(Cell, map(_parsed, texts[::2]), texts[1::2])
        layers[int(number)].append(dict(zip(labels[int(number)], cells, strict=True)))
    rows = _without_repeats(layers)
    return DrawnValues(columns_of(rows) or labels[0], rows)


def _labelled_scales(vega: Spec) -> set[str]:
    """Scales that an axis or a legend explains."""
    names = set()
    for group in (path[-1] for path in groups(vega)):
        names |= {axis["scale"] for axis in group.get("axes", []) if axis.get("labels", True)}
        for legend in group.get("legends", []):
            names |= {legend[channel] for channel in _LEGEND_CHANNELS if channel in legend}
    return names


def _columns(shown: list[ShownValue], fields_seen: set[str]) -> dict[str, tuple[str, str]]:
    """By heading, expressions for each exact value and for its text."""
    by_value: dict[str, ShownValue] = {}
    for value in shown:
        first = by_value.setdefault(exact := _exact(value, fields_seen), value)
        by_value[exact] = replace(first, label=first.label or value.label)
    columns: dict[str, tuple[str, str]] = {}
    for exact, value in by_value.items():
        name = value.label or UNTITLED_COLUMN
        names = itertools.chain([name], (f"{name} ({count})" for count in itertools.count(2)))
        columns[next(name for name in names if name not in columns)] = (exact, value.text)
    return columns


def _exact(value: ShownValue, fields_seen: set[str]) -> str:
    """An expression for a letter that tells the type, and then the value unrounded."""
    text = value.compiled
    fields = list(dict.fromkeys(_FIELD.findall(text)))
    if len(fields) == 2 and re.search(r'_end"\]\s*-\s*datum', text):  # a normalised stack
        return f"'n' + ({fields[0]} - {fields[1]})"
    is_date = re.search(r"(time|utc)Format\(", text)
    # A tooltip that gives only a date's year or month must not give away its day.
    is_vague = is_date and not (
        re.search(r"%-?[dejx]", text) or fields_seen & set(properties(text))
    )
    is_computed = len(fields) != 1 or not _PLAIN_VALUE.match(text) or "timeUnitSpecifier" in text
    if is_vague or is_computed:
        return f"'t' + ({text})"
    field = fields[0]
    date = f"'d' + timeFormat({field}, '%Y-%m-%dT%H:%M:%S.%L')"
    other = f"(isNumber({field}) || isBoolean({field}) ? 'n' : 't') + {field}"
    return (
        f"(!isValid({field}) ? '' : {'true' if is_date else f'isDate({field})'} ? {date} : {other})"
    )


def _parsed(cell: str) -> object:
    kind, text = cell[:1], cell[1:]
    if kind == "n":
        number = json.loads(text)
        return float(f"{number:.14g}") if isinstance(number, float) else number
    if kind == "d":
        moment = dt.datetime.fromisoformat(text)
        return moment if moment.time() != dt.time() else moment.date()
    return text if kind else None


def _without_repeats(layers: list[list[Row]]) -> list[Row]:
    """Leave out a layer's rows that another already shows, like the points on a line."""
    rows: list[Row] = []
    for layer in sorted(filter(None, layers), key=lambda layer: (-len(layer), -len(layer[0]))):
        shown = {tuple(row.get(name, EMPTY).exact for name in layer[0]) for row in rows}
        rows += [row for row in layer if tuple(cell.exact for cell in row.values()) not in shown]
    return rows


def _escape_formula(cell: object) -> object:
    """Escape text that starts like a formula, which a spreadsheet would run."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell
