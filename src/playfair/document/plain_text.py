"""HTML as plain text, with its lists, tables and links still readable."""

from collections.abc import Iterator
from textwrap import indent

from playfair.document.parts import HEADINGS, Node, parse

BLOCKS = ("p", "div", "ul", "ol", "dl", "dt", "dd", "pre", "blockquote", "table", "hr")


def as_plain_text(markup: str) -> str:
    root = parse(markup)
    for image in root.css("img"):
        alt = image.attrs.get("alt")
        image.replace_with(f"[{alt}]" if alt else "")
    for link in root.css("a[href]"):
        if (address := link.attrs["href"]) != link.text():
            link.insert_after(f" <{address}>")
    for line_break in root.css("br"):
        line_break.replace_with(" ")
    for script in root.css("sup, sub"):
        script.insert_before("^" if script.tag == "sup" else "_")
    return _blocks(root) + "\n"


def _blocks(parent: Node, between: str = "\n\n") -> str:
    return between.join(filter(str.strip, _pieces(parent)))


def _pieces(parent: Node) -> Iterator[str]:
    run = ""
    for node in parent.iter(include_text=True):
        if _is_block(node):
            yield from (_line(run), _block(node))
            run = ""
        elif not node.is_comment_node:
            run += node.text()
    yield _line(run)


def _is_block(node: Node) -> bool:
    style = node.attrs.get("style") if node.is_element_node else None
    return node.tag in (*BLOCKS, *HEADINGS) or "display: block" in (style or "")


def _line(text: str) -> str:
    return " ".join(text.split())


def _block(node: Node) -> str:
    if node.tag in HEADINGS:
        title = _line(node.text())
        return f"{title}\n{('=' if node.tag == 'h1' else '-') * min(len(title), 72)}"
    if node.tag in ("ul", "ol"):
        return _list(node)
    if node.tag == "table":
        return _table(node)
    if node.tag == "pre":
        return indent(node.text().rstrip(), "    ")
    return indent(_blocks(node), "> ") if node.tag == "blockquote" else _blocks(node)


def _list(node: Node) -> str:
    start = node.attrs.get("start") or ""
    items = (item for item in node.iter() if item.tag == "li")
    lines = []
    for number, item in enumerate(items, int(start) if start.isdecimal() else 1):
        mark = f"{number}. " if node.tag == "ol" else "- "
        lines.append(mark + indent(_blocks(item, "\n"), " " * len(mark)).lstrip())
    return "\n".join(lines)


def _table(table: Node) -> str:
    """Cells are parted by a sign and not lined up, since mail is seldom read in a fixed width."""
    if table.attrs.get("role") == "presentation":
        return "\n".join(filter(None, (_blocks(cell, " | ") for cell in table.css("td"))))
    rows = ([cell for cell in row.iter() if cell.is_element_node] for row in table.css("tr"))
    return "\n".join(" | ".join(_blocks(cell, " ") for cell in row) for row in rows)
