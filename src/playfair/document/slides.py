"""An article as slides, from `for_export`'s markup. All of its prose goes to the notes."""

import math
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from playfair.document.parts import HEADINGS, Node, find, html_of, parse, remove
from playfair.document.renditions import with_notes_in_brackets
from playfair.document.slide_pieces import Piece, first_sentence, pieces_of, table_parts

Kind = Literal["section", "figure", "table", "references"]
MOST_LINES = 10
OPENING_PARAGRAPHS = 3
EXHIBITS = ".was-figure, table, p:has(> img:only-child)"
# What a slide shows by default, with a section's first sentence.
DETAILS = "ul, ol, .callout, .equation"


class Slide(Struct):
    kind: Kind
    title: str
    id: str = ""
    shown: list[str] = []
    caption: str = ""
    notes: list[str] = []
    lines: float = 0


def slides_of(markup: str) -> list[Slide]:
    """Those before the first heading have no title."""
    root = parse(markup)
    for link in root.css('a:is([href=""], [href^="#"])'):
        link.unwrap(delete_empty=True)
    blocks = [block for block in root.iter() if block.is_element_node]
    levels = sorted({block.tag for block in blocks if block.tag in HEADINGS}, key=str)[:2]
    sections: list[tuple[Node | None, list[Node]]] = [(None, [])]
    for block in blocks:
        if block.tag in levels:
            sections.append((block, []))
        else:
            sections[-1][1].append(block)
    return [slide for heading, blocks in sections for slide in _Section(heading, blocks).slides]


class _Section:
    def __init__(self, heading: Node | None, blocks: list[Node]) -> None:
        self.slides: list[Slide] = []
        self._title = _shown(html_of(heading)) if heading else ""
        self._is_marked = any(block.css(".slide") for block in blocks)
        # An article's opening paragraphs have its answer.
        self._leads_wanted = 1 if heading else OPENING_PARAGRAPHS
        self._notes: list[str] = []
        for block in blocks:
            self._add(block)
        if not self.slides and (heading or self._notes):
            self._start("section")
        if self.slides:
            self.slides[-1].notes += self._notes
            self.slides[0].id = self.slides[0].id or (heading and heading.attrs.get("id")) or ""

    def _add(self, block: Node) -> None:
        if _is(block, ".references"):
            return self._add_references(block)
        if _is(block, EXHIBITS) and not _is(block, ".no-slide") and _is_exhibit(block):
            return self._add_exhibit(block)
        # Exhibits leave the list or the box that holds them, for slides of their own.
        inside = _take_exhibits(block)
        self._notes.append(_spoken(block.html or ""))
        for piece in self._choose(remove(parse(block.html or ""), ".no-slide", ".note-text")):
            self._show(piece)
        if self.slides:
            self.slides[-1].notes += self._notes
            self._notes = []
        for exhibit in inside:
            self._add_exhibit(exhibit)

    def _choose(self, root: Node) -> Iterator[Piece]:
        if root.css(".notice"):
            yield from pieces_of(root, is_whole=True)
        elif self._is_marked:
            for mark in root.css(".slide:not(.slide *)"):
                content = f"<p>{html_of(mark)}</p>" if mark.tag == "span" else html_of(mark)
                yield from pieces_of(parse(content), is_whole=True)
        else:
            yield from self._unasked(root)

    def _unasked(self, root: Node) -> Iterator[Piece]:
        for node in find(root, "p, pre, blockquote", DETAILS):
            if _is_within(node, root.css(f"blockquote, {DETAILS}")):
                continue
            is_lead = self._leads_wanted > 0 and not _is(node, DETAILS)
            if node.tag == "p" and is_lead:
                words = remove(parse(html_of(node)), ".equation")
                lead = first_sentence(words) if self._title else html_of(words)
                self._leads_wanted -= bool(words.text().strip())
                yield from pieces_of(parse(f'<p class="lead">{lead}</p>'), is_whole=True)
            elif is_lead or _is(node, DETAILS):
                self._leads_wanted -= is_lead
                yield from pieces_of(parse(node.html or ""), is_whole=False)

    def _show(self, piece: Piece, kind: Kind = "section") -> None:
        last = self.slides[-1] if self.slides else None
        if not last or last.kind != kind or last.lines + piece.lines > MOST_LINES:
            last = self._start(kind)
        last.shown.append(_shown(piece.html))
        last.lines += piece.lines

    def _add_exhibit(self, exhibit: Node) -> None:
        if _is(exhibit, "table.kpis"):
            return self._show(Piece(exhibit.html or "", 4 * len(exhibit.css("tr"))))
        id, root = exhibit.attrs.get("id") or "", parse(exhibit.html or "")
        captions = root.css(".was-figcaption, .source:not(.was-figcaption *)")
        caption = _shown("".join(each.html or "" for each in captions))
        remove(root, ".was-figcaption", ".source")
        images = root.css("img")
        is_picture = len(images) == 1 and not root.text().strip()
        for content in [images[0].html or ""] if is_picture else table_parts(root):
            slide = self._start("figure" if is_picture else "table")
            slide.id, slide.shown, slide.caption, id = id, [_shown(content)], caption, ""

    def _add_references(self, block: Node) -> None:
        self._title = "".join(html_of(heading) for heading in block.css("h2"))
        for piece in pieces_of(remove(parse(html_of(block)), "h2"), is_whole=True):
            self._show(Piece(piece.html, math.ceil(piece.lines / 2)), "references")

    def _start(self, kind: Kind) -> Slide:
        self.slides.append(Slide(kind, self._title, notes=self._notes))
        self._notes = []
        return self.slides[-1]


def _is(node: Node, selector: str) -> bool:
    """Whether the node itself matches. `css_matches` also accepts a matching descendant."""
    return any(each.mem_id == node.mem_id for each in node.css(selector))


def _is_exhibit(node: Node) -> bool:
    return node.tag != "p" or not node.text().strip()


def _take_exhibits(block: Node) -> list[Node]:
    """Copies of them. They are removed from the block."""
    holders = block.css(".was-figure, table, .no-slide")
    found = [e for e in find(block, EXHIBITS) if _is_exhibit(e) and not _is_within(e, holders)]
    copies = [parse(each.html or "").css("body > *")[0] for each in found]
    for each in found:
        each.decompose()
    return copies


def _is_within(node: Node, holders: list[Node]) -> bool:
    ids, above = {holder.mem_id for holder in holders}, node.parent
    while above is not None and above.mem_id not in ids:
        above = above.parent
    return above is not None


def _shown(markup: str) -> str:
    return _without_ids(remove(parse(markup), ".note-text"))


def _spoken(markup: str) -> str:
    return _without_ids(with_notes_in_brackets(parse(markup)))


def _without_ids(root: Node) -> str:
    """Words may be both on a slide and in its notes, and an id may be in one place only."""
    for node in root.css("[id]"):
        del node.attrs["id"]
    return html_of(root)
