"""A drawing as a file of its own: SVG with literal colours, and PNG."""

import html
import re
from io import BytesIO
from xml.etree.ElementTree import Element, fromstring

from playfair import palette
from playfair.base.cache import Cache
from playfair.base.files import image_size
from playfair.base.text_width import FONT_SIZE, FONTS, Font, wrap
from playfair.drawing.engine.raster import rasterise
from playfair.drawing.specs.theme import NARROW
from playfair.drawing.specs.titles import Title
from playfair.drawing.writing.dots import CROWD
from playfair.drawing.writing.markup import read_narrow
from playfair.drawing.writing.shapes import attributes

MARGIN = 14
SOCIAL = (1200, 630)
PRINT_SCALE = 3
MOST_PRINT_PIXELS = 20_000_000
# In pixels. A smaller dot with a hard edge would not look round.
LEAST_HARD_RADIUS = 4

_OPENING = '<svg xmlns="http://www.w3.org/2000/svg" width="{0}" height="{1}" viewBox="0 0 {0} {1}">'
_PAPER = f'<rect width="100%" height="100%" fill="{palette.PAPER}"/>'
_HARD_DOTS = "<style>circle{shape-rendering:crispEdges}</style>"


def standalone(
    body: str, width: int, height: int, titles: list[Title], least_width: int = 400
) -> tuple[str, int, int]:
    """An SVG file, with its width and height."""
    width = max(width, least_width) if titles else width
    text, top = _set_titles(titles, width)
    size = (width + 2 * MARGIN, height + top + 2 * MARGIN)
    drawing = re.sub(r' data-(tips|href)="[^"]*"', "", body)
    return (
        f"{_OPENING.format(*size)}{_PAPER}"
        f'<g transform="translate({MARGIN} {MARGIN})" fill="none" font-family="{FONTS}" '
        f'font-size="{FONT_SIZE}">{text}<g transform="translate(0 {top})">{drawing}</g></g></svg>',
        *size,
    )


def for_a_phone(markup: str) -> tuple[str, int, int]:
    """A file of the narrow drawing. It is made from a page's markup, which every revision keeps."""
    titles, body, width, height = read_narrow(markup)
    return standalone(body, width, height, titles, NARROW)


def png(cache: Cache, svg: str, kind: str) -> str:
    # Arial is left out so that a machine that has it gives the same bytes as one that has not.
    text = cache.read(svg).decode().replace(FONTS, "Liberation Sans")
    root = fromstring(text)
    box = root.get("viewBox", "").replace(",", " ").split()[2:]  # An author's SVG may have none.
    width, height = map(float, box) if box else image_size(BytesIO(text.encode()))
    if kind == "print":
        scale = min(PRINT_SCALE, (MOST_PRINT_PIXELS / (width * height)) ** 0.5)
        return cache.add(rasterise(text, scale))
    # A very tall chart shows its top, and not a sliver of the whole.
    scale = min(SOCIAL[0] / width, SOCIAL[1] / min(height, width))
    left, top = (SOCIAL[0] - width * scale) / 2, max(0, (SOCIAL[1] - height * scale) / 2)
    inside = text[text.index(">", text.index("<svg")) + 1 : text.rindex("</svg>")]
    placed = f'<g transform="translate({left} {top}) scale({scale})">{inside.removeprefix(_PAPER)}'
    style = _HARD_DOTS if _has_crowd_of_large_dots(root, scale) else ""
    framed = f"{_OPENING.format(*SOCIAL)}{style}{_PAPER}{placed}</g></svg>"
    return cache.add(rasterise(framed, 1))


def _has_crowd_of_large_dots(root: Element, scale: float) -> bool:
    """Smoothing these doubles a PNG's time and size, and social sites shrink the image anyway."""
    dots = root.findall(".//{*}circle")
    if len(dots) <= CROWD:
        return False
    painted = (*dots, *root.findall(".//{*}circle/.."))
    are_solid = not any("stroke" in element.attrib for element in painted)
    return are_solid and min(float(dot.attrib["r"]) for dot in dots) * scale >= LEAST_HARD_RADIUS


def _set_titles(titles: list[Title], width: int) -> tuple[str, int]:
    elements, y = [], 0
    for title in titles:
        style = title.style
        size = float(style["font-size"])
        style |= {"fill": style.pop("color"), "text-anchor": title.anchor}
        paint = attributes((name, html.escape(str(value))) for name, value in style.items())
        x = {"middle": width // 2, "end": width}.get(title.anchor, 1)
        font = Font(size, is_bold=title.kind == "title")
        for line in (part for text in title.lines for part in wrap(text, width, font)):
            y += round(size * 1.3)
            elements.append(f'<text x="{x}" y="{y - 5}"{paint}>{html.escape(line)}</text>')
        y += 3
    return "".join(elements), y + 6 if titles else 0
