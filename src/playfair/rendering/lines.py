"""Which line of a post each line of its Markdown came from, once the template has run."""

import re

from jinja2 import nodes
from msgspec import Struct

from playfair.rendering.tokens import LINE, line_token

# Text from these blocks may be measured or sliced, so it gets no line marks of its own.
CAPTURED = (nodes.Macro, nodes.CallBlock, nodes.FilterBlock, nodes.AssignBlock, nodes.Block)


class Cursor(Struct):
    """The place that is being rendered, which is where any error is reported."""

    file: str
    line: int | None = None


def with_lines(text: str, first: int) -> str:
    lines = enumerate(text.split("\n"), first)
    return "\n".join(line_token(number) + line for number, line in lines)


def mark_lines(node: nodes.Node) -> None:
    """Insert line-number marks into a template's literal text."""
    if isinstance(node, nodes.TemplateData):
        node.data = with_lines(node.data, node.lineno)
    elif not isinstance(node, CAPTURED):
        for child in node.iter_child_nodes():
            mark_lines(child)


def take_lines(marked: str) -> tuple[str, list[int | None]]:
    """The Markdown without its marks, and for each of its lines the post's."""
    numbers: list[int | None] = []
    number = None
    for line in re.split(r"\r\n?|\n", marked):
        number = int(marks[-1]) if (marks := LINE.findall(line)) else number
        numbers.append(number)
    return LINE.sub("", marked), numbers
