"""What a comparison finds. `playfair diff --format json` prints these, field for field."""

import datetime as dt
import math
from typing import Literal, NamedTuple

from msgspec import Struct

from playfair.model.plain import Plain, is_plain_number, is_tagged
from playfair.model.site import label_of

Status = Literal["new", "changed", "gone"]


class Conclusion(Struct, frozen=True):
    kind: Literal["claim", "wording", "test"]
    subject: str  # a claim's words, the condition of an `if`, or a test's name
    old: str | None  # for a claim "holds", or None if it is new; for an `if` its words
    new: str
    evidence: str = ""
    place: str = ""  # "file:line"


class Change(Struct, frozen=True):
    name: str
    status: Status
    old: Plain = None
    new: Plain = None
    change: float | None = None  # new - old


class CellChange(Struct, frozen=True):
    row: str
    column: str
    old: Plain
    new: Plain
    change: float | None


class TableChange(Struct, frozen=True):
    name: str
    status: Status
    cells: list[CellChange] = []
    new_rows: list[str] = []
    gone_rows: list[str] = []
    new_columns: list[str] = []
    gone_columns: list[str] = []
    is_reordered: bool = False


class Picture(Struct, frozen=True):
    file: str  # its key in the cache, and its name under history/SLUG/_files/
    suffix: str
    alt: str


class ChartChange(Struct, frozen=True):
    name: str
    status: Status
    title: str
    old: Picture | None
    new: Picture | None


class Stretch(NamedTuple):
    old: str
    new: str
    # "value" is a result that moved, and "words" any other difference.
    kind: Literal["same", "value", "words"]


class SentenceChange(Struct, frozen=True):
    """One side is empty where a sentence was added or removed."""

    old: str
    new: str
    runs: list[Stretch]  # both sides, in step
    # Whether its values "stood", "moved" one for one, or were "replaced" by others.
    values: Literal["stood", "moved", "replaced"]


class PageDiff(Struct, frozen=True):
    slug: str
    address: str
    title: str
    status: Status | Literal["same", "frozen"]
    edition: dict[str, str] = {}
    revision: int | None = None  # the one that it is compared with
    revision_date: dt.date | None = None
    previous_issue: str | None = None  # or, for a new issue of a series, the page before it
    conclusions: list[Conclusion] = []
    numbers: list[Change] = []
    percentages: list[str] = []  # the numbers that it prints as such
    tables: list[TableChange] = []
    charts: list[ChartChange] = []
    parameters: list[Change] = []
    data_files: list[Change] = []
    sentences: list[SentenceChange] = []

    @property
    def label(self) -> str:
        return label_of(self.address)

    @property
    def since(self) -> str:
        return self.previous_issue or f"revision {self.revision} of {self.revision_date}"


def difference(old: Plain, new: Plain) -> float | None:
    before, after = number_in(old), number_in(new)
    if before is None or after is None:
        return None
    change = after - before
    return change if isinstance(change, int) or math.isfinite(change) else None


def number_in(value: Plain) -> float | None:
    if is_tagged(value) and value["$"] == "decimal":
        return float(value["value"])
    return value if is_plain_number(value) else None
