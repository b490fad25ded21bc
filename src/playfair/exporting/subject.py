"""What is exported, and its text as every format starts from it."""

from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import quote, urljoin

from markupsafe import Markup
from msgspec import Struct

from playfair.base.cache import Cache
from playfair.document.links import is_external
from playfair.document.parts import attributes_of, find, html_of, parse, part, remove, replace, swap
from playfair.document.renditions import NOT_EXPORTED
from playfair.document.report_parts import without_style_sheet
from playfair.exporting.look import Look, look_of
from playfair.exporting.plotly_pictures import NoPicture, picture_of
from playfair.model.article import Article, Body
from playfair.model.config import Config
from playfair.model.post import Post
from playfair.model.site import Revision
from playfair.theme.environment import layout_environment, template_errors
from playfair.wording.formats import RIGHT_TO_LEFT, Formats

PLAYERS = "video, audio, iframe, object, embed, canvas"


class Subject(Struct, frozen=True):
    post: Post
    article: Article
    address: str | None  # of its page, if it is published at these parameters
    current: str | None  # of the page that has the controls and today's results, unless a draft
    setting: str  # "Region: North", for one other than the post's own
    revision: Revision | None = None  # if one was asked for
    is_superseded: bool = False


class About(Struct, frozen=True):
    title: str
    description: str
    author: str
    details: str  # the date, the setting and the revision
    url: str

    @property
    def byline(self) -> str:
        return " · ".join(filter(None, (self.author, self.details)))


class Publication:
    """The site that an export comes from: its address, look and templates."""

    def __init__(self, root: Path, config: Config, cache: Cache) -> None:
        self.root, self.config, self.cache = root, config, cache
        self.formats = Formats.of(config)
        self.missing: set[str] = set()  # programs for want of which a Plotly figure was left out
        self.look: Look = look_of(root, config, cache)
        self._environment = layout_environment(root, config, cache)
        self._environment.globals.update(site=config, colors=self.look.colours)

    def fill(self, template: str, **context: Any) -> str:
        with template_errors(self.root):
            return self._environment.get_template(template).render(context)

    def link(self, link: str) -> str:
        """A link within the site leads there only if the site's address is known."""
        if not link or link.startswith("#") or is_external(link):
            return link
        path = quote(link.lstrip("/"), safe="/%#?=&:+,;@")
        return urljoin(self.config.url, f"./{path}") if self.config.url else ""

    def about(self, subject: Subject) -> About:
        post, article = subject.post, subject.article
        date = self.formats.date(post.date) if post.date else ""
        if date and self.formats.direction == "rtl":  # or its day would join a Latin name before it
            date = RIGHT_TO_LEFT + date
        revision = self._words.revision_label(subject.revision) if subject.revision else ""
        return About(
            title=article.title,
            description=article.description,
            author=post.author or self.config.author,
            details=" · ".join(filter(None, (date, subject.setting, Markup(revision).unescape()))),
            url=self.link(f"/{subject.address}") if subject.address else "",
        )

    def content(self, subject: Subject, body: Body, kpis_in_row: int) -> str:
        """The body with its notices, and with nothing that needs the theme or a script."""
        post, current = subject.post, f"/{subject.current}" if subject.current else ""
        markup = self.fill(
            "export.html",
            post=post,
            content=Markup(body["html"]),
            current=current,
            is_superseded=subject.is_superseded,
            has_controls=bool(post.explore and not post.frozen),
            has_live_charts=any(chart["drawing"]["live"] for chart in body["charts"]),
        )
        root = parse(without_style_sheet(markup, self.look.colours, kpis_in_row))
        for embed in find(root, part("embed")):
            if not remove(embed, NOT_EXPORTED).text().strip() and not embed.css("img"):
                replace(embed, str(self._words.interactive(current)))
        for player in reversed(find(root, PLAYERS)):
            swap(player, self._words.interactive(current))
        for holder in find(root, part("plotly-figure")):
            swap(holder, self._plotly(attributes_of(holder), subject.article, current))
        return html_of(remove(root, "source"))

    def _plotly(self, holder: dict[str, str], article: Article, link: str) -> Any:
        key, alt = article.files[holder["data-figure"].removeprefix("/")], holder["aria-label"]
        try:
            return self._words.picture(picture_of(key, self.cache), alt)
        except NoPicture as missing:
            self.missing.add(str(missing))
            return self._words.no_picture(alt, str(missing), link)

    @cached_property
    def _words(self) -> Any:
        with template_errors(self.root):
            return self._environment.get_template("parts/off-page.html").module
