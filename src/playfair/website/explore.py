"""What a page's script needs to move between settings.

One file has the published setting whole. The others come in bundles of neighbours, each written as
its differences from that file and from those before it in the bundle.
"""

import json
import math
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import product
from typing import Any, TypedDict

from markupsafe import Markup
from msgspec.structs import asdict

from playfair.base.cache import key_of
from playfair.document.links import relative
from playfair.document.opening import with_place_for_controls
from playfair.document.renditions import for_web, with_charts
from playfair.document.tallies import Position, Tallies, Tally
from playfair.model.article import Article, Body, downloads_of
from playfair.model.post import Post
from playfair.model.site import Page, Setting, SiteFile
from playfair.website.deltas import DeltaWriter
from playfair.website.embeds import with_snippets
from playfair.website.layout import Layout
from playfair.wording.formats import Formats
from playfair.wording.phrases import say

MOST_IN_BUNDLE = 16
MOST_CHART_BYTES_IN_BUNDLE = 1_000_000


class Survey(TypedDict):
    chart_bytes: int  # at the published setting
    downloads: list[str]  # paths of the images and CSVs that only other settings offer


class Explorer:
    def __init__(self, layout: Layout, post: Post, page: Page) -> None:
        self.layout = layout
        self.post = post
        self.page = page

    def files(self, page_key: str) -> Iterator[SiteFile]:
        if not self.page.settings:
            return
        stem = self.page.address + self._stem
        yield self.layout.file(f"{stem}page.json", page_key, self._published_file)
        # In the preview a bundle may be empty, which tells the script to ask for its settings.
        sizes = (len(control.values) for control in self.page.controls)
        counts = (math.ceil(size / side) for size, side in zip(sizes, self._sides, strict=True))
        bundles: dict[Position, list[Setting]] = {at: [] for at in product(*map(range, counts))}
        for setting in self.page.settings:
            sides = zip(setting.position, self._sides, strict=True)
            bundles[tuple(at // side for at, side in sides)].append(setting)
        for place, settings in bundles.items():
            name = "-".join(map(str, place))
            yield self.layout.file(f"{stem}{name}.json", page_key, partial(self._bundle, settings))

    @cached_property
    def bundled(self) -> set[str]:
        """Paths of files that travel inside the bundles, and so are not published alone."""
        return set(self._survey["downloads"] if self.page.settings else ())

    def data(self) -> dict[str, Any]:
        """What the page tells its script, which is the same size for any number of settings."""
        return {
            "site": self.layout.config.title,
            "stem": self._stem,
            "tally": relative("/" + self.layout.assets["tally.js"].path, self.page.address),
            "sides": self._sides,
            "sizes": [len(control.values) for control in self.page.controls],
            "published": self._published.position,
            "names": [control.name for control in self.page.controls],
        }

    def shown(
        self, article: Article, body: Body, position: Position | None = None
    ) -> dict[str, Any]:
        """The variables of all that differs between settings. By default, at the published one."""
        setting = self._published if position is None else Setting(position, article)
        tallies = self._tallies.at(setting) if self.page.has_every_setting else []
        markup = with_snippets(self.layout, self.page, body["html"])
        if self.page.controls and position is None:
            markup = with_place_for_controls(markup)
        return {
            "post": self.post,
            "article": article,
            "content": Markup(for_web(markup, self._marks(article, tallies))),
            "headings": body["headings"],
            "parameters": body["parameters"],
            "tallies": tallies,
        }

    @cached_property
    def _tallies(self) -> Tallies:
        return Tallies(self.page)

    @property
    def _published(self) -> Setting:
        return Setting(tuple(control.default for control in self.page.controls), self.page.article)

    def _marks(self, article: Article, tallies: list[Tally]) -> dict[str, str]:
        """What follows each claim: its tally, or else a mark that it was checked."""
        holding = [claim["id"] for claim in article.claims if claim["holds"]]
        checked = self.layout.fill("parts/checked.html", self.page.address) if holding else ""
        fill = partial(self.layout.fill, "parts/tally.html", self.page.address)
        return dict.fromkeys(holding, checked) | {t.claim["id"]: fill(tally=t) for t in tallies}

    @cached_property
    def _stem(self) -> str:
        """Differs between builds, so a page left open cannot show another build's results."""
        made = [
            (s.article.title, s.article.description, s.article.body) for s in self.page.settings
        ]
        return f"settings/{key_of(self.page.controls, made)[:8]}-"

    @cached_property
    def _sides(self) -> list[int]:
        """How many values of each control a bundle spans."""
        sizes = [len(control.values) for control in self.page.controls]
        most = min(MOST_IN_BUNDLE, MOST_CHART_BYTES_IN_BUNDLE // (self._survey["chart_bytes"] + 1))
        sides = [1] * len(sizes)
        while growing := [
            at
            for at, side in enumerate(sides)
            if side < sizes[at] and math.prod(sides) // side * (side + 1) <= most
        ]:
            sides[min(growing, key=lambda at: sides[at] / sizes[at])] += 1
        return sides

    @cached_property
    def _survey(self) -> Survey:
        cache, published = self.layout.cache, self.page.article
        bodies = sorted({setting.article.body for setting in self.page.settings})

        def survey() -> Survey:
            charts = cache.read_json(published.body, Body)["charts"]
            paths = {path for key in bodies for path in downloads_of(cache.read_json(key, Body))}
            return {
                "chart_bytes": sum(len(cache.read(chart["drawing"]["html"])) for chart in charts),
                "downloads": sorted(paths - published.files.keys()),
            }

        key = key_of("survey", self.layout.site.layout_key, published.body, bodies)
        return cache.remember(key, Survey, survey)

    @cached_property
    def _published_texts(self) -> list[str]:
        return self._texts(self._published)

    @cached_property
    def _writer(self) -> DeltaWriter:
        return DeltaWriter(self._published_texts)

    @cached_property
    def _check(self) -> str:
        """Lets the script refuse differences from another text than the one that it holds."""
        return key_of(self._published_texts)[:8]

    def _published_file(self) -> str:
        controls = list(map(asdict, self.page.controls))
        return _json({"check": self._check, "controls": controls, "texts": self._published_texts})

    def _bundle(self, settings: list[Setting]) -> str:
        writer = self._writer.fork()
        deltas = [(s.position, [*map(writer.write, self._texts(s))]) for s in settings]
        return _json({"check": self._check, "settings": deltas})

    def _texts(self, setting: Setting) -> list[str]:
        """Facts as JSON, then the markup, then each download that the facts name."""
        article, cache = setting.article, self.layout.cache
        body = cache.read_json(article.body, Body)
        shown = self.shown(article, body, setting.position)
        downloads = downloads_of(body)
        facts = {
            "title": article.title,
            "description": article.description,
            "claims": _for_script(shown["tallies"], Formats.of(self.layout.config)),
            "downloads": list(downloads),
        }
        markup = with_charts(
            self.layout.render("setting.html", self.page.address, **shown),
            lambda at: cache.read(body["charts"][at]["drawing"]["html"]).decode(),
        )
        files = (cache.read(key).decode() for key in downloads.values())
        return [json.dumps(facts, ensure_ascii=False), markup, *files]


def _json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _for_script(tallies: list[Tally], formats: Formats) -> dict[str, dict[str, object]]:
    return {
        tally.claim["id"]: {
            "words": tally.claim["words"],
            "summary": say(tally.summary, formats),
            "controls": tally.controls,
            "outcomes": tally.outcomes.marks,
        }
        for tally in tallies
    }
