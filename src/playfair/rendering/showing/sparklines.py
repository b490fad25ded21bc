"""A run of numbers as a line the size of a word."""

import math
from collections.abc import Callable
from typing import Any

from msgspec import Struct

from playfair.errors import PlayfairError
from playfair.rendering.templating.frames import Series
from playfair.wording.rounding import is_missing, is_number

MOST_POINTS = 200
Point = tuple[float, float]


class Sparkline(Struct, frozen=True):
    """Each point is from 0 to 100, across and down. A missing value breaks the line."""

    runs: list[list[Point]]
    first: str  # the first and last values, which stand for the line where it cannot be drawn
    last: str


def sparkline(values: Any, format: Callable[[Any], str]) -> Sparkline | None:
    """None if there are not two values to join."""
    if not isinstance(values, list | tuple | Series | dict):
        raise PlayfairError("a sparkline needs a list or a Series of numbers")
    values = list(values.values() if isinstance(values, dict) else values)
    known = [(at, value) for at, value in enumerate(values) if not is_missing(value)]
    if not all(is_number(value) and math.isfinite(value) for _, value in known):
        raise PlayfairError("a sparkline can hold only finite numbers and missing values")
    if len(known) < 2:
        return None
    low, high = (float(end(value for _, value in known)) for end in (min, max))

    def point(at: int, value: Any) -> Point:
        height = (float(value) - low) / (high - low) if high > low else 0.5
        return round(100 * at / (len(values) - 1), 1), round(100 * (1 - height), 1)

    runs: list[list[tuple[int, Any]]] = []
    for at, value in known:
        if not runs or runs[-1][-1][0] != at - 1:
            runs.append([])
        runs[-1].append((at, value))
    step = math.ceil(2 * len(values) / MOST_POINTS) if len(values) > MOST_POINTS else 1
    lines = [[point(*each) for each in _thinned(run, step)] for run in runs]
    return Sparkline(lines, format(known[0][1]), format(known[-1][1]))


def _thinned(run: list[tuple[int, Any]], step: int) -> list[tuple[int, Any]]:
    """The ends, and the lowest and highest of each stretch, so that no spike is lost."""
    kept = {run[0], run[-1]}
    for start in range(0, len(run), step):
        stretch = run[start : start + step]
        kept.update(end(stretch, key=lambda each: each[1]) for end in (min, max))
    return sorted(kept)
