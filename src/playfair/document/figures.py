"""The figures and tables in an article's HTML."""

from typing import Literal

from msgspec import Struct

from playfair.document.parts import Node, attributes_of, find, part, parts_of, remove
from playfair.document.renditions import with_charts
from playfair.document.text import parse_prose, text_of


class Figure(Struct, frozen=True):
    kind: Literal["figure", "table"]
    label: str  # "Figure 1", if it is numbered
    caption: str
    chart: int | None  # its place among the body's charts
    image: str
    head: list[list[str]]
    rows: list[list[str]]


def figures_in(markup: str) -> list[Figure]:
    root = parse_prose(with_charts(markup, '<img data-chart="{}">'.format))
    return list(map(_figure, root.css(":is(figure, table):not(figure *, table *)")))


def _figure(node: Node) -> Figure:
    images = [attributes_of(image) for image in node.css("img")] or [{}]
    chart = images[-1].get("data-chart", "")
    labels = [text_of(label) for label in find(node, part("number"))]
    captions = [remove(each, part("number", "source")) for each in node.css("figcaption")]
    return Figure(
        kind="table" if "table" in (node.tag, *parts_of(node)) else "figure",
        label=labels[0].rstrip(".") if labels else "",
        caption=" ".join(map(text_of, captions)),
        chart=int(chart) if chart.isdecimal() else None,
        image=images[-1].get("src", ""),
        head=_rows(node, "thead > tr"),
        rows=_rows(node, ":not(thead) > tr"),
    )


def _rows(node: Node, selector: str) -> list[list[str]]:
    return [[text_of(c) for c in row.iter() if c.is_element_node] for row in node.css(selector)]
