"""A post as its author wrote it."""

import datetime as dt
import re
from typing import Any

from msgspec import Struct

from playfair.model.plain import Plain, listed

NOTEBOOKS = (".qmd", ".ipynb")


def slug_in(alias: str) -> str | None:
    """The slug that an alias names, if it is a post's address."""
    found = re.fullmatch(r"posts/([^/]+)/index\.html", alias)
    return found[1] if found else None


def is_notebook(file: str) -> bool:
    return file.lower().endswith(NOTEBOOKS)


def is_home(file: str) -> bool:
    """Whether it is pages/index.md, the home page's introduction."""
    return file.lower().rpartition(".")[0] == "pages/index"


class Correction(Struct, frozen=True):
    date: dt.date
    text: str


class Issue(Struct, frozen=True):
    """A post's place in a series."""

    series: str  # the series' slug
    parameter: str
    value: Plain
    position: int = 0  # 0 for the oldest
    is_latest: bool = False
    recorded_wording: str = ""  # a digest of the text at the last `accept`


class Post(Struct, frozen=True):
    """A file under posts/ or pages/, or an issue of one. Title and description are templates."""

    file: str
    slug: str
    address: str
    key: str  # changes whenever the file does
    title: str
    date: dt.date | None  # None only for a series, or a file under pages/
    body: str
    body_line: int
    lines: dict[str, int]  # where each front-matter key is; nested ones as "params.region"
    description: str = ""
    authors: list[str] = []
    categories: list[str] = []
    lang: str = ""  # if not the site's
    translation_of: str = ""  # the slug of the original
    image: str | None = None
    draft: bool = False
    draft_mark: str = ""  # what made it a draft, if not `draft`: "published: false"
    starts: dt.date | None = None  # Hugo's publishDate
    ends: dt.date | None = None  # Hugo's expiryDate
    aliases: list[str] = []  # paths in the site, to redirect from
    feed_id: str = ""  # its entry's id in feeds, if not its address
    bibliography: list[str] = []
    corrections: list[Correction] = []
    analysis: str | None = None
    params: dict[str, Plain] = {}
    editions: dict[str, list[Plain] | str] = {}
    explore: dict[str, list[Plain]] = {}
    series: dict[str, list[Plain] | str] = {}  # one parameter
    date_template: str = ""  # a series' `date`
    chosen: str = ""  # the issue of this series that a command named, as in SLUG/VALUE
    issue: Issue | None = None  # set, instead of `series`, on each of a series' issues
    frozen: bool = False
    history: str = ""  # its folder in history/, where that needs saying
    cache: bool = True
    notebook: str = ""  # key of a Notebook, which stands in for the body
    run_key: str = ""  # changes with a notebook's code, and not with its prose
    extra: dict[str, Any] = {}
    notes: list[str] = []  # about front matter that was not used

    def __repr__(self) -> str:
        """Without its source, which a template that prints the post must not publish."""
        return f"Post({self.file!r})"

    @property
    def author(self) -> str:
        return ", ".join(self.authors)

    @property
    def tags(self) -> list[str]:
        """They stay among the extra keys too, where templates read them."""
        given = self.extra.get("tags")
        names = given.split(",") if isinstance(given, str) else listed(given)
        return [str(n).strip() for n in names if isinstance(n, str | int) and str(n).strip()]

    @property
    def is_notebook(self) -> bool:
        return is_notebook(self.file)

    @property
    def is_home(self) -> bool:
        return is_home(self.file)

    @property
    def former_slugs(self) -> list[str]:
        return [slug for alias in self.aliases if (slug := slug_in(alias))]

    @property
    def link_base(self) -> str:
        """The address from which the relative links in its text start."""
        if self.issue:
            return f"posts/{self.issue.series}/"
        return "" if self.is_home else self.address

    @property
    def is_settled(self) -> bool:
        """Whether it is an issue that keeps both the words and the numbers of its revision."""
        return bool(self.issue) and self.frozen

    @property
    def is_article(self) -> bool:
        return self.file.startswith("posts/")
