"""What the site is made from."""

import datetime as dt
import math
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from msgspec import Struct

from playfair.model.article import Article
from playfair.model.config import Config
from playfair.model.drawing import PngKind
from playfair.model.plain import Plain
from playfair.model.post import Post


def label_of(address: str) -> str:
    """A page as messages name it: "promotion/north"."""
    return address.removeprefix("posts/").strip("/")


class Revision(Struct, frozen=True):
    number: int  # from 1
    date: dt.date
    note: str
    changes: list[str]  # what differs from the revision before, in a few short sentences
    article: Article
    edition: dict[str, str] = {}


class Withdrawal(Struct, frozen=True):
    """All that is left of a revision that was taken back."""

    number: int
    date: dt.date  # the revision's
    withdrawn: dt.date
    note: str


class Setting(Struct, frozen=True):
    """One combination of the values under `explore`."""

    position: tuple[int, ...]  # an index into each control's values
    article: Article


class Control(Struct, frozen=True):
    name: str
    label: str
    help: str
    kind: Literal["number", "boolean", "choice"]
    values: list[str]  # as they go in an address
    texts: list[str]  # as readers see them
    default: int


class Page(Struct, frozen=True):
    """A post at its own address, or one of its editions."""

    address: str
    article: Article
    edition: dict[str, str] = {}  # parameter: value as readers see it
    params: dict[str, Plain] = {}  # the post's and the edition's
    previous: str = ""  # in a series, the key of the Body of this page in the issue before
    controls: list[Control] = []
    settings: list[Setting] = []  # at first, only the default
    revisions: list[Revision] = []
    withdrawals: list[Withdrawal] = []
    is_revised: bool = False  # the results are those of the last revision
    social_chart: str | None = None  # key of the SVG that its social image shows

    @property
    def has_every_setting(self) -> bool:
        """The preview shows a page before all its settings are made."""
        return len(self.settings) == math.prod(len(control.values) for control in self.controls)


class BuiltPost(Struct, frozen=True):
    post: Post
    page: Page
    editions: list[Page] = []
    retired: list[Page] = []  # former editions: only revisions remain
    previous: "BuiltPost | None" = None  # in a series, the issue before

    @property
    def pages(self) -> list[Page]:
        return [self.page, *self.editions]


class TemplateQuotes(Struct, frozen=True):
    """`results("slug")` for the templates that lay out pages."""

    results: Callable[[str], object]
    key: str  # changes with what any template but home.html quotes
    home_key: str


class Site(Struct, frozen=True):
    root: Path
    config: Config
    posts: list[BuiltPost]  # newest first
    pages: list[BuiltPost]
    layout_key: str  # changes with the settings, any template, the theme or Playfair itself
    rasterise: Callable[[str, PngKind], str]  # from the key of an SVG to that of a PNG
    home: BuiltPost | None = None  # pages/index.md
    quotes: TemplateQuotes | None = None
    failing: frozenset[str] = frozenset()  # files of posts that are listed, but not laid out again


class SiteFile(Struct, frozen=True):
    path: str
    key: str  # changes whenever the content might; the content is made only then
    content: Callable[[], bytes]
