"""A headline number, with its change since an earlier period."""

from collections.abc import Callable
from typing import Any, Literal

from msgspec import Struct

from playfair.errors import PlayfairError
from playfair.rendering.showing.sparklines import Sparkline
from playfair.wording.formats import Formats, percent_decimals
from playfair.wording.phrases import phrase, say
from playfair.wording.rounding import decimals_needed, exact, rounded

Direction = Literal["up", "down", "level"]


class KpiChange(Struct, frozen=True):
    text: str  # "+4.2%"
    against: str  # "May"
    direction: Direction
    verdict: Literal["good", "bad", "neutral"]


class Kpi(Struct, frozen=True):
    label: str
    value: str
    change: KpiChange | None
    trend: Sparkline | None


def change_between(
    value: Any, previous: Any, format: Callable[[Any], str], is_share: bool, formats: Formats
) -> tuple[str, Direction]:
    """A share moves by points. Anything else moves by a percentage, given a base above zero."""
    base = exact(previous)
    step = exact(value) - base
    if abs(step) <= abs(base) / 10**12:
        return say(phrase("no change"), formats), "level"
    if is_share:
        points = 100 * step
        digits = max(1, decimals_needed(points, 1))
        size = formats.number(rounded(points, digits), digits, sign=True)
        text = say(phrase("{size} points", size=size), formats)
    elif base > 0 and value >= 0:
        text = formats.percent(
            step / base, max(1, min(2, percent_decimals(step / base))), sign=True
        )
    else:
        text = (formats.plus if step > 0 else formats.minus) + format(abs(step))
    return text, "up" if step > 0 else "down"


def verdict_on(direction: Direction, good: object) -> Literal["good", "bad", "neutral"]:
    if good not in ("up", "down", None):
        raise PlayfairError(f'good cannot be "{good}"', hint='It is "up", "down" or none.')
    if good is None or direction == "level":
        return "neutral"
    return "good" if direction == good else "bad"
