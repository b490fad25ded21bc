"""Formulas and inline SVG as <img> elements that hold their own data."""

import base64
import re
import threading
from html import escape
from typing import Any

from playfair.document.parts import Node, attributes_of, html_of, parse, remove, swap

SVG = "http://www.w3.org/2000/svg"
TEXT_SIZE = 16  # pixels in an em
PIXELS_IN = {"": 1, "px": 1, "pt": 4 / 3, "em": TEXT_SIZE, "rem": TEXT_SIZE}
INHERITED = ("fill", "stroke", "font", "color")
LENGTH = re.compile(r"(\d*\.?\d+)(|px|pt|r?em)")
_font_lock = threading.Lock()  # ziamath seeks in one font file for all threads.


def image_tag(svg: str, width: float, height: float, alt: str, style: str = "") -> str:
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    size = f'width="{max(1, round(width))}" height="{max(1, round(height))}"'
    style = style or "vertical-align:middle"
    return f'<img src="{source}" alt="{escape(alt)}" {size} style="{style}">'


def svg_file(content: str, width: float, height: float, box: str = "") -> str:
    box = escape(box) or f"0 0 {width:g} {height:g}"
    return (
        f'<svg xmlns="{SVG}" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{width:g}" height="{height:g}" viewBox="{box}">{content}</svg>'
    )


def style_of(node: Node) -> dict[str, str]:
    pairs = (each.partition(":") for each in (node.attrs.get("style") or "").split(";"))
    return {name.strip().lower(): value.split("!")[0].strip() for name, _, value in pairs if value}


def drawings_as_images(root: Node, colour: str) -> None:
    """Each inline SVG, such as a sparkline, at the size that it has on the page."""
    for svg in root.css("svg:not(svg *)"):
        given = attributes_of(svg)
        box, (width, height) = _view_box(svg), svg_size(svg)
        # The outer element's own paint, which its shapes inherit.
        paint = {n: v for n, v in given.items() if n.startswith(INHERITED)}
        paint = {"color": colour, "font-family": "Liberation Sans, sans-serif"} | paint
        group = " ".join(f'{name}="{escape(value)}"' for name, value in paint.items())
        alt = given.get("aria-label") or "".join(each.text() for each in svg.css("title")[:1])
        # HTML inside a drawing need not be XML, and only a browser could draw it.
        inside = html_of(remove(svg, "foreignObject", "script")).replace("&nbsp;", "&#160;")
        drawn = svg_file(f"<g {group}>{inside}</g>", width, height, box)
        words = f"<span>{escape(alt)}</span>"
        swap(svg, image_tag(drawn, width, height, alt) if _is_xml(drawn) else words)


def _is_xml(text: str) -> bool:
    from xml.etree.ElementTree import ParseError, fromstring

    try:
        fromstring(text)
    except ParseError:
        return False
    return True


def _view_box(svg: Node) -> str:
    return attributes_of(svg).get("viewBox", "").replace(",", " ")


def svg_size(svg: Node) -> tuple[float, float]:
    given = attributes_of(svg) | style_of(svg)
    sides = [_pixels(side) for side in _view_box(svg).split()[2:]]
    across, down = sides if len(sides) == 2 and all(sides) else (300, 150)
    width, height = _pixels(given.get("width", "")), _pixels(given.get("height", ""))
    width = width or (height * across / down if height else across)
    return round(width, 1), round(height or width * down / across, 1)


def _pixels(length: str) -> float:
    match = LENGTH.fullmatch(length.strip())
    return float(match[1]) * PIXELS_IN[match[2]] if match else 0


def with_formulas_as_images(markup: str) -> str:
    """For mail programs, which drop MathML. The alt text is the formula's TeX."""
    if "<math" not in markup:
        return markup
    root = parse(markup)
    for formula in root.css("math"):
        tex = " ".join("".join(each.text() for each in formula.css("annotation")).split())
        words = tex or formula.text()
        with _font_lock:
            image = _formula_image(formula, words)
        swap(formula, image or f"<code>{escape(words)}</code>")
    return html_of(root)


def _formula_image(formula: Node, alt: str) -> str | None:
    """None for a formula that the maths font cannot draw, such as one with Japanese words."""
    from ziamath.zmath import Math

    for wrapper in remove(formula, "annotation").css("semantics"):
        wrapper.unwrap()
    for cell in formula.css("mtd"):
        if alignment := style_of(cell).get("text-align"):
            cell.attrs["columnalign"] = alignment.removeprefix("-webkit-")
    mathml = (formula.html or "").replace("&nbsp;", "&#160;")
    if not formula.attrs.get("display"):
        mathml = mathml.replace("<math", '<math display="inline"', 1)
    try:
        drawn: Any = Math(mathml, size=TEXT_SIZE + 1)
        svg = drawn.svg()
    except Exception:  # Whatever the library lacks, the TeX still says it.
        return None
    if not all(drawn.font.glyphindex(each) for each in "".join(formula.text().split())):
        return None
    image = parse(svg).css("svg")[0]
    box = attributes_of(image)["viewBox"]
    left, top, width, height = map(float, box.split())
    # Without paper behind it, a formula would vanish in a mail program's dark mode.
    paper = f'<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="#fff"/>'
    file = svg_file(paper + html_of(image), width, height, box)
    return image_tag(file, width, height, alt, f"vertical-align:{-round(top + height)}px")
