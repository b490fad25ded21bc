"""Rewrites one of Vega's shapes in as few characters as will look the same."""

import functools
import html
import math
import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from msgspec import Struct

from playfair.base.text_width import FONT, FONT_SIZE
from playfair.drawing.engine.scene import font_size, position
from playfair.errors import PlayfairError

INHERITED = (
    *("fill", "fill-opacity", "stroke", "stroke-opacity", "stroke-width", "stroke-dasharray"),
    *("stroke-dashoffset", "stroke-linecap", "stroke-linejoin", "stroke-miterlimit"),
    *("font-family", "font-size", "font-style", "font-weight", "font-variant", "text-anchor"),
)
_DEFAULTS = {"font-family": FONT, "font-size": str(FONT_SIZE), "text-anchor": "start"}
_DEFAULTS |= {"font-weight": "normal", "stroke-width": "1", "opacity": "1"}
_DEFAULTS |= {"fill-opacity": "1", "stroke-opacity": "1"}

_DECIMAL = re.compile(r"-?\d+\.\d+(?:e-?\d+)?|-?\de-\d+")
_CIRCLE = re.compile(r"M([\d.]+),0A\1,\1,0,1,1,-\1,0A\1,\1,0,1,1,\1,0")
_POLYLINE = re.compile(r"M[-\d.,L]+Z?")
NUDGE = 1e-6  # so that noise cannot tip a coordinate that lies exactly between two roundings

Style = tuple[tuple[str, str], ...]


class Shape(Struct):
    tag: str
    geometry: str  # attributes, as they are written
    style: Style
    content: str = ""


def shape_of(element: Element) -> Shape | None:
    """None for a shape that cannot be seen and has no tooltip."""
    given, is_shown = element.attrib, is_seen(element)
    if not is_shown and "aria-label" not in given:
        return None
    style = style_of(element)
    if element.tag == "text":
        return _text(element, style) if is_shown else Shape("text", _place(element), ())
    if element.tag == "image":
        return _image(element, style)
    transform, outline = given.get("transform", ""), given.get("d", "")
    if element.tag == "line":
        x, y = position(element)
        end = (x + float(given["x2"]), y + float(given["y2"]))
        return Shape("path", f' d="{polyline([(x, y), end])}"', style)
    if "r" not in transform[10:] and (radius := radius_of(outline)):
        x, y = position(element)
        return Shape("circle", f' cx="{number(x)}" cy="{number(y)}" r="{radius}"', style)
    moved = f' transform="{rounded(transform)}"' if transform else ""
    return Shape("path", f'{moved} d="{_outline(outline)}"', style)


def is_seen(element: Element) -> bool:
    given = element.attrib
    if element.tag == "text" and not (font_size(element) > 0 and any(element.itertext())):
        return False
    has_paint = "fill" in given or "stroke" in given or element.tag == "image"
    return has_paint and given.get("opacity") != "0" and given.get("display") != "none"


def style_of(element: Element) -> Style:
    return _style(tuple(pair for pair in element.items() if pair[0] in _STYLES))


def shared_style(styles: set[Style]) -> Style:
    """What a group can set once for shapes of all these styles."""
    inherited = (pair for pair in min(styles, default=()) if pair[0] in INHERITED)
    return tuple(pair for pair in inherited if all(pair in style for style in styles))


def number(value: float, digits: int = 1) -> str:
    return f"{round(value + NUDGE, digits) + 0:g}"


def rounded(text: str, digits: int = 1) -> str:
    return html.escape(_DECIMAL.sub(lambda found: number(float(found[0]), digits), text))


def polyline(points: Iterable[tuple[float, float]], joint: str = " ", digits: int = 1) -> str:
    """Path data of relative steps, which compress well."""
    unit, steps, last_x, last_y = 10**digits, [], 0, 0
    for x, y in points:
        x, y = (round((v + NUDGE) * unit) if math.isfinite(v) else 0 for v in (x, y))
        steps.append(f"{(x - last_x) / unit:g} {(y - last_y) / unit:g}")
        last_x, last_y = x, y
    return "m" + joint.join(steps)


def attributes(style: Iterable[tuple[str, str]]) -> str:
    return "".join(f' {name}="{value}"' for name, value in style)


_STYLES = {*INHERITED, "opacity", "style"}


@functools.lru_cache(4096)
def _style(given: Style) -> Style:
    style = dict(given)
    paints = [name for name in ("fill", "stroke") if style.get(name, "none") not in _NO_PAINT]
    if "stroke" not in paints:
        style = {name: value for name, value in style.items() if not name.startswith("stroke")}
    if len(paints) == 1 and "opacity" in style:  # needs no layer of its own, so it is far quicker
        name = f"{paints[0]}-opacity"
        style[name] = str(float(style.pop("opacity")) * float(style.get(name, 1)))
    for name, value in style.items():
        if name == "font-size":
            style[name] = number(max(float(value.removesuffix("px")), FONT_SIZE))
        elif name.endswith(("opacity", "width")):
            style[name] = rounded(value, 3)
        elif name == "style":
            style[name] = "".join(re.findall(r"mix-blend-mode: [a-z-]+;", value))
        else:
            style[name] = html.escape("none" if re.match(r"(?i)url\((?!#)", value) else value)
    return tuple(pair for pair in style.items() if pair[1] not in ("", _DEFAULTS.get(pair[0])))


_NO_PAINT = ("none", "transparent")


@functools.lru_cache(256)
def radius_of(outline: str) -> str | None:
    circle = _CIRCLE.fullmatch(outline)
    return number(float(circle[1])) if circle else None


def _outline(outline: str) -> str:
    if not _POLYLINE.fullmatch(outline) or "L" not in outline:
        return rounded(outline, 2 if len(outline) < 400 and "A" in outline else 1)
    pairs = (pair.split(",") for pair in outline.strip("MZ").split("L"))
    line = polyline((float(x), float(y)) for x, y in pairs)
    return f"{line}z" if outline.endswith("Z") else line


def _place(text: Element) -> str:
    transform = text.get("transform", "")
    if len(text) or " " in transform:
        return f' transform="{rounded(transform)}"'
    x, y = position(text)
    return f' x="{number(x)}" y="{number(y)}"'


def _text(element: Element, style: Style) -> Shape:
    lines = "".join(
        f'<tspan x="0" dy="{rounded(line.get("dy", "0"))}">{html.escape(line.text or "")}</tspan>'
        for line in element
    )
    return Shape("text", _place(element), style, html.escape(element.text or "") + lines)


def _image(element: Element, style: Style) -> Shape:
    link = element.get("{http://www.w3.org/1999/xlink}href", "")
    if not link.startswith("data:image/"):
        raise unembedded_image()
    names = ("transform", "width", "height", "preserveAspectRatio")
    geometry = attributes((name, rounded(element.get(name, ""))) for name in names)
    return Shape("image", f'{geometry} href="{html.escape(link)}"', style)


def unembedded_image() -> PlayfairError:
    return PlayfairError(
        "this chart shows an image from a file or an address",
        hint='Read the image in the analysis, and give it as a "data:image/..." URL.',
    )
