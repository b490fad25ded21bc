"""What a table can add to a column: shading, bars, an order to sort by, and a total."""

import datetime as dt
import re
from collections.abc import Callable, Collection, Mapping
from statistics import mean, median
from typing import Any

from msgspec import Struct

from playfair.errors import PlayfairError
from playfair.rendering.showing.columns import P_VALUE_COLUMN, finite_numbers
from playfair.wording.formats import NAMING_WORD
from playfair.wording.rounding import is_missing, is_number

SHADES = 9
SUMMARIES: dict[str, Callable[[list[Any]], Any]] = {
    "sum": sum, "mean": mean, "median": median, "min": min, "max": max,
}  # fmt: skip
# A sum of such a column means nothing, so `totals=true` leaves it out.
NOT_ADDITIVE = re.compile(
    r"%|(^|[\W_])(average|avg|mean|median|min|max|std|rate|ratio|per|price|percent|pct|growth"
    r"|margin|rank|index)([\W_]|$)",
    re.I,
)


class Extras(Struct, frozen=True):
    """The columns that get each addition."""

    shade: Collection[Any] = ()
    bars: Collection[Any] = ()
    sparklines: Collection[Any] = ()
    totals: Mapping[Any, Any] = {}  # a name in SUMMARIES, or a value
    total_label: str = ""
    is_sortable: bool = False


def is_amount(title: str, values: list[Any]) -> bool:
    present = [value for value in values if not is_missing(value)]
    return bool(present) and all(map(is_number, present)) and not NAMING_WORD.search(title)


def is_additive(title: str, values: list[Any]) -> bool:
    is_rate = NOT_ADDITIVE.search(title) or P_VALUE_COLUMN.search(title)
    return is_amount(title, values) and not is_rate


def is_runs(title: str, values: list[Any]) -> bool:
    return any(isinstance(value, list) for value in values)


def shades(values: list[Any]) -> list[int | None]:
    """From 0 to 9 over the column's range. With values below zero, from -9 to 9 around zero."""
    numbers = finite_numbers(values)
    low, high = float(min(numbers, default=0)), float(max(numbers, default=0))
    start, span = (0.0, max(-low, high)) if low < 0 else (low, high - low)
    return _for_numbers(
        values, lambda number: round(SHADES * (number - start) / span) if span else 0
    )


def bars(values: list[Any]) -> list[tuple[float, float] | None]:
    """Where each bar starts and ends, from 0 to 100. All start at zero, so one may end before."""
    numbers = [0, *finite_numbers(values)]
    low, span = float(min(numbers)), float(max(numbers) - min(numbers)) or 1

    def place(number: float) -> float:
        return round(100 * (number - low) / span, 1)

    return _for_numbers(values, lambda number: (place(0), place(number)))


def ranks(values: list[Any]) -> list[int | None]:
    """For sorting numbers and dates, without telling more than the page prints."""
    present = [value for value in values if not is_missing(value)]
    kinds = (int, float, dt.date, dt.time, dt.timedelta)
    if not all(is_number(value) or isinstance(value, kinds) for value in present):
        return [None] * len(values)
    try:
        order = {value: rank for rank, value in enumerate(sorted(set(present)))}
    except TypeError:  # Dates among numbers have no order.
        return [None] * len(values)
    return [order.get(value) for value in values]


def total(name: Any, how: Any, values: list[Any]) -> Any:
    """Missing cells are left out, as in pandas."""
    if not isinstance(how, str):
        return how
    if how not in SUMMARIES:
        hint = f"Use {', '.join(SUMMARIES)}, or a number from the analysis."
        raise PlayfairError(f'"{how}" is not a kind of total', hint=hint)
    require_numbers(name, values)
    present = [value for value in values if not is_missing(value)]
    return SUMMARIES[how](present) if present else None


def require_numbers(name: Any, values: list[Any]) -> None:
    if not all(is_number(value) or is_missing(value) for value in values):
        raise PlayfairError(f'the column "{name}" holds something other than numbers')


def _for_numbers(values: list[Any], mark: Callable[[float], Any]) -> list[Any]:
    return [mark(float(value)) if finite_numbers([value]) else None for value in values]
