"""Choosing what a diff says: decisions first, each thing once, and only what there is room for."""

from itertools import groupby
from typing import NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from playfair.base.report import counted, first_few
from playfair.history.changes import Conclusion, PageDiff
from playfair.history.outline import Room

T = TypeVar("T")

ALL = 10**9
FULL = Room(numbers=40, cells=20, pages=ALL, conclusions=ALL)
# Tried in turn, until the text fits a screen.
ROOMS = (
    FULL,
    Room(numbers=40, cells=20, pages=1, conclusions=12),
    Room(numbers=12, cells=6, pages=1, conclusions=8),
    Room(numbers=8, cells=3, pages=1, conclusions=5),
    Room(numbers=4, cells=0, pages=1, conclusions=4),
    Room(numbers=0, cells=0, pages=0, conclusions=4),
)


class Finding(NamedTuple):
    """A conclusion, and all the pages of one post that came to it."""

    conclusion: Conclusion
    pages: list[PageDiff]

    @property
    def where(self) -> str:
        first = self.pages[0]
        if len(self.pages) == 1:
            return first.label
        names = [_edition(page) for page in self.pages if page.edition]
        and_its = ", and its edition" + "s" * (len(names) > 1)
        return f"{first.slug}{':' if first.edition else and_its} {first_few(names)}"


class Screen(Struct, frozen=True):
    findings: list[Finding]
    findings_left_out: int
    pages: list[PageDiff]  # shown in detail
    others: list[str]  # a line for each post whose other pages differ too


def screen_of(diffs: list[PageDiff], room: Room) -> Screen:
    findings = _findings(diffs)
    # A false claim stops the build, so none is left out.
    shown = max(room.conclusions, sum(each.conclusion.kind == "claim" for each in findings))
    posts = [list(pages) for _, pages in groupby(filter(_has_details, diffs), lambda d: d.slug)]
    posts.sort(key=lambda pages: not any(page.conclusions for page in pages))
    pages, others = list[PageDiff](), []
    for post in posts:
        detailed = [page for page in _without_repeats(post[: room.pages]) if _has_details(page)]
        pages += detailed
        if rest := post[room.pages :]:
            others.append(_in_brief(rest, is_all=not detailed))
    return Screen(findings[:shown], len(findings[shown:]), pages, others)


def _findings(diffs: list[PageDiff]) -> list[Finding]:
    found: dict[object, Finding] = {}
    for diff in diffs:
        for each in diff.conclusions:
            what = {"claim": each.place, "test": each.subject, "wording": ""}[each.kind]
            key = (diff.slug, each.kind, what, each.old, each.new)
            pages = found.setdefault(key, Finding(each, [])).pages
            pages += [] if pages and pages[-1] is diff else [diff]
    return sorted(found.values(), key=lambda finding: finding.conclusion.kind != "claim")


def _has_details(diff: PageDiff) -> bool:
    is_compared = diff.status == "changed" or diff.previous_issue
    results = diff.numbers or diff.tables or diff.charts or diff.parameters or diff.sentences
    return bool(is_compared and (results or diff.data_files))


def _without_repeats(pages: list[PageDiff]) -> list[PageDiff]:
    """What several editions share is shown under the first."""
    if len(pages) == 1:
        return pages
    seen: set[str] = set()

    def unseen(changes: list[T]) -> list[T]:
        kept = [change for change in changes if repr(change) not in seen]
        seen.update(map(repr, kept))
        return kept

    return [
        replace(
            page,
            numbers=unseen(page.numbers),
            tables=unseen(page.tables),
            charts=unseen(page.charts),
            parameters=unseen(page.parameters),
            data_files=unseen(page.data_files),
            sentences=unseen(page.sentences),
        )
        for page in pages
    ]


def _in_brief(pages: list[PageDiff], is_all: bool) -> str:
    first, names = pages[0], [_edition(page) for page in pages if page.edition]
    editions = f"{counted(len(names), 'edition')}: {first_few(names)}" if names else ""
    if not is_all or first.edition:
        return f"{first.slug} differs in {editions}"
    counts = {"number": len(first.numbers), "table": len(first.tables), "chart": len(first.charts)}
    what = [counted(count, noun) for noun, count in counts.items() if count]
    listed = ", ".join(filter(None, [*what, editions]))
    return f"{first.slug} differs in {listed or 'its wording'}"


def _edition(page: PageDiff) -> str:
    return ", ".join(page.edition.values())
