"""A revision as its file holds it. The format is described in docs/history-format.md."""

import datetime as dt
import posixpath
from typing import NotRequired, TypedDict
from urllib.parse import quote, unquote

from msgspec import Struct

from playfair.base.cache import Cache
from playfair.base.typed_json import checked
from playfair.document.figures import figures_in
from playfair.document.links import path_of, rewrite_links, shared_path
from playfair.document.numerals import NUMERAL
from playfair.document.printed import marked_html, take_marks
from playfair.document.renditions import for_revision
from playfair.document.text import paragraphs_of
from playfair.model.article import Article, Body, Branch, Chart, Claim, Printed, SectionHeading
from playfair.model.drawing import image_key
from playfair.model.plain import Plain, PlainPhrase
from playfair.model.result import NotebookResult, Parameter
from playfair.model.site import Revision
from playfair.rendering.showing import plotly


class StoredEditions(TypedDict):
    editions: list[str]


class PostIdentity(TypedDict):
    """What tells a post from another that later takes its slug."""

    title: str
    date: dt.date | None
    analysis: str | None


class StoredWithdrawal(Struct, frozen=True):
    date: dt.date
    withdrawn: dt.date
    note: str


class StoredRevision(TypedDict):
    date: dt.date
    note: str
    changes: list[str]
    edition: dict[str, str]
    title: str
    description: str
    parameters: dict[str, Parameter]
    claims: list[Claim]
    branches: list[Branch]
    values: dict[str, Plain]
    notebook: NotRequired[NotebookResult]
    data_files: dict[str, str]
    libraries: dict[str, str]
    charts: list[Chart]
    files: dict[str, str]
    headings: list[SectionHeading]
    words: int
    html: list[str]
    # Format 1 has none of these.
    post: NotRequired[PostIdentity]
    own_revision: NotRequired[int]
    image: NotRequired[str]
    phrases: NotRequired[dict[str, PlainPhrase]]
    language: NotRequired[str]
    linked: NotRequired[dict[str, str]]
    printed: NotRequired[list[Printed]]
    printed_at: NotRequired[list[tuple[int, int]]]


def stored_files(record: StoredRevision) -> dict[str, str]:
    """The suffix of each key under _files/."""
    markup = {chart["drawing"]["html"]: ".html" for chart in record["charts"]}
    files = {path: key for path, key in record["files"].items() if path != plotly.LIBRARY}
    return markup | {key: posixpath.splitext(path)[1] for path, key in files.items()}


def as_revision(number: int, record: StoredRevision, cache: Cache) -> Revision:
    first = record["charts"][0]["drawing"] if record["charts"] else None
    files = dict(record["files"])
    if plotly.LIBRARY in files:
        files[plotly.LIBRARY] = cache.add(plotly.installed_library())
    article = Article(
        title=record["title"],
        description=record["description"],
        body=cache.add_json(_as_body(record)),
        words=record["words"],
        claims=record["claims"],
        files=files,
        image=record.get("image"),
        first_chart=image_key(first) if first else None,
        libraries=record["libraries"],
        modules={},
        data_files=record["data_files"],
        notes=[],
    )
    date, note, changes = record["date"], record["note"], record["changes"]
    return Revision(number, date, note, changes, article, record["edition"])


def _as_body(record: StoredRevision) -> Body:
    body = Body(
        html="\n".join(record["html"]),
        charts=record["charts"],
        headings=record["headings"],
        parameters=record["parameters"],
        values=dict(record["values"]),
        branches=record["branches"],
        without_alt=[],
        link_lines={},
        printed=record["printed"] if "printed" in record else _numerals_in(record),
        printed_at=record.get("printed_at"),
        typed_numbers=[],
        linked=record["linked"] if "linked" in record else _linked_by_name(record),
    )
    if "language" in record:
        body["language"] = record["language"]
    if "phrases" in record:
        body["phrases"] = record["phrases"]
    if notebook := record.get("notebook") or _notebook_among(body["values"]):
        body["notebook"] = checked(notebook, NotebookResult)
    return body


def _numerals_in(record: StoredRevision) -> list[Printed]:
    """Format 1 lists no printed values, so any number that it shows may be one."""
    html = "\n".join(record["html"])
    texts = [record["title"], record["description"], *paragraphs_of(html)]
    texts += [cell for figure in figures_in(html) for row in figure.rows for cell in row]
    texts += [chart["alt"] for chart in record["charts"]]
    found = (numeral[0] for text in texts for numeral in NUMERAL.finditer(text.replace("\\%", "%")))
    return [Printed(expression="", value=None, text=text) for text in dict.fromkeys(found)]


def _linked_by_name(record: StoredRevision) -> dict[str, str]:
    """Format 1 kept each file's name but not its folder, so number the folders."""
    drawn = _chart_files(record["charts"])
    files = ((path, key) for path, key in record["files"].items() if path not in drawn)
    return {f"{n}/{posixpath.basename(p)}": key for n, (p, key) in enumerate(files)}


def _notebook_among(values: dict[str, Plain]) -> object:
    """Take out of a notebook's values what early revisions kept there: its layout and its text."""
    if notebook := values.pop("(contents)", None):
        values.pop("text", None)
    return notebook


def as_record(revision: Revision, cache: Cache) -> StoredRevision:
    article = revision.article
    body = cache.read_json(article.body, Body)
    charts = [_as_drawn(chart) for chart in body["charts"]]
    live_files = _chart_files(body["charts"]) - _chart_files(charts)
    # The post's own images may change later, so a revision keeps its own copies.
    moves = {
        path: "" if path in live_files else _lasting_path(path, key)
        for path, key in article.files.items()
    }

    def relink(link: str) -> str:
        path = path_of(link)
        moved = moves.get(unquote(path[1:])) if link[:1] == "/" else None
        return link if moved is None else moved and f"/{quote(moved)}{link[len(path) :]}"

    html, printed_at = take_marks(rewrite_links(for_revision(marked_html(body)), relink))
    record = StoredRevision(
        date=revision.date,
        note=revision.note,
        changes=revision.changes,
        edition=revision.edition,
        title=article.title,
        description=article.description,
        parameters=body["parameters"],
        claims=article.claims,
        branches=body["branches"],
        values=body["values"],
        data_files=article.data_files,
        libraries=article.libraries,
        charts=charts,
        files={moves[path]: key for path, key in article.files.items() if moves[path]},
        headings=body["headings"],
        words=article.words,
        html=html.split("\n"),
        linked=body["linked"],
        printed=body["printed"],
        printed_at=printed_at,
    )
    if article.image:
        record["image"] = moves.get(article.image) or article.image
    if "language" in body:
        record["language"] = body["language"]
    if "phrases" in body:
        record["phrases"] = body["phrases"]
    if "notebook" in body:
        record["notebook"] = body["notebook"]
    return record


def _lasting_path(path: str, key: str) -> str:
    return path if path.startswith("assets/") else shared_path(key, path)


def _chart_files(charts: list[Chart]) -> set[str]:
    return {path for chart in charts for path in chart["drawing"]["files"]}


def _as_drawn(chart: Chart) -> Chart:
    """Without the specification and rows that make it live."""
    drawing = chart["drawing"]
    kept = (drawing["image"], drawing["csv"])
    files = {path: key for path, key in drawing["files"].items() if path in kept}
    shipped = {path: names for path, names in drawing["shipped"].items() if path in kept}
    return {**chart, "drawing": {**drawing, "files": files, "shipped": shipped, "live": None}}
