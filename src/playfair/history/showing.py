"""A diff as text, Markdown, HTML or JSON."""

import base64
import json
import mimetypes
import re
from collections.abc import Callable

import jinja2
from msgspec import Struct
from msgspec.structs import asdict

from playfair.base.cache import Cache
from playfair.base.report import CONTROL_CHARACTERS
from playfair.errors import PlayfairError
from playfair.history import outline
from playfair.history.changes import PageDiff, Picture
from playfair.history.screen import FULL, ROOMS, Finding, screen_of

SCREEN_LINES = 50
SUFFIXES = {"text": "txt", "markdown": "md", "html": "html"}
# GitHub refuses a pull request whose description has more than 65,536 characters.
LONGEST_MARKDOWN = 60_000
MARKUP = re.compile(r"[\\`*\[\]<>|~$&#]|(?<![^\W_])_|_(?![^\W_])|:(?=[^\s\d]|\d+:)|(?<=www)\.")
# GitHub makes a mention or a reference of these even when they are escaped.
REFERENCE = re.compile(r"(@|#(?=\d))")


def show(
    diffs: list[PageDiff],
    errors: list[PlayfairError],
    format: str,
    cache: Cache,
    site: str,
    full: bool = False,
) -> str:
    if format == "json":
        data = {"pages": diffs, "errors": [error.as_dict() for error in errors]}
        return json.dumps(data, indent=1, default=_for_json, allow_nan=False) + "\n"
    headline, remarks = _headline(diffs, errors), list(outline.remarks(diffs))

    def filled(template: jinja2.Template, room: outline.Room) -> str:
        screen = screen_of(diffs, room)
        text = template.render(
            site=site,
            headline=headline,
            screen=screen,
            room=room,
            remarks=[*(("Also", line) for line in screen.others), *remarks],
            errors=errors,
            is_cut=room is not FULL,
        )
        return text.strip() + "\n"

    room = FULL
    if not full and format != "html":
        plain = _template("text", cache)
        fits = (room for room in ROOMS if filled(plain, room).count("\n") <= SCREEN_LINES)
        room = next(fits, ROOMS[-1])
    text = filled(_template(format, cache), room)
    if format == "markdown" and len(text) > LONGEST_MARKDOWN:
        kept = text[: text.rindex("\n", 0, LONGEST_MARKDOWN)]
        return f"{kept}\n\nThis is cut short. Run `playfair diff` to see the rest.\n"
    return text


def _headline(diffs: list[PageDiff], errors: list[PlayfairError]) -> str:
    if not errors:
        return outline.headline(diffs)
    if not diffs:
        return "Nothing could be compared."
    rest = outline.headline(diffs)
    return f"Posts with errors were not compared. Of the rest, {rest[0].lower()}{rest[1:]}"


def _template(format: str, cache: Cache) -> jinja2.Template:
    quoting: dict[str, Callable[[object], str]] = {"text": _one_line, "markdown": as_markdown}
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("playfair.history"),
        autoescape=format == "html",
        finalize=quoting.get(format),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )

    def data_url(picture: Picture) -> str:
        kind = mimetypes.guess_type(f"picture.{picture.suffix}")[0]
        return f"data:{kind};base64,{base64.b64encode(cache.read(picture.file)).decode()}"

    helpers = {"sections": outline.sections, "verdict": _verdict}
    environment.filters.update(helpers, aligned=_aligned, data_url=data_url)
    return environment.get_template(f"diff.{SUFFIXES[format]}")


def _verdict(finding: Finding) -> tuple[str, str, str]:
    """The evidence is that of its first page."""
    first, *others = finding.pages
    return outline.verdict(finding.conclusion, first.label if others else "")


def _one_line(value: object) -> str:
    return CONTROL_CHARACTERS.sub("", re.sub(r"[\t\n\r\u2028\u2029]", " ", str(value)))


def as_markdown(value: object) -> str:
    """Text that stays text, so long as it does not start a line."""
    return REFERENCE.sub("\\1\u2060", MARKUP.sub(r"\\\g<0>", _one_line(value)))


def _aligned(section: outline.Section) -> list[str]:
    """Names to the left, and old and new values to the right."""
    rows = [section.head, *section.rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    sides = "<" * (len(widths) - 3) + ">><"
    lines = (zip(row, sides, widths, strict=True) for row in rows)
    return ["  ".join(f"{c:{side}{width}}" for c, side, width in line).rstrip() for line in lines]


def _for_json(value: object) -> object:
    return asdict(value) if isinstance(value, Struct) else str(value)
